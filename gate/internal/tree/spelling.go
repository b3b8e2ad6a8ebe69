package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gated-downshift/gd/gate/internal/store"
)

// Meanings lists the files that a path may mean: a tool may fold "link/.." away or leave it to the system.
func Meanings(path string) []string {
	if path == "" {
		return nil
	}
	if clean := filepath.Clean(path); clean != path {
		return slices.Compact([]string{store.Resolve(clean), store.Resolve(path)})
	}
	return []string{store.Resolve(path)}
}

// Within gives a file's slash path inside a checkout, spelled as git would spell it.
func Within(checkout, file string) (path string, ok bool) {
	path, err := filepath.Rel(checkout, file)
	if err != nil || !filepath.IsLocal(path) {
		// The checkout itself may be spelled in another case.
		if n := len(checkout); len(file) <= n || !os.IsPathSeparator(file[n]) || !sameFile(checkout, file[:n]) {
			return "", false
		}
		path = file[len(checkout)+1:]
	}
	return spelled(os.DirFS(checkout), filepath.ToSlash(path)), true
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// spelled gives each name in a path as its folder lists it. On a disk that ignores case or Unicode form, a locked
// test could else be edited under another spelling.
func spelled(disk fs.FS, path string) string {
	dir := "."
	for name := range strings.SplitSeq(path, "/") {
		dir = strings.TrimPrefix(dir+"/"+spelledIn(disk, dir, name), "./")
	}
	return dir
}

func spelledIn(disk fs.FS, dir, name string) string {
	exists := func(name string) bool {
		_, err := fs.Stat(disk, strings.TrimPrefix(dir+"/"+name, "./"))
		return err == nil
	}
	// Most disks answer to one spelling only, and then there is no need to list the folder.
	others := []string{strings.ToLower(name), strings.ToUpper(name), norm.NFC.String(name), norm.NFD.String(name)}
	if !slices.ContainsFunc(others, func(other string) bool { return other != name && exists(other) }) || !exists(name) {
		return name
	}
	entries, _ := fs.ReadDir(disk, dir) // what cannot be listed keeps its spelling
	listed := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if !listed(name) {
		for _, e := range entries {
			if strings.EqualFold(norm.NFC.String(e.Name()), norm.NFC.String(name)) {
				name = e.Name()
				break
			}
		}
	}
	// Where both forms are one file, git records the composed one.
	if composed := norm.NFC.String(name); !listed(composed) && exists(composed) {
		return composed
	}
	return name
}
