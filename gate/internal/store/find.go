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
	"os"
	"path/filepath"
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
		if gitDir, ok := gitDirOf(at); ok {
			s := describe(at, gitDir)
			nested := s.Root == at && gitDir != filepath.Join(at, ".git")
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
	return Store{}, fmt.Errorf("%s is %w", dir, ErrNoRepository)
}

func describe(checkout, gitDir string) Store {
	s := Store{Root: checkout, Checkout: checkout, Common: gitDir}
	if common, ok := pointer(filepath.Join(gitDir, "commondir"), ""); ok {
		s.Common = common
		s.Root = cmp.Or(mainCheckout(common, checkout), checkout)
	}
	return s
}

// mainCheckout finds the working tree of a git folder. One that lies apart, as a submodule's does, may not say where
// that is, but gd's and Claude Code's linked working trees lie inside it.
func mainCheckout(common, linked string) string {
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	for at := linked; at != filepath.Dir(at); at = filepath.Dir(at) {
		if gitDir, _ := gitDirOf(at); gitDir == common {
			return at
		}
	}
	return ""
}

// GitDir is a checkout's own git folder, or is empty if there is none.
func GitDir(checkout string) string {
	dir, _ := gitDirOf(checkout)
	return dir
}

func gitDirOf(checkout string) (string, bool) {
	dotGit := filepath.Join(checkout, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return "", false
	}
	if info.IsDir() {
		return dotGit, true
	}
	return pointer(dotGit, "gitdir:")
}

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

// Abs gives a checkout's path from its name in the ledger.
func (s Store) Abs(dir string) string {
	if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(s.Root, dir)
}

// Rel gives a checkout's name in the ledger, which survives a move of the repository. The main one is ".".
func (s Store) Rel(checkout string) string {
	rel, err := filepath.Rel(s.Root, checkout)
	if err != nil {
		return checkout
	}
	return filepath.ToSlash(rel)
}

// HeadFiles are the files that change when the main checkout's HEAD moves.
func (s Store) HeadFiles() []string {
	gitDir, _ := gitDirOf(s.Root)
	return []string{filepath.Join(gitDir, "HEAD"), filepath.Join(gitDir, "logs", "HEAD")}
}

// IsCheckout reports whether dir, as the ledger names it, is still there.
func (s Store) IsCheckout(dir string) bool {
	_, ok := gitDirOf(s.Abs(dir))
	return ok
}

// Branch reads the branch that a checkout is on from its HEAD file. It is empty for a detached HEAD. Where
// references are not kept in files, ok is false and git has to be asked.
func (s Store) Branch(dir string) (branch string, ok bool) {
	gitDir, _ := gitDirOf(s.Abs(dir))
	data, err := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: refs/heads/")
	if !onBranch {
		return "", err == nil
	}
	return branch, branch != ".invalid"
}
