package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gated-downshift/gd/gate/internal/rule"
)

func onDisk(t *testing.T) rule.Tree {
	t.Helper()
	root := t.TempDir()
	text := &fstest.MapFile{Data: []byte("text")}
	err := errors.Join(os.CopyFS(root, fstest.MapFS{
		"a/b.go": text, "a/[id]/c.ts": text, "ignored.log": text, ".planning/gd.json": text,
		"sub/.git": text, "sub/x.rs": text,
		".gitmodules": {Data: []byte("[submodule \"e\"]\r\n\tpath = empty\r\n")},
	}), os.Mkdir(filepath.Join(root, "empty"), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("a", filepath.Join(root, "link")); err != nil {
		t.Skipf("no symlinks here: %v", err)
	}
	return Disk(root)
}

// snapshot lists the same project without its ignored file, and records what it is asked.
func snapshot(asked *[]string) Listing {
	modes := map[string]string{
		"a": "040000", "a/b.go": "100755", "a/[id]": "040000", "a/[id]/c.ts": "100644",
		"link": "120000", "sub": "160000", "empty": "160000",
	}
	return Listing{
		Mode: func(path string) (string, error) { *asked = append(*asked, path); return modes[path], nil },
		Read: func(string) ([]byte, error) { return []byte("text"), nil },
		Files: func(folder string) ([]string, error) {
			*asked = append(*asked, "list "+folder)
			return slices.DeleteFunc([]string{"a/b.go", "a/[id]/c.ts", "link", ".planning/gd.json"}, func(file string) bool {
				return folder != "." && !strings.HasPrefix(file, folder+"/")
			}), nil
		},
	}
}

func TestDiskAndSnapshotAgree(t *testing.T) {
	for name, tree := range map[string]rule.Tree{"disk": onDisk(t), "snapshot": Listed(snapshot(new([]string)), nil)} {
		for path, want := range map[string]rule.Node{
			"a/b.go": rule.File, "a/[id]/c.ts": rule.File, "a": rule.Dir, "link": rule.Link,
			"new": rule.Missing, "new/x": rule.Missing, "a/b.go/x": rule.Missing,
			"link/b.go": rule.Unsafe, "sub": rule.Unsafe, "sub/x.rs": rule.Unsafe, "empty/new": rule.Unsafe, "../a": rule.Unsafe,
		} {
			if got, err := tree.Stat(path); got != want || err != nil {
				t.Errorf("%s: Stat(%q) = %v, %v, want %v", name, path, got, err, want)
			}
			if data, err := tree.Read(path); (string(data) == "text") != (want == rule.File) || errors.Is(err, fs.ErrNotExist) != (want == rule.Missing) {
				t.Errorf("%s: Read(%q) = %q, %v", name, path, data, err)
			}
		}
		for glob, want := range map[string]bool{
			"a/*.go": true, "*/*.go": true, "**/*.ts": true, "a/[id]/*": true, "{new,a}/*.go": true, "a/{x,b}.go": true,
			"*.go": false, "a/*.ts": false, "new/**": false, "**/*.rs": false, "link/*": false, "**/*.json": false,
		} {
			if got, err := tree.Glob(glob); got != want || err != nil {
				t.Errorf("%s: Glob(%q) = %v, %v", name, glob, got, err)
			}
		}
	}
}

func TestASnapshotIsAskedLittle(t *testing.T) {
	var asked []string
	tree := Listed(snapshot(&asked), nil)
	_, errStat := tree.Stat("a/b.go")
	_, errRead := tree.Read("a/b.go")
	_, errGlob := tree.Glob("a/*.go")
	if err := errors.Join(errStat, errRead, errGlob); err != nil || !slices.Equal(asked, []string{"a", "a/b.go", "list a"}) {
		t.Errorf("asked %q: %v", asked, err)
	}
}

func TestAnIgnoredFileCanBeReadButDoesNotExist(t *testing.T) {
	tree := Listed(snapshot(new([]string)), onDisk(t))
	node, _ := tree.Stat("ignored.log")
	if data, err := tree.Read("ignored.log"); node != rule.Missing || string(data) != "text" {
		t.Errorf("%v, %q, %v", node, data, err)
	}
}

func TestAHugeFileIsNotLoaded(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "big")
	if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, maxRead+1)); err != nil {
		t.Fatal(err)
	}
	if data, err := Disk(root).Read("big"); err == nil || data != nil {
		t.Errorf("read %d bytes: %v", len(data), err)
	}
}
