package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

type worktree struct {
	dir, branch string
	// missing says that its folder was deleted behind git's back.
	missing bool
}

func (r Repo) worktrees(ctx context.Context) ([]worktree, error) {
	fields, err := records(r.run(ctx, "worktree", "list", "--porcelain", "-z"))
	var trees []worktree
	for _, field := range fields {
		switch name, value, _ := strings.Cut(field, " "); name {
		case "worktree":
			trees = append(trees, worktree{dir: filepath.Clean(value)})
		case "branch":
			trees[len(trees)-1].branch = strings.TrimPrefix(value, heads)
		case "prunable":
			trees[len(trees)-1].missing = true
		}
	}
	return trees, err
}

// worktreeAt gives the zero worktree if git knows of none at dir.
func (r Repo) worktreeAt(ctx context.Context, dir string) (worktree, error) {
	dir, err := filepath.Abs(r.abs(dir))
	if err != nil {
		return worktree{}, err
	}
	dir = realPath(dir)
	trees, err := r.worktrees(ctx)
	for _, w := range trees {
		if realPath(w.dir) == dir {
			return w, nil
		}
	}
	return worktree{}, err
}

// realPath resolves links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// AddWorktree checks branch out at dir, unless that is done already. A new branch begins at start; one that exists
// keeps its commits.
func (r Repo) AddWorktree(ctx context.Context, dir, branch string, start OID) error {
	w, err := r.worktreeAt(ctx, dir)
	switch {
	case err != nil:
		return err
	case w.missing:
		if err := r.DiscardWorktree(ctx, dir); err != nil {
			return err
		}
	case w.dir != "" && w.branch == branch:
		return nil
	}
	head, err := r.BranchHead(ctx, branch)
	if err != nil {
		return err
	}
	if head == "" {
		if start == "" {
			return refuse(Uncommitted, "a branch needs a commit to start from", "make the repository's first commit")
		}
		if _, err := r.run(ctx, "branch", "--no-track", "--", branch, string(start)); err != nil {
			return err
		}
	}
	_, err = r.run(ctx, "worktree", "add", "--", dir, branch)
	return err
}

// RemoveWorktree removes the working tree at dir, if there is one, unless it holds uncommitted work. Ignored files go
// with it. Its branch stays.
func (r Repo) RemoveWorktree(ctx context.Context, dir string) error {
	w, err := r.worktreeAt(ctx, dir)
	if err != nil || w.dir == "" {
		return err
	}
	if !w.missing {
		work, err := Repo{Dir: w.dir}.uncommitted(ctx)
		if err != nil {
			return err
		}
		if len(work) > 0 {
			return refuse(Uncommitted, dir+" holds uncommitted work", "commit or delete it and try again", work...)
		}
	}
	_, err = r.run(ctx, "worktree", "remove", "--force", "--", w.dir)
	return err
}

// uncommitted sees more than git's own check, which settings and index bits can blind.
func (r Repo) uncommitted(ctx context.Context) ([]string, error) {
	paths, err := r.Dirty(ctx, []string{"."})
	if err != nil {
		return nil, err
	}
	working, err := r.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := r.Diff(ctx, "HEAD", working)
	for _, c := range changes {
		paths = append(paths, c.Path())
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// DiscardWorktree removes the working tree at dir, if there is one, with whatever work it holds.
func (r Repo) DiscardWorktree(ctx context.Context, dir string) error {
	w, err := r.worktreeAt(ctx, dir)
	if err != nil || w.dir == "" {
		return err
	}
	// Forcing twice also removes one that is locked, as one is while it is being added.
	_, err = r.run(ctx, "worktree", "remove", "--force", "--force", "--", w.dir)
	return err
}

// DeleteBranch deletes a local branch, merged or not, if it exists. It fails while the branch is checked out.
func (r Repo) DeleteBranch(ctx context.Context, branch string) error {
	head, err := r.BranchHead(ctx, branch)
	if err != nil || head == "" {
		return err
	}
	_, err = r.run(ctx, "branch", "--delete", "--force", "--", branch)
	return err
}
