package retro

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/atomicfile"
	"github.com/gated-downshift/gd/gate/plain"
)

// A file is one of retro's own, under .planning. Such files can come from a cloned repository, so a symlink that leads
// out of .planning is not followed.
type file struct{ planning, name string }

func fileOf(line *gate.Line, name string) file {
	return file{line.Planning(), filepath.FromSlash(name)}
}

func (f file) path() string { return filepath.Join(f.planning, f.name) }

// read gives the text without the byte order mark and CRLF that an editor or git may have added.
func (f file) read() (text string, exists bool, err error) {
	file, err := os.OpenInRoot(f.planning, f.name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(file)
	}
	if err != nil {
		return "", true, fmt.Errorf("in %s: %w", f.planning, err)
	}
	return strings.ReplaceAll(string(plain.Decode(data)), "\r\n", "\n"), true, nil
}

// update replaces the file whole, unless it holds this text already.
func (f file) update(text string) (changed bool, err error) {
	if old, _, err := f.read(); err != nil || old == text {
		return false, err
	}
	return true, atomicfile.File{Root: f.planning, Name: f.name}.Write([]byte(text))
}
