package load

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/tree"
)

// Tree is what a plan's rules look at: its base once it has one, so that work in progress cannot fail them.
func (r *Reader) Tree(it *flow.Item) rule.Tree {
	dir := r.World.Dir(it)
	if !r.IsCheckout(dir) {
		dir = flow.Main
	}
	disk := tree.Disk(r.Abs(dir))
	if it.Base() == nil {
		return disk
	}
	b := base{r, git.Repo{Dir: r.Store.Root}, git.OID(it.Base().Tree), it.Plan.Value.Paths()}
	return tree.Listed(tree.Listing{Mode: b.mode, Read: b.read, Files: b.files}, disk)
}

// A base answers for a plan's snapshot. A snapshot never changes, so the line remembers what git has said of it.
type base struct {
	*Reader
	repo git.Repo
	oid  git.OID
	// likely are the paths that the rules will ask about.
	likely []string
}

type pathIn struct {
	tree git.OID
	path string
}

func (b base) lookup(file string) (git.File, error) {
	if known, ok := b.loader.files.get(pathIn{b.oid, file}); ok {
		return known, nil
	}
	paths := append([]string{file}, withFolders(append([]string{file}, b.likely...))...)
	files, err := b.repo.Lookup(b.Ctx, b.oid, paths)
	if b.Fail(err); err != nil {
		return git.File{}, err
	}
	for i, f := range files {
		b.loader.files.put(pathIn{b.oid, paths[i]}, f, len(f.Path)+len(f.Blob))
	}
	return files[0], nil
}

func (b base) mode(file string) (string, error) {
	f, err := b.lookup(file)
	return f.Mode, err
}

func (b base) read(file string) ([]byte, error) {
	f, err := b.lookup(file)
	if err != nil {
		return nil, err
	}
	if data, ok := b.loader.blobs.get(f.Blob); ok {
		return data, nil
	}
	data, err := b.repo.ReadBlob(b.Ctx, f.Blob)
	if b.Fail(err); err == nil {
		b.loader.blobs.put(f.Blob, data, len(data))
	}
	return data, err
}

func (b base) files(folder string) ([]string, error) {
	files, err := b.repo.List(b.Ctx, b.oid)
	b.Fail(err)
	var paths []string
	for _, f := range files {
		if folder == "." || strings.HasPrefix(f.Path, folder+"/") {
			paths = append(paths, f.Path)
		}
	}
	return paths, err
}

func withFolders(files []string) []string {
	var paths []string
	for _, file := range files {
		for p := file; fs.ValidPath(p) && p != "." && !strings.ContainsRune(p, 0); p = path.Dir(p) {
			paths = append(paths, p)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A memo remembers answers that cannot go stale. It starts afresh when it is full, since a dashboard runs all day.
type memo[K comparable, V any] struct {
	sync.Mutex
	values map[K]V
	size   int
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.Lock()
	defer m.Unlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[K, V]) put(key K, value V, size int) {
	const full = 4 << 20
	m.Lock()
	defer m.Unlock()
	if m.size += size; m.values == nil || m.size > full {
		m.values, m.size = map[K]V{}, size
	}
	m.values[key] = value
}
