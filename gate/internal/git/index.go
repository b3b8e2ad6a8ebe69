package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// lenientEOL lets git store a file with mixed line endings, which core.safecrlf=true makes fatal.
const lenientEOL = "core.safecrlf=false"

// An index is a scratch index, through which gd builds trees without touching what the user has staged.
type index struct {
	repo Repo
	// dir is private, and holds the index and its lock.
	dir    string
	gitDir string
}

func (r Repo) emptyIndex(ctx context.Context) (*index, error) {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "gd-index-")
	return &index{repo: r, dir: dir, gitDir: gitDir}, err
}

// copyIndex starts from the real index, whose stat data spares git from reading unchanged files.
func (r Repo) copyIndex(ctx context.Context) (*index, error) {
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return nil, err
	}
	if err := copyFile(filepath.Join(x.gitDir, "index"), x.file()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		x.discard()
		return nil, fmt.Errorf("copy git's index: %w", err)
	}
	return x, nil
}

func (x *index) file() string { return filepath.Join(x.dir, "index") }

func (x *index) discard() { _ = os.RemoveAll(x.dir) }

func (x *index) run(ctx context.Context, stdin string, args ...string) (string, error) {
	return x.repo.do(ctx, call{args: args, stdin: stdin, env: []string{"GIT_INDEX_FILE=" + x.file()}, config: []string{
		lenientEOL, noHooks, "core.splitIndex=false", "core.ignoreStat=false", "index.sparse=false", "index.skipHash=true",
	}})
}

// update runs git update-index over paths, if there are any.
func (x *index) update(ctx context.Context, paths []string, how ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := x.run(ctx, terminated(paths), slices.Concat([]string{"update-index"}, how, []string{"-z", "--stdin"})...)
	return err
}

// set makes the entries equal files, without looking at the disk.
func (x *index) set(ctx context.Context, files []File) error {
	if err := checkFiles(files); err != nil {
		return err
	}
	var gone, kept []string
	for _, f := range files {
		if f.Blob == "" {
			gone = append(gone, f.Path)
		} else {
			kept = append(kept, f.Mode+" "+string(f.Blob)+"\t"+f.Path)
		}
	}
	if _, empty := os.Stat(x.file()); empty == nil {
		if err := x.update(ctx, gone, "--force-remove"); err != nil {
			return err
		}
	}
	if len(kept) == 0 {
		return nil
	}
	_, err := x.run(ctx, terminated(kept), "update-index", "-z", "--index-info")
	return err
}

// checkOutIn writes the entries' files under another folder than the working tree.
func (x *index) checkOutIn(ctx context.Context, dir string) error {
	_, err := x.run(ctx, "", "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/")
	return err
}

// writeTree does not look for each blob, which would make a partial clone fetch them all.
func (x *index) writeTree(ctx context.Context) (OID, error) {
	return oid(x.run(ctx, "", "write-tree", "--missing-ok"))
}

// resetPaths takes the real index from one commit to another at these paths alone, and reports whether it had to.
func (r Repo) resetPaths(ctx context.Context, from, commit OID, paths []string) (bool, error) {
	staged, err := r.staged(ctx, commit)
	if err != nil {
		return false, err
	}
	stale := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !staged[path] })
	if len(stale) == 0 {
		return false, nil // with no paths, reset would unstage everything
	}
	own, err := r.stagedVersions(ctx, from)
	if err == nil {
		err = r.GiveUp(ctx, event.InIndex, slices.DeleteFunc(own, func(f File) bool { return !slices.Contains(stale, f.Path) }))
	}
	if err != nil {
		return false, err
	}
	_, err = r.do(ctx, call{
		args:  []string{"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", string(commit)},
		stdin: terminated(literal(stale)), config: []string{lenientEOL},
	})
	return true, err
}

// stagedChanges lists where the real index differs from commit.
func (r Repo) stagedChanges(ctx context.Context, commit OID) ([]Change, error) {
	base, err := r.treeish(ctx, commit)
	if err != nil {
		return nil, err
	}
	return rawChanges(r.run(ctx, "diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--end-of-options", base, "--"))
}

// staged is the set of their paths.
func (r Repo) staged(ctx context.Context, commit OID) (map[string]bool, error) {
	changes, err := r.stagedChanges(ctx, commit)
	return setOf(lists.Map(changes, Change.Path)), err
}

// stagedVersions gives the content that the real index holds and commit does not.
func (r Repo) stagedVersions(ctx context.Context, commit OID) ([]File, error) {
	const emptyBlob, emptyBlob256 = "e69de29", "473a0f4" // which is all that `git add -N` stages
	changes, err := r.stagedChanges(ctx, commit)
	changes = lists.Filter(changes, func(c Change) bool {
		return c.New.Blob != c.Old.Blob && c.New.Mode != ModeSubmodule && !slices.Contains([]string{"", emptyBlob, emptyBlob256}, c.New.Blob.Short())
	})
	return lists.Map(changes, func(c Change) File { return c.New }), err
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
