package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lenientEOL lets git store a file with mixed line endings, which core.safecrlf=true makes fatal.
const lenientEOL = "core.safecrlf=false"

// An index is a scratch index, through which gd builds trees without touching what the user has staged.
type index struct {
	repo Repo
	// dir is private, and holds the index and its lock.
	dir    string
	gitDir string
	// zero is the null object name in this repository's hash.
	zero OID
}

func (r Repo) emptyIndex(ctx context.Context) (*index, error) {
	out, err := line(r.run(ctx, "rev-parse", "--show-object-format", "--absolute-git-dir"))
	if err != nil {
		return nil, err
	}
	format, gitDir, _ := strings.Cut(out, "\n")
	digits := 40
	if format == "sha256" {
		digits = 64
	}
	dir, err := os.MkdirTemp("", "gd-index-")
	return &index{repo: r, dir: dir, gitDir: gitDir, zero: OID(strings.Repeat("0", digits))}, err
}

// copyIndex starts from the real index, whose stat data spares git from reading unchanged files.
func (r Repo) copyIndex(ctx context.Context) (*index, error) {
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return nil, err
	}
	if err := copyWithTime(filepath.Join(x.gitDir, "index"), x.file()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		x.discard()
		return nil, fmt.Errorf("copy git's index: %w", err)
	}
	return x, nil
}

// copyWithTime keeps the mtime, by which git knows to distrust the stat of files written in the same second.
func copyWithTime(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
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
	if err := checkFiles(files); err != nil || len(files) == 0 {
		return err
	}
	var gone, kept []string
	for _, f := range files {
		if f.Blob == "" {
			gone = append(gone, "0 "+string(x.zero)+"\t"+f.Path)
		} else {
			kept = append(kept, f.Mode+" "+string(f.Blob)+"\t"+f.Path)
		}
	}
	_, err := x.run(ctx, terminated(gone)+terminated(kept), "update-index", "-z", "--index-info")
	return err
}

// writeTree does not look for each blob, which would make a partial clone fetch them all.
func (x *index) writeTree(ctx context.Context) (OID, error) {
	return oid(x.run(ctx, "", "write-tree", "--missing-ok"))
}

// resetPaths makes the real index agree with commit at these paths alone, and reports whether it had to.
func (r Repo) resetPaths(ctx context.Context, commit OID, paths []string) (bool, error) {
	staged, err := r.staged(ctx, commit)
	if err != nil {
		return false, err
	}
	stale := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !staged[path] })
	if len(stale) == 0 {
		return false, nil // with no paths, reset would unstage everything
	}
	_, err = r.do(ctx, call{
		args:  []string{"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", string(commit)},
		stdin: terminated(literal(stale)), config: []string{lenientEOL},
	})
	return true, err
}

// staged is the set of paths at which the real index differs from commit.
func (r Repo) staged(ctx context.Context, commit OID) (map[string]bool, error) {
	base, err := r.treeish(ctx, commit)
	if err != nil {
		return nil, err
	}
	paths, err := records(r.run(ctx, "diff-index", "--cached", "--name-only", "-z", "--no-renames", "--end-of-options", base, "--"))
	return setOf(paths), err
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
