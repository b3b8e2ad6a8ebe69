package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Abs gives a checkout's path from its name in the ledger.
func (s Store) Abs(dir string) string {
	if rest, ok := strings.CutPrefix(dir, string(Worktrees)+"/"); ok { // .planning may be a link
		return filepath.Join(Resolve(s.Path(Worktrees)), rest)
	}
	if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(s.Root, dir)
}

// Rel gives a checkout's name in the ledger, which survives a move of the repository. The main one is ".".
func (s Store) Rel(checkout string) string {
	if checkout != s.Root && filepath.Dir(checkout) == Resolve(s.Path(Worktrees)) {
		return string(Worktrees.In(filepath.Base(checkout)))
	}
	rel, err := filepath.Rel(s.Root, checkout)
	if err != nil {
		return checkout
	}
	return filepath.ToSlash(rel)
}

// HeadFiles are the files that change when the main checkout's HEAD moves.
func (s Store) HeadFiles() []string {
	gitDir := GitDir(s.Root)
	return []string{filepath.Join(gitDir, "HEAD"), filepath.Join(gitDir, "logs", "HEAD")}
}

// IsCheckout reports whether dir, as the ledger names it, is still there and is this repository's.
func (s Store) IsCheckout(dir string) bool { return sameFile(commonOf(GitDir(s.Abs(dir))), s.Common) }

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// IsAstray reports whether a worktree inside the main checkout is tied to the place that the repository was copied
// or moved from.
func (s Store) IsAstray(dir string) bool { return s.lostRecord(dir) != "" }

// lostRecord is this repository's record of a worktree that is astray.
func (s Store) lostRecord(dir string) string {
	link := filepath.Join(s.Abs(dir), ".git")
	named, linked := pointer(link, "gitdir:")
	if dir == "." || !filepath.IsLocal(dir) || !linked {
		return ""
	}
	record := filepath.Join(s.Common, "worktrees", filepath.Base(named))
	back, recorded := pointer(filepath.Join(record, "gitdir"), "")
	if !recorded || filepath.Base(filepath.Dir(back)) != filepath.Base(dir) || sameFile(named, record) && sameFile(back, link) {
		return ""
	}
	return record
}

// Reconnect ties a worktree that is astray to this repository. In a copy, `git worktree repair` would take the
// original's worktree away from the original.
func (s Store) Reconnect(dir string) error {
	record, link := s.lostRecord(dir), filepath.Join(s.Abs(dir), ".git")
	if record == "" {
		return nil
	}
	return errors.Join(
		fileAt(filepath.Join(record, "gitdir")).Write([]byte(filepath.ToSlash(link)+"\n")),
		fileAt(link).Write([]byte("gitdir: "+filepath.ToSlash(record)+"\n")))
}

// Branch reads the branch that a checkout is on from its HEAD file. It is empty for a detached HEAD. Where
// references are not kept in files, ok is false and git has to be asked.
func (s Store) Branch(dir string) (branch string, ok bool) {
	data, err := os.ReadFile(filepath.Join(GitDir(s.Abs(dir)), "HEAD"))
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: refs/heads/")
	if !onBranch {
		return "", err == nil
	}
	return branch, branch != ".invalid"
}
