package watcher

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	filesPerPoll = 200 // of finished items, looked at by each poll
	maxNewest    = 8
)

// A tree is the folders of a line that matter. Events and polls both go through its stamps, so that
// a poll does not report again what an event has reported.
type tree struct {
	events      notifier
	folders     map[string]*folder // by path
	undelivered undelivered

	root, plans, features, ledger, open, running *folder

	followed  []string
	newest    []string           // the newest features, watched before anyone knows to follow them
	feature   map[string]*folder // of both, by id
	unchecked []file
}

type file struct {
	in   *folder
	name string
}

func newTree(root string, also []string, events notifier) *tree {
	t := &tree{events: events, folders: map[string]*folder{}, undelivered: undelivered{}, feature: map[string]*folder{}}
	perItem := func(dir, suffix string) *folder {
		f := t.folder(filepath.Join(root, dir))
		f.perItem, f.suffix = true, suffix
		return f
	}
	t.plans, t.features, t.ledger = perItem("plans", ".json"), perItem("features", ""), perItem("ledger", ".jsonl")
	t.open, t.running = perItem("ledger/open", ""), perItem("ledger/running", "")
	for _, path := range also {
		t.folder(filepath.Dir(path)).named[filepath.Base(path)] = alsoFile
	}
	t.root = t.folder(root)
	for _, name := range []string{"gd.json", "routing.json", "pricing.json", "targets.json", "ENFORCE_EDITS"} {
		t.root.named[name] = everything
	}
	t.folder(filepath.Dir(root)) // to notice when the root is created

	t.refreshFolders()
	t.newest = nil
	clear(t.undelivered)
	return t
}

func (t *tree) folder(path string) *folder {
	if t.folders[path] == nil {
		t.folders[path] = &folder{path: path, named: map[string]subject{}, files: map[string]stamp{}}
	}
	return t.folders[path]
}

// hasUnwatchedFolder reports whether some folder is there without a watch.
func (t *tree) hasUnwatchedFolder() bool {
	for _, f := range t.folders {
		if f.info != nil && !f.watched {
			return true
		}
	}
	return false
}

// apply acts on events and on a new list of features to follow.
func (t *tree) apply(m batch) {
	moved := m.lost
	if m.lost {
		t.undelivered[everything] = true
		for _, f := range t.folders {
			f.replaced = true
		}
	}
	for path, op := range m.events {
		if f := t.folders[path]; f != nil && op.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
			f.replaced, moved = true, true
		}
		if f := t.folders[filepath.Dir(path)]; f != nil {
			t.checkFile(f, filepath.Base(path), op)
		}
	}
	if moved {
		t.refreshFolders()
	}
	if m.follow != nil {
		t.follow(*m.follow)
	}
	t.watchFeatures()
}

// poll finds changes that sent no event. While nothing changes, its work does not grow with finished items:
// a folder's time shows files that came, went or were replaced, so only a write in place needs a file looked at.
// That is done for every open item, and for the rest a few at a time.
func (t *tree) poll() {
	t.refreshFolders()
	for _, marks := range []*folder{t.open, t.running} {
		for id := range marks.files {
			t.checkFile(marks, id, 0)
			t.checkFile(t.plans, id+t.plans.suffix, 0)
			t.checkFile(t.ledger, id+t.ledger.suffix, 0)
		}
	}
	if len(t.unchecked) == 0 {
		for _, f := range []*folder{t.plans, t.features, t.ledger} {
			for name := range f.files {
				t.unchecked = append(t.unchecked, file{f, name})
			}
		}
	}
	n := min(filesPerPoll, len(t.unchecked))
	for _, f := range t.unchecked[:n] {
		t.checkFile(f.in, f.name, 0)
	}
	t.unchecked = t.unchecked[n:]
	t.watchFeatures()
}

// checkFile reports a file if it matters and has changed. op is the event that prompted the check, or zero.
func (t *tree) checkFile(f *folder, name string, op fsnotify.Op) {
	s, matters := f.subject(name)
	if !matters {
		return
	}
	was, is := f.updateStamp(name)
	if f == t.features {
		if was.mode.IsDir() && is.mode.IsDir() && t.feature[name] != nil {
			return // the watch on its own folder can tell its documents from an editor's temporary files
		}
		if !was.mode.IsDir() && is.mode.IsDir() {
			t.newest = append(t.newest[max(0, len(t.newest)-maxNewest+1):], name)
		}
	}
	// An event counts even if the stamp is unchanged, because the stamp misses a rewrite of equal size within one tick
	// of the clock.
	if was != is || op&^fsnotify.Chmod != 0 {
		t.undelivered[s] = true
	}
}

// refreshFolders goes from the top down, so that a folder made meanwhile is either found or sends an event.
func (t *tree) refreshFolders() {
	for _, path := range slices.Sorted(maps.Keys(t.folders)) {
		t.refresh(t.folders[path])
	}
}

// refresh keeps a folder's watch on what is at its path now, and then looks at what may have changed in it.
func (t *tree) refresh(f *folder) {
	info := stat(f.path)
	if info != nil && !info.IsDir() {
		info = nil
	}
	replaced := f.replaced || (info == nil) != (f.info == nil) || info != nil && !os.SameFile(info, f.info)
	changed := replaced || stampOf(info) != stampOf(f.info)
	f.info, f.replaced = info, false
	if replaced {
		t.events.unwatch(f.path)
		if f == t.root {
			t.undelivered[everything] = true
		}
	}
	if changed { // also where it is watched already, as a new folder can reuse the old one's inode
		f.watched = info != nil && t.events.watch(f.path)
	}

	for name := range f.named {
		t.checkFile(f, name, 0)
	}
	switch now := time.Now(); {
	case !f.perItem:
		return
	case changed:
		f.relistAt = now.Add(coarsestClock)
	case !f.relistAt.IsZero() && now.After(f.relistAt):
		f.relistAt = time.Time{}
	default:
		return
	}
	for _, name := range f.candidates() {
		t.checkFile(f, name, 0)
	}
}
