package retro

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// A file is one of retro's own, under .planning. These can come with a clone, so no link is followed out of there.
type file struct{ planning, name string }

func fileOf(line *gate.Line, name string) file {
	return file{line.Planning(), filepath.FromSlash(name)}
}

func (f file) path() string { return filepath.Join(f.planning, f.name) }

// read gives the text without the BOM and CRLF that an editor or git may have added.
func (f file) read() (text string, exists bool, err error) {
	err = f.within(func(root *os.Root) error {
		data, err := root.ReadFile(f.name)
		text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return text, true, err
}

// update replaces the file whole, unless it holds this text already.
func (f file) update(text string) (changed bool, err error) {
	if old, _, err := f.read(); err != nil || old == text {
		return false, err
	}
	return true, f.within(func(root *os.Root) error {
		dir := filepath.Dir(f.name)
		if err := root.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		temp := filepath.Join(dir, ".gd-"+rand.Text()+".tmp")
		defer func() { _ = root.Remove(temp) }() // which is gone, if all went well
		if err := root.WriteFile(temp, []byte(text), 0o644); err != nil {
			return err
		}
		return root.Rename(temp, f.name)
	})
}

func (f file) within(do func(*os.Root) error) error {
	root, err := os.OpenRoot(f.planning)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := do(root); err != nil {
		return fmt.Errorf("in %s: %w", f.planning, err)
	}
	return nil
}
