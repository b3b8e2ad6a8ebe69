package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/gated-downshift/gd/gate/internal/store"
)

// A blob is not always the whole file: a filter may strip a notebook's output, line endings are converted, and
// permissions are dropped. So a file that gd takes away comes back from a plain copy, if there is one.

// Originals is a folder of plain copies, laid out as the working tree is. A checkout is one. "" holds none.
type Originals string

// Held is where Hold keeps its copies for this working tree.
func (r Repo) Held() Originals { return Originals(filepath.Join(store.WorkFolder(r.Dir), "gd-held")) }

// Hold copies the regular files among paths to Held.
func (r Repo) Hold(paths []string) error {
	held := r.Held()
	err := os.RemoveAll(string(held))
	for _, name := range paths {
		if info := r.stat(name); err == nil && info != nil && info.Mode().IsRegular() {
			err = copyFile(r.abs(name), filepath.Join(string(held), name))
		}
	}
	return err
}

// useOriginals replaces each of the files just checked out in dir with its original, if git would store that the same.
func (r Repo) useOriginals(ctx context.Context, originals Originals, dir string, files []File) error {
	if originals == "" {
		return nil
	}
	for _, f := range files {
		from, to := filepath.Join(string(originals), f.Path), filepath.Join(dir, f.Path)
		was, missing := os.Lstat(from)
		is, absent := os.Lstat(to)
		if missing != nil || absent != nil || !was.Mode().IsRegular() || !is.Mode().IsRegular() || (was.Mode()^is.Mode())&0o100 != 0 {
			continue
		}
		original, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		if written, _ := os.ReadFile(to); !bytes.Equal(written, original) {
			stored, err := r.Store(ctx, f.Path, original)
			if err != nil {
				return err
			}
			if stored.Blob != f.Blob {
				continue
			}
			if err := os.WriteFile(to, original, 0); err != nil {
				return err
			}
		}
		if err := os.Chmod(to, was.Mode()); err != nil {
			return err
		}
	}
	return nil
}
