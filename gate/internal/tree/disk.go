// Package tree shows rules a project's files: as they are on disk, or as a snapshot holds them.
package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// maxRead bounds what a citation can make the hook load.
const maxRead = 8 << 20

// Disk is the working tree at root. It follows no symlink.
func Disk(root string) rule.Tree { return disk(root) }

type disk string

func (d disk) join(path string) string { return filepath.Join(string(d), filepath.FromSlash(path)) }

func (d disk) Stat(path string) (rule.Node, error) { return descend(path, d.node) }

func (d disk) node(path string) (rule.Node, error) {
	info, err := os.Lstat(d.join(path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return rule.Missing, nil
	case err != nil:
		return rule.Unsafe, withoutPath(err)
	case info.Mode().IsRegular():
		return rule.File, nil
	case info.Mode()&fs.ModeSymlink != 0:
		return rule.Link, nil
	case info.IsDir() && !d.isRepository(path):
		return rule.Dir, nil
	}
	return rule.Unsafe, nil
}

// isRepository also knows a submodule that is not checked out, which on disk is only an empty folder.
func (d disk) isRepository(folder string) bool {
	if _, err := os.Lstat(d.join(folder + "/.git")); err == nil {
		return true
	}
	// If .gitmodules is a folder, d.Read would come back here.
	if folder == ".gitmodules" {
		return false
	}
	modules, _ := d.Read(".gitmodules")
	for line := range strings.Lines(string(modules)) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "path" && strings.Trim(value, " \t\r\n\"") == folder {
			return true
		}
	}
	return false
}

func (d disk) Read(path string) ([]byte, error) {
	if err := wantFile(d.Stat(path)); err != nil {
		return nil, err
	}
	// Not blocking, in case the file has become a FIFO since.
	f, err := os.OpenFile(d.join(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxRead+1))
	if len(data) > maxRead {
		return nil, errors.New("it is larger than 8 MiB")
	}
	return data, withoutPath(err)
}

func (d disk) Glob(pattern string) (bool, error) {
	return anyAlternative(pattern, d.Stat, func(folder, glob string) (bool, error) {
		found := false
		deepest := strings.Count(glob, "/")
		err := fs.WalkDir(os.DirFS(string(d)), folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil && path == folder:
				return withoutPath(err)
			case path == folder:
			case !entry.IsDir():
				if found = matches(glob, path); found {
					return fs.SkipAll
				}
			case doc.Protected(path), d.isRepository(path), !strings.Contains(glob, "**") && strings.Count(path, "/") >= deepest:
				return fs.SkipDir
			}
			return nil
		})
		return found, err
	})
}

// withoutPath drops the absolute path from an error, so that a finding reads the same in every checkout.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
