package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/atomicfile"
)

// A tree is what a folder should hold, by slash-separated path. It owns the top-level folders that it has files in:
// anything else in those is left from another version, and the host would load it.
type tree map[string]file

type file struct {
	data []byte
	mode fs.FileMode
}

// stepsToMatch gives the steps that make dir match. Whatever is in the way moves to backup; moving, unlike overwriting,
// also works on a program that is running.
func (t tree) stepsToMatch(dir, backup string) ([]Step, error) {
	stale, err := t.stale(dir)
	if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(name string) bool {
		return exists(filepath.Join(dir, name)) && !slices.Contains(stale, name)
	})
	var steps []Step
	if len(stale) > 0 {
		steps = append(steps, fileStep(stale, "move", backup, func(name string) error {
			to := filepath.Join(backup, name)
			if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
				return err
			}
			return os.Rename(filepath.Join(dir, name), to)
		}))
	}
	if len(fresh) > 0 {
		steps = append(steps, fileStep(fresh, "write", dir, func(name string) error {
			return t[name].write(filepath.Join(dir, name))
		}))
	}
	return steps, nil
}

// stale lists the files under the tree's folders that are not as it wants them.
func (t tree) stale(dir string) ([]string, error) {
	folders := map[string]bool{}
	for name := range t {
		top, _, _ := strings.Cut(name, "/")
		folders[top] = true
	}
	var stale []string
	for _, top := range slices.Sorted(maps.Keys(folders)) {
		err := fs.WalkDir(os.DirFS(dir), top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			if f, ok := t[name]; !ok || !f.isAt(filepath.Join(dir, name)) {
				stale = append(stale, name)
			}
			return nil
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("reading %s: %w", dir, err)
		}
	}
	return stale, nil
}

func fileStep(names []string, verb, dir string, do func(name string) error) Step {
	files := fmt.Sprintf("%d files", len(names))
	if len(names) == 1 {
		files = names[0]
	}
	return Step{What: verb + " " + files + " to " + dir, Do: func() error {
		for _, name := range names {
			if err := do(name); err != nil {
				return err
			}
		}
		return nil
	}}
}

func (f file) isAt(path string) bool {
	info, err := os.Stat(path)
	if err != nil || runtime.GOOS != "windows" && info.Mode()&0o100 != f.mode&0o100 {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, f.data)
}

// write replaces the file whole, so that a session never starts half a program.
func (f file) write(path string) error {
	return atomicfile.File{Root: filepath.Dir(path), Name: filepath.Base(path), Mode: f.mode, Unsynced: true}.Write(f.data)
}
