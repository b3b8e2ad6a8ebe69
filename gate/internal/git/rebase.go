package git

import (
	"context"
	"path/filepath"
	"slices"
)

// Rebase replays the current branch on onto, carries uncommitted edits over, and returns the new HEAD. The replay
// happens in a scratch working tree, so a conflict or a crash leaves no rebase in progress, no stash and no markers.
func (r Repo) Rebase(ctx context.Context, onto OID) (OID, error) {
	if err := r.checkIdle(ctx); err != nil {
		return "", err
	}
	head, err := r.Head(ctx)
	if err != nil {
		return "", err
	}
	if done, err := r.IsAncestor(ctx, onto, head); err != nil || done {
		return head, err
	}
	if err := r.checkIdentity(ctx); err != nil {
		return "", err
	}
	scratch, err := r.scratchTree(ctx, head)
	if err != nil {
		return "", err
	}
	defer func() { _ = r.dropWorktree(context.WithoutCancel(ctx), scratch.Dir) }()

	err = scratch.replay(ctx, "the branch conflicts with "+onto.Short(), "run `git rebase "+onto.Short()+"` in "+r.Dir+" and resolve it",
		"rebase", "--merge", "--end-of-options", string(onto))
	if err != nil {
		return "", err
	}
	rebased, err := scratch.Head(ctx)
	if err != nil {
		return "", err
	}
	merged, err := r.carryEdits(ctx, scratch, head, rebased)
	if err != nil {
		return "", err
	}
	if err := r.updateFiles(ctx, head, rebased, merged); err != nil {
		return "", err
	}
	return rebased, r.swapRef(ctx, "HEAD", head, rebased, "rebase")
}

// scratchTree checks commit out in a fixed place, so that the next rebase clears what a killed one left.
func (r Repo) scratchTree(ctx context.Context, commit OID) (Repo, error) {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return Repo{}, err
	}
	dir := filepath.Join(gitDir, "gd-rebase")
	if err := r.dropWorktree(ctx, dir); err != nil {
		return Repo{}, err
	}
	_, err = r.do(ctx, call{args: []string{"worktree", "add", "--detach", "--", dir, string(commit)}, config: []string{noHooks}})
	return Repo{Dir: dir}, err
}

// replay runs a git command that merges, and refuses with the files that conflict.
func (r Repo) replay(ctx context.Context, reason, fix string, args ...string) error {
	_, err := r.do(ctx, call{args: args, config: []string{noHooks, lenientEOL, "rebase.updateRefs=false", "rerere.enabled=false"}})
	if err == nil {
		return nil
	}
	if paths, _ := records(r.run(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")); len(paths) > 0 {
		return refuse(Conflict, reason, fix, slices.Compact(paths)...)
	}
	return err
}

// carryEdits merges the uncommitted edits to files that the rebase also changes. scratch is at rebased.
func (r Repo) carryEdits(ctx context.Context, scratch Repo, head, rebased OID) (map[string]File, error) {
	edits, err := r.editsToCarry(ctx, head, rebased)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	tree, err := r.Overlay(ctx, head, edits)
	if err != nil {
		return nil, err
	}
	commit, err := line(r.run(ctx, "commit-tree", "-p", string(head), "-m", "Uncommitted edits", string(tree)))
	if err != nil {
		return nil, err
	}
	// Should gd be killed while it rewrites these files, this ref still holds them.
	if err := r.Pin(ctx, "before-rebase", OID(commit)); err != nil {
		return nil, err
	}
	err = scratch.replay(ctx, "uncommitted edits conflict with the new base", "commit or stash them, then rebase and resolve it by hand",
		"cherry-pick", "--no-commit", "--strategy-option=no-renames", "--strategy=recursive", commit)
	if err != nil {
		return nil, err
	}
	if tree, err = oid(scratch.run(ctx, "write-tree")); err != nil {
		return nil, err
	}
	files, err := r.Lookup(ctx, tree, pathsOf(edits))
	merged := map[string]File{}
	for _, f := range files {
		merged[f.Path] = f
	}
	return merged, err
}

// editsToCarry leaves out a file with a third version in the index, which a merge of the disk alone would lose.
func (r Repo) editsToCarry(ctx context.Context, head, rebased OID) ([]File, error) {
	changes, err := r.Diff(ctx, head, rebased)
	if err != nil {
		return nil, err
	}
	edited, err := r.edited(ctx, changes)
	if err != nil || len(edited) == 0 {
		return nil, err
	}
	working, err := r.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	unsaved := map[string]int{}
	for _, version := range []OID{head, rebased, working} {
		staged, err := r.staged(ctx, version)
		if err != nil {
			return nil, err
		}
		for path := range staged {
			unsaved[path]++
		}
	}
	var paths []string
	for path := range edited {
		if unsaved[path] < 3 {
			paths = append(paths, path)
		}
	}
	files, err := r.Lookup(ctx, working, paths)
	// An ignored file is not in the snapshot. It is left where it is, and updateFiles refuses to overwrite it.
	return slices.DeleteFunc(files, func(f File) bool { return f.Blob == "" }), err
}
