package watcher

import (
	"path/filepath"
	"slices"
)

// follow replaces the followed features.
func (t *tree) follow(ids []string) {
	// Anything but a plain name would lead out of the features folder.
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, ok := t.features.subject(id)
		return !ok || id != filepath.Base(id)
	})
	for _, id := range ids {
		if !slices.Contains(t.followed, id) {
			t.undelivered[subject{id: id}] = true
		}
	}
	t.followed = ids
	t.newest = slices.DeleteFunc(t.newest, func(id string) bool { return slices.Contains(ids, id) })
}

// watchFeatures watches the folders of the followed and the newest features, and no others.
func (t *tree) watchFeatures() {
	wanted := slices.Concat(t.followed, t.newest)
	for id, f := range t.feature {
		if !slices.Contains(wanted, id) {
			// From now on only the time of its folder is checked, so any earlier change must be reported now.
			t.features.updateStamp(id)
			t.refresh(f)
			t.events.unwatch(f.path)
			delete(t.folders, f.path)
			delete(t.feature, id)
		}
	}
	for _, id := range wanted {
		if t.feature[id] != nil {
			continue
		}
		f := t.folder(filepath.Join(t.features.path, id))
		for _, name := range []string{"spec.json", "decompose.json", "design.json"} {
			f.named[name] = subject{id: id}
		}
		t.feature[id] = f
		t.refresh(f)
	}
}
