package git

import (
	"context"
)

// FastForward moves branch from one commit to a descendant. Where the branch is checked out, here or in another working
// tree, the files follow; edits and staged changes to other files stay. A document under .planning that the user has
// edited, or never committed, stays as it is on the disk and does not hold the move up. Run again, FastForward does
// whatever is left.
func (r Repo) FastForward(ctx context.Context, branch string, from, to OID) error {
	now, err := r.BranchHead(ctx, branch)
	if err != nil {
		return err
	}
	if err := r.checkFollows(ctx, from, to); err != nil {
		return err
	}
	if done, err := r.IsAncestor(ctx, to, now); err != nil || done {
		return err
	}
	if now != from {
		return moved(branch, from, now)
	}
	there, err := r.checkoutOf(ctx, branch)
	if err != nil {
		return err
	}
	if there.Dir == "" {
		// A branch that is being rebased is checked out nowhere, and moving it would break the rebase.
		if err := r.checkIdle(ctx); err != nil {
			return err
		}
		return r.swapRef(ctx, heads+branch, from, to, "fast-forward")
	}
	if err := there.checkIdle(ctx); err != nil {
		return err
	}
	if err := there.updateFiles(ctx, from, to, nil); err != nil {
		return err
	}
	if err := there.swapRef(ctx, heads+branch, from, to, "fast-forward"); err != nil {
		return err
	}
	there.runPostHook(ctx, "post-merge", "0")
	return nil
}

func (r Repo) checkFollows(ctx context.Context, ancestor, descendant OID) error {
	follows, err := r.IsAncestor(ctx, ancestor, descendant)
	if err != nil || follows {
		return err
	}
	return refuse(NotFastForward, descendant.Short()+" does not build on "+ancestor.Short(), "rebase the change and verify it again")
}

// updateFiles takes the index and the working files from one commit to another, where the two differ. merged gives the
// content for files whose edits the caller has pinned and carried over. The ref moves last, so after a crash it is plain that the
// step is unfinished, and a file already in its new state is accepted.
func (r Repo) updateFiles(ctx context.Context, from, to OID, merged map[string]File) error {
	changes, err := r.DiffAll(ctx, from, to)
	if err != nil {
		return err
	}
	edited, err := r.edited(ctx, changes)
	if err != nil {
		return err
	}
	stagedSinceFrom, err := r.staged(ctx, from)
	if err != nil {
		return err
	}
	stagedSinceTo, err := r.staged(ctx, to)
	if err != nil {
		return err
	}

	var paths, blocked []string
	var files, held []File
	for _, c := range changes {
		path := c.Path()
		paths, held = append(paths, path), append(held, c.Old)
		carried, isMerged := merged[path]
		_, isEdited := edited[path]
		switch {
		case isMerged:
			files, held = append(files, carried), append(held, edited[path])
		case isEdited && within(path, planning):
		case isEdited, stagedSinceFrom[path] && stagedSinceTo[path]:
			blocked = append(blocked, path)
		default:
			files = append(files, c.New)
		}
	}
	if len(blocked) > 0 {
		return refuse(Uncommitted, "uncommitted changes would be overwritten", "commit or stash them and try again", blocked...)
	}
	todo, err := r.planRestore(ctx, files, held)
	if err != nil {
		return err
	}
	// The index goes first because another git may hold its lock, and then nothing has changed yet.
	if _, err := r.resetPaths(ctx, from, to, paths); err != nil {
		return err
	}
	if err := r.write(ctx, todo, ""); err != nil {
		return err
	}
	_, _ = r.run(ctx, "update-index", "-q", "--refresh") // only saves the next git some reading
	return nil
}

// edited gives the state on the disk of each changed path that holds neither side of its change. A missing file is not
// among them: it has nothing to lose, and a checkout that is cut short leaves one.
func (r Repo) edited(ctx context.Context, changes []Change) (map[string]File, error) {
	var before, after []File
	for _, c := range changes {
		if c.Old.Mode != ModeSubmodule && c.New.Mode != ModeSubmodule {
			before, after = append(before, c.Old), append(after, c.New)
		}
	}
	asBefore, err := r.onDisk(ctx, before)
	if err != nil {
		return nil, err
	}
	asAfter, err := r.onDisk(ctx, after)
	if err != nil {
		return nil, err
	}
	edited := map[string]File{}
	for i, now := range asBefore {
		if now.Blob != "" && now != before[i] && asAfter[i] != after[i] {
			edited[now.Path] = now
		}
	}
	return edited, nil
}
