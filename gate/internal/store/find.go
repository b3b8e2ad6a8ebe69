// Package store keeps a line's files: it finds them, locks them, and reads and writes the ledger.
//
// Three invariants fix the order of its writes. Whatever an event names is kept before the event is written. An
// item is marked open before its first event, and unmarked after its last. An event is synced before anyone is
// told of it.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository means that a folder lies in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

// A Store is the files of one repository's line.
type Store struct {
	// Root is the main checkout, and Checkout the one that the store was found from.
	Root, Checkout string
	// Common is git's common directory.
	Common string
}

// Find looks for the repository that holds dir, without starting git. A submodule with no line of its own
// belongs to the line above it.
func Find(dir string) (Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Store{}, err
	}
	var submodule *Store
	for at := Resolve(dir); ; at = filepath.Dir(at) {
		if s, ok := describe(at); ok {
			nested := s.Root == at && s.Common != filepath.Join(at, ".git") && s.Common == GitDir(at)
			switch {
			case s.Armed(), !nested && submodule == nil:
				return s, nil
			case !nested:
				return *submodule, nil
			case submodule == nil:
				submodule = &s
			}
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	if submodule != nil {
		return *submodule, nil
	}
	return Store{}, fmt.Errorf("%s is %w%s", dir, ErrNoRepository, nearMiss(Resolve(dir)))
}

// nearMiss says what to do about a folder at or above dir that only looks like a checkout.
func nearMiss(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if GitDir(at) != "" {
			return " with files of its own: " + at + " is bare\nhint: go into one of its worktrees"
		}
		if gone, linked := pointer(filepath.Join(at, ".git"), "gitdir:"); linked {
			return fmt.Sprintf(": %s is gone\nhint: if that repository was moved, go there and run `git worktree repair %s`", gone, at)
		}
	}
	return ""
}

// describe gives the store of a folder that is the top of a checkout.
func describe(checkout string) (Store, bool) {
	// gd's and Claude Code's worktrees belong to the checkout that they lie in. After a copy or a rename, what they
	// say themselves is wrong.
	folder := filepath.Dir(checkout)
	if owner := filepath.Base(filepath.Dir(folder)); filepath.Base(folder) == "worktrees" && (owner == string(Planning) || owner == ".claude") {
		if _, linked := pointer(filepath.Join(checkout, ".git"), "gitdir:"); linked {
			if s, ok := describe(filepath.Dir(filepath.Dir(folder))); ok {
				s.Checkout = checkout
				return s, true
			}
		}
	}
	gitDir := GitDir(checkout)
	s := Store{Root: checkout, Checkout: checkout, Common: commonOf(gitDir)}
	switch {
	case gitDir == "":
		return Store{}, false
	case s.Common == gitDir:
		return s, s.Armed() || !isBare(gitDir)
	case !isBare(s.Common):
		s.Root = cmp.Or(mainCheckout(s.Common, checkout), checkout)
	}
	return s, true
}

// mainCheckout finds the working tree of a git folder. One that lies apart, as a submodule's does, may not say where
// that is, but a linked working tree may lie inside it.
func mainCheckout(common, linked string) string {
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	for at := linked; at != filepath.Dir(at); at = filepath.Dir(at) {
		if GitDir(at) == common {
			return at
		}
	}
	return ""
}

// isBare reports whether a repository has no main checkout. Each of its working trees then has a line of its own.
func isBare(common string) bool {
	return slices.ContainsFunc([]string{"config", "config.worktree"}, func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(common, name))
		return strings.Contains(string(text), "\tbare = true")
	})
}

// GitDir is a checkout's own git folder. It is empty if there is none, or none that git would take for one.
func GitDir(checkout string) string {
	dir := filepath.Join(checkout, ".git")
	if info, err := os.Stat(dir); err != nil {
		return ""
	} else if !info.IsDir() {
		dir, _ = pointer(dir, "gitdir:")
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); dir == "" || errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return dir
}

// commonOf is the git folder that a checkout shares with the repository's others.
func commonOf(gitDir string) string {
	if gitDir == "" {
		return ""
	}
	common, _ := pointer(filepath.Join(gitDir, "commondir"), "")
	return cmp.Or(common, gitDir)
}

// WorkFolder is where gd holds what it has taken out of a checkout for a while. A linked worktree's own git folder
// would not do, since Claude Code's sandbox makes that read-only. It is empty if there is no such checkout.
func WorkFolder(checkout string) string {
	gitDir := GitDir(checkout)
	if common := commonOf(gitDir); common != gitDir {
		return filepath.Join(common, "gd-work", filepath.Base(gitDir))
	}
	return gitDir
}

// WorktreesAreFrozen reports whether git's records of linked worktrees are read-only though the rest is not.
func WorktreesAreFrozen(checkout string) bool {
	common := commonOf(GitDir(checkout))
	return DiskFault(filepath.Join(common, "worktrees")) != "" && DiskFault(common) == ""
}

// KeptFolder holds what gd has taken out of a checkout's way. `git clean` does not reach it.
func KeptFolder(checkout string) string { return filepath.Join(commonOf(GitDir(checkout)), "gd-kept") }

// pointer reads one of git's one-line files that name a folder.
func pointer(file, prefix string) (string, bool) {
	data, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return "", false
	}
	target = filepath.FromSlash(strings.TrimSpace(target))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return Resolve(target), true
}

// Resolve follows the symbolic links in an absolute path as far as the path exists, a dangling last one included.
func Resolve(path string) string {
	const mostLinks = 40
	rest := ""
	for links := 0; ; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, rest)
		}
		// Split and not Dir, which would fold "link/.." away before the link is followed.
		parent, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
		if target, err := os.Readlink(parent + name); err == nil && links < mostLinks {
			links++
			if path = target; !filepath.IsAbs(target) {
				path = parent + target
			}
			continue
		}
		if parent == "" || name == "" {
			return filepath.Join(path, rest)
		}
		path, rest = parent, filepath.Join(name, rest)
	}
}

// Armed reports whether the repository has gd's settings. A gd.json that cannot even be looked at counts.
func (s Store) Armed() bool {
	_, err := os.Lstat(s.Path(Settings))
	return err == nil || errors.Is(err, os.ErrPermission)
}
