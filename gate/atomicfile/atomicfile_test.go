package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWriteReplacesTheFileAndLeavesNothingElse(t *testing.T) {
	f := File{Root: filepath.Join(t.TempDir(), "new"), Name: filepath.Join("sub", "file")}
	for _, want := range []string{"a longer first version", "second"} {
		if err := f.Write([]byte(want)); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(filepath.Join(f.Root, f.Name))
		if entries, _ := os.ReadDir(filepath.Join(f.Root, "sub")); string(got) != want || len(entries) != 1 {
			t.Errorf("the file holds %q, and its folder %v", got, entries)
		}
	}
}

func TestAFailedWriteLeavesNoTemporaryFile(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "taken", "inside"), 0o755); err != nil {
		t.Fatal(err)
	}
	err := File{Root: root, Name: "taken"}.Write(nil)
	if entries, _ := os.ReadDir(root); err == nil || len(entries) != 1 {
		t.Errorf("the error is %v, and the folder holds %v", err, entries)
	}
}

func TestNoLinkIsFollowedOutOfTheRoot(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(root, "link")); err != nil {
		t.Skip(err)
	}
	err := File{Root: root, Name: filepath.Join("link", "file")}.Write(nil)
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("the error is %v, and the other folder holds %v", err, entries)
	}
}
