package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/litter"
	"github.com/gated-downshift/gd/gate/internal/store"
)

type worktree struct {
	dir, branch string
	// missing says that its folder was deleted without telling git.
	missing bool
	locked  bool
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
		case "locked":
			trees[len(trees)-1].locked = true
		}
	}
	return trees, err
}

// Checkouts lists the folders of the repository's working trees.
func (r Repo) Checkouts(ctx context.Context) ([]string, error) {
	trees, err := r.worktrees(ctx)
	return lists.Map(trees, func(w worktree) string { return w.dir }), err
}

// checkUnfrozen refuses what Claude Code's sandbox forbids: to make, remove or commit in a linked working tree.
func (r Repo) checkUnfrozen() error {
	if !store.WorktreesAreFrozen(r.Dir) {
		return nil
	}
	return refuse(Sandboxed, "git's records of worktrees are read-only here, as they are in Claude Code's sandbox",
		"ask the person to run this command in their own terminal, or to let the dashboard run the line")
}

// checkoutOf gives the working tree that is on a branch, or the zero Repo.
func (r Repo) checkoutOf(ctx context.Context, branch string) (Repo, error) {
	// git lists a main working tree by its git folder if that folder is elsewhere, as a submodule's is.
	if here, err := r.Branch(ctx); err != nil || here == branch {
		return r, err
	}
	trees, err := r.worktrees(ctx)
	if i := slices.IndexFunc(trees, func(w worktree) bool { return w.branch == branch && !w.missing }); i >= 0 {
		return r.at(trees[i].dir), nil
	}
	return Repo{}, err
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
// keeps its commits. One that a crash left half made is made again.
func (r Repo) AddWorktree(ctx context.Context, dir, branch string, start OID) error {
	if err := r.checkUnfrozen(); err != nil {
		return err
	}
	unfinished := r.beside(dir, "unfinished")
	if r.stat(unfinished) != nil {
		if err := r.dropWorktree(ctx, dir); err != nil {
			return err
		}
	}
	w, err := r.worktreeAt(ctx, dir)
	switch {
	case err != nil:
		return err
	case w.missing:
		if err := r.forgetWorktree(ctx, dir); err != nil {
			return err
		}
	case w.dir != "" && w.branch == branch:
		return nil
	case w.dir == "" && r.stat(filepath.Join(dir, ".git")) != nil && store.GitDir(r.abs(dir)) == "": // git has pruned its record
		stale, _ := filepath.Rel(r.Dir, r.abs(dir))
		if err := r.GiveUp(ctx, event.InTheWay, []File{{Path: filepath.ToSlash(stale)}}); err != nil {
			return err
		}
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
			return refuseExit(err, Conflict, "the branch "+branch+" cannot be made", "rename the branch that is in its way, and try again")
		}
	}
	// A folder that is there already is not gd's to drop. git refuses it, unless it is empty.
	if entries, _ := os.ReadDir(r.abs(dir)); len(entries) == 0 {
		if err := os.MkdirAll(unfinished, 0o755); err != nil {
			return err
		}
	}
	if _, err = r.run(ctx, "worktree", "add", "--", dir, branch); ctx.Err() != nil {
		return ctx.Err()
	}
	err = refuseExit(err, Conflict, "the worktree cannot be made", "move away what git names, or switch that checkout to another branch, and try again")
	return errors.Join(err, os.RemoveAll(unfinished))
}

// beside names a hidden neighbour of a working tree's folder.
func (r Repo) beside(dir, suffix string) string {
	parent, name := filepath.Split(r.abs(dir))
	return parent + "." + name + "." + suffix
}

// dropWorktree removes a working tree that holds nothing of the user's. It can be cut short and repeated, which `git worktree remove` cannot: a half-deleted tree looks like
// uncommitted work.
func (r Repo) dropWorktree(ctx context.Context, dir string) error {
	gone, unfinished := r.beside(dir, "gone"), r.beside(dir, "unfinished")
	if err := os.RemoveAll(gone); err != nil {
		return err
	}
	// Any folder but a linked working tree, whole or half made, is somebody else's.
	if link := r.stat(filepath.Join(dir, ".git")); link != nil && link.Mode().IsRegular() || r.stat(unfinished) != nil {
		if err := os.Rename(r.abs(dir), gone); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := r.forgetWorktree(ctx, dir); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(gone), os.RemoveAll(unfinished))
}

// forgetWorktree removes git's record of a working tree by hand, because a half-written one stops `git worktree`.
func (r Repo) forgetWorktree(ctx context.Context, dir string) error {
	records, err := r.gitPath(ctx, "worktrees")
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(records) // there may be none
	for _, entry := range entries {
		record := filepath.Join(records, entry.Name())
		pointer := filepath.Join(record, "gitdir")
		target, _ := os.ReadFile(pointer)
		if realPath(Repo{Dir: record}.abs(strings.TrimSpace(string(target)))) == realPath(filepath.Join(r.abs(dir), ".git")) {
			return errors.Join(os.Remove(pointer), os.RemoveAll(record))
		}
	}
	return nil
}

// RemoveWorktree removes the working tree at dir, if there is one, unless it holds uncommitted work. Ignored files go
// to GiveUp. Its branch stays.
func (r Repo) RemoveWorktree(ctx context.Context, dir string) error {
	w, err := r.worktreeAt(ctx, dir)
	if err != nil || w.dir == "" {
		return errors.Join(err, os.RemoveAll(r.beside(dir, "gone")))
	}
	if w.locked {
		return refuse(Uncommitted, dir+" is locked", "run `git worktree unlock` on it and try again")
	}
	if !w.missing {
		if w.branch == "" {
			return refuse(Uncommitted, dir+" is on no branch", "remove it with `git worktree remove`, once you have its commits")
		}
		work, err := r.at(w.dir).uncommitted(ctx)
		if err != nil {
			return err
		}
		if len(work) > 0 {
			return refuse(Uncommitted, dir+" holds uncommitted work", "commit or delete it and try again", work...)
		}
	}
	return r.DiscardWorktree(ctx, dir, "HEAD")
}

// uncommitted also finds edits that git's own check misses because of settings or index bits.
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
	return slices.DeleteFunc(slices.Compact(paths), litter.Is), err
}

// DiscardWorktree removes the working tree at dir, if there is one. Whatever is in it and not in held, a commit or a
// pinned snapshot, goes to GiveUp.
func (r Repo) DiscardWorktree(ctx context.Context, dir string, held OID) error {
	w, err := r.worktreeAt(ctx, dir)
	if err != nil || w.dir == "" {
		return errors.Join(err, os.RemoveAll(r.beside(dir, "gone")))
	}
	if link := r.stat(filepath.Join(dir, ".git")); link != nil && link.Mode().IsRegular() {
		if store.WorktreesAreFrozen(r.Dir) {
			return refuse(Sandboxed, "the sandbox lets nobody remove a worktree", "remove it with `git worktree remove` in your own terminal")
		}
		if err := r.at(w.dir).giveUpAll(ctx, held); err != nil {
			return err
		}
		_ = os.Remove(store.WorkFolder(w.dir)) // unless it still holds something
	}
	return r.dropWorktree(ctx, dir)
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
