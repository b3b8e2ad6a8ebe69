package git

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/plain"
)

// Modes that callers tell apart.
const (
	ModeFile      = "100644"
	ModeLink      = "120000"
	ModeDir       = "040000"
	ModeSubmodule = "160000"
)

// A File is a path's state in some tree. With no Blob, the path is absent.
type File struct {
	Path string `json:"path"`
	Mode string `json:"mode,omitempty"`
	Blob OID    `json:"blob,omitempty"`
}

func pathsOf(files []File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// inTree reports whether name could be an entry of a tree, and so lies in the working tree and outside .git.
func inTree(name string) bool {
	return name != "." && name == path.Clean(name) && filepath.IsLocal(name) && !strings.Contains(name, "\x00") &&
		!strings.Contains(strings.ToLower("/"+filepath.ToSlash(name)+"/"), "/.git/")
}

// checkFiles refuses what git would skip with a mere warning.
func checkFiles(files []File) error {
	for _, f := range files {
		if !inTree(f.Path) || f.Mode == ModeDir {
			return fmt.Errorf("%q is not a file of the repository; name a file relative to its top folder", f.Path)
		}
	}
	return nil
}

// within reports whether name is dir or lies under it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// List gives every file of a commit or tree, or of some of its folders.
func (r Repo) List(ctx context.Context, tree OID, folders ...string) ([]File, error) {
	return r.lsTree(ctx, tree, folders, "-r")
}

// Lookup gives the state of each path in a commit or tree, in the order asked. A folder has ModeDir.
func (r Repo) Lookup(ctx context.Context, tree OID, paths []string) ([]File, error) {
	var names []string
	for _, name := range paths {
		if name = path.Clean(name); inTree(name) {
			names = append(names, name)
		}
	}
	found := map[string]File{}
	for some := range slices.Chunk(names, maxPathArgs) {
		entries, err := r.lsTree(ctx, tree, some, "-t")
		if err != nil {
			return nil, err
		}
		for _, f := range entries {
			found[f.Path] = f
		}
	}
	files := make([]File, len(paths))
	for i, name := range paths {
		files[i] = found[path.Clean(name)]
		files[i].Path = name
	}
	return files, nil
}

func (r Repo) lsTree(ctx context.Context, tree OID, paths []string, depth string) ([]File, error) {
	if tree == "" {
		return nil, nil
	}
	args := append([]string{"ls-tree", "-z", "--full-tree", depth, "--", string(tree)}, literal(paths)...)
	entries, err := records(r.run(ctx, args...))
	files := make([]File, len(entries))
	for i, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // mode, type, object
		files[i] = File{Path: name, Mode: fields[0], Blob: OID(fields[2])}
	}
	return files, err
}

// ReadBlob gives a blob's content as stored.
func (r Repo) ReadBlob(ctx context.Context, blob OID) ([]byte, error) {
	out, err := r.run(ctx, "cat-file", "--", "blob", string(blob))
	return []byte(out), err
}

// ReadBlobs hands each of some blobs to take, with its place in the list. A name may also be COMMIT:PATH. One that
// stands for no blob is passed over.
func (r Repo) ReadBlobs(ctx context.Context, names []OID, take func(i int, data []byte)) error {
	const batch = 500
	for start := 0; start < len(names); start += batch {
		some := names[start:min(start+batch, len(names))]
		out, err := r.do(ctx, call{args: []string{"cat-file", "--batch=%(objecttype) %(objectsize)"}, stdin: plain.Join(some, "\n") + "\n", limit: 1 << 28})
		if err != nil {
			return err
		}
		for i := range some {
			var head string
			head, out, _ = strings.Cut(out, "\n")
			kind, number, _ := strings.Cut(head, " ")
			if size, missing := strconv.Atoi(number); missing == nil {
				if kind == "blob" {
					take(start+i, []byte(out[:size]))
				}
				out = out[size+1:]
			}
		}
	}
	return nil
}

// ReadAsCheckedOut gives a file's content as a checkout would write it, line endings and filters included.
func (r Repo) ReadAsCheckedOut(ctx context.Context, f File) ([]byte, error) {
	out, err := r.run(ctx, "cat-file", "--filters", "--path="+f.Path, string(f.Blob))
	return []byte(out), err
}

// Store writes data as git would store a plain file of that path, line endings and filters included.
func (r Repo) Store(ctx context.Context, path string, data []byte) (File, error) {
	blob, err := oid(r.do(ctx, call{
		args: []string{"hash-object", "-w", "--stdin", "--path=" + path}, stdin: string(data), config: []string{lenientEOL},
	}))
	return File{Path: path, Mode: ModeFile, Blob: blob}, err
}

// Overlay gives the tree that results from putting files into a commit or tree, and taking absent ones out.
func (r Repo) Overlay(ctx context.Context, tree OID, files []File) (OID, error) {
	base, err := r.treeish(ctx, tree)
	if err != nil {
		return "", err
	}
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return "", err
	}
	defer x.discard()
	if _, err := x.run(ctx, "", "read-tree", "--", base); err != nil {
		return "", err
	}
	if err := x.set(ctx, files); err != nil {
		return "", err
	}
	return x.writeTree(ctx)
}
