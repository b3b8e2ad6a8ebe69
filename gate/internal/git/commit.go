package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// A CommitRequest says exactly what a commit holds.
type CommitRequest struct {
	// Parent is where HEAD must be: "" before the first commit.
	Parent OID
	// Files must be on the disk as given.
	Files []File
	// Extra files are stored blobs that are committed whatever the disk holds.
	Extra []File
	// Message is kept as written, unless the user's hooks edit it.
	Message string
}

// Commit writes a commit of Parent plus exactly these files, if the user's commit hooks accept them unchanged; `git
// commit --only` would take in whatever a hook rewrote. It moves nothing: Advance does.
func (r Repo) Commit(ctx context.Context, req CommitRequest) (OID, error) {
	if err := r.checkCommit(ctx, req); err != nil {
		return "", err
	}
	tree, err := r.Overlay(ctx, req.Parent, slices.Concat(req.Files, req.Extra))
	if err != nil {
		return "", err
	}
	message, err := r.commitHooks(ctx, tree, req)
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, tree, req.Parent, message)
}

func (r Repo) checkCommit(ctx context.Context, req CommitRequest) error {
	if err := r.checkIdle(ctx); err != nil {
		return err
	}
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	if head != req.Parent {
		return moved("HEAD", req.Parent, head)
	}
	if err := r.checkIdentity(ctx); err != nil {
		return err
	}
	differ, err := r.changedSinceSnapshot(ctx, req.Files)
	if err != nil {
		return err
	}
	if len(differ) > 0 {
		return refuse(DiskDiffers, "files changed after they were verified", "verify again", differ...)
	}
	huge, err := r.placeholders(ctx, req.Files)
	if len(huge) > 0 {
		return tooLarge(huge)
	}
	return err
}

// checkIdle refuses while git waits for the user to finish something.
func (r Repo) checkIdle(ctx context.Context) error {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return err
	}
	if filepath.Base(filepath.Dir(gitDir)) == "worktrees" {
		if err := r.checkUnfrozen(); err != nil {
			return err
		}
	}
	for _, op := range []struct{ marker, name string }{
		{"rebase-apply/applying", "am"},
		{"rebase-apply", "rebase"},
		{"rebase-merge", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(gitDir, op.marker)); err == nil {
			return refuse(InProgress, "a git "+op.name+" is in progress", "finish it, or run `git "+op.name+" --abort`")
		}
	}
	return nil
}

func (r Repo) checkIdentity(ctx context.Context) error {
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		_, err := r.run(ctx, "var", role)
		if exited(err, 128) {
			return refuse(NoIdentity, "git does not know who you are", "set user.name and user.email with `git config`")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// commitTree signs if commit.gpgSign says so, which git commit-tree does not look at.
func (r Repo) commitTree(ctx context.Context, tree, parent OID, message string) (OID, error) {
	sign, err := r.setting(ctx, "commit.gpgSign")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree"}
	if parent != "" {
		args = append(args, "-p", string(parent))
	}
	if sign {
		args = append(args, "--gpg-sign")
	}
	commit, err := oid(r.do(ctx, call{args: append(args, string(tree)), stdin: message}))
	if sign {
		err = refuseExit(err, SigningFailed, "the commit could not be signed", "unlock your signing key in its agent and try again")
	}
	return commit, err
}

// Advance moves HEAD from parent to commit, updates these paths alone in the real index, and runs the post-commit hook.
// Run again, it does whatever of that is left.
func (r Repo) Advance(ctx context.Context, commit, parent OID, paths []string) error {
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	landed, err := r.IsAncestor(ctx, commit, head)
	if err != nil || landed && head != commit {
		return err
	}
	if !landed {
		if err := r.checkIdle(ctx); err != nil {
			return err
		}
		if err := r.swapRef(ctx, "HEAD", parent, commit, "commit"); err != nil {
			return err
		}
	}
	reset, err := r.resetPaths(ctx, parent, commit, paths)
	if err == nil && (reset || !landed) {
		r.runPostHook(ctx, "post-commit")
	}
	return err
}

// Squash writes one commit with the tree of head and the parent onto, and moves nothing. head must follow onto, or the
// commit would undo what it lacks.
func (r Repo) Squash(ctx context.Context, head, onto OID, message string) (OID, error) {
	if err := r.checkFollows(ctx, onto, head); err != nil {
		return "", err
	}
	if err := r.checkIdentity(ctx); err != nil {
		return "", err
	}
	tree, err := r.TreeOf(ctx, head)
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, tree, onto, message)
}
