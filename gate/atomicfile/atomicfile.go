// Package atomicfile replaces a file so that a reader, or a crash, finds all of the old content or all of the new.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// A File is a place to write to.
type File struct {
	// Name is a path within the folder Root. No symbolic link in it is followed out of Root.
	Root, Name string
	// Mode is 0o644 unless it is set.
	Mode fs.FileMode
	// Unsynced spares the wait for the disk, for a file that may be lost in a power cut.
	Unsynced bool
	// TempDir is the folder within Root for the temporary file, which a crash leaves behind. It is the file's own
	// folder unless it is set.
	TempDir string
}

// Write replaces the file, and makes the folders that it needs.
func (f File) Write(data []byte) error {
	if err := os.MkdirAll(f.Root, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	dir := filepath.Dir(f.Name)
	if err := root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	temp := filepath.Join(cmp.Or(f.TempDir, dir), tempPrefix+rand.Text()+tempSuffix)
	if err = f.create(root, temp, data); err == nil {
		err = root.Rename(temp, f.Name)
	}
	if err != nil {
		_ = root.Remove(temp)
		return &fs.PathError{Op: "write", Path: filepath.Join(f.Root, f.Name), Err: cmp.Or(errors.Unwrap(err), err)}
	}
	if f.Unsynced {
		return nil
	}
	return SyncDir(filepath.Join(f.Root, dir))
}

const tempPrefix, tempSuffix = ".gd-", ".tmp"

// RemoveLeftovers removes the temporary files that a crash in Write has left. Nobody may be writing in their folder.
func (f File) RemoveLeftovers() {
	dir := filepath.Join(f.Root, cmp.Or(f.TempDir, filepath.Dir(f.Name)))
	names, _ := fs.Glob(os.DirFS(dir), tempPrefix+"*"+tempSuffix)
	for _, name := range names {
		_ = os.Remove(filepath.Join(dir, name)) // one that stays shows as a new file, and harms nothing
	}
}

func (f File) create(root *os.Root, name string, data []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && !f.Unsynced {
		err = file.Sync()
	}
	return cmp.Or(err, file.Chmod(cmp.Or(f.Mode, 0o644)), file.Close())
}

// SyncDir waits until the disk has a folder's list of files.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" { // a folder cannot be synced there
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
