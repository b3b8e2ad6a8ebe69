package evidence

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
)

// tell names in the ledger what git.GiveUp has kept or let go.
func (w Work) tell(k git.Kept) error {
	if w.About == nil {
		return errors.New("gd has moved files to " + k.Folder + ", and has no ledger to note that in")
	}
	if folder, err := filepath.Rel(w.Abs(flow.Main), k.Folder); err == nil { // so that it outlasts a move of the repository
		k.Folder = filepath.ToSlash(folder)
	}
	return w.write(w.About, event.Kept{Cause: k.Cause, Folder: k.Folder, Files: lists.Map(k.Files, stored), Removed: k.Removed})
}

// KeptSince says what has been taken away for an item since its ledger had so many events.
func KeptSince(it *flow.Item, events int) []string {
	return lists.Map(event.All[event.Kept](it.Log.After(events)), func(k event.Record[event.Kept]) string { return present.KeptWords(k.Data) })
}

// keepOverwritten keeps the uncommitted edits that an executor found in its files, once those have changed. The
// snapshot that it started from has the only copy.
func (w Work) keepOverwritten(ctx context.Context, it *flow.Item) error {
	w.About = it
	repo, known := w.repo(flow.Main), knownVersions(it)
	if w.IsCheckout(w.Dir(it)) {
		repo = w.repo(w.Dir(it))
	}
	var found []git.File
	for _, start := range starts(it) {
		dirty, err := repo.Diff(ctx, git.OID(start.Head), git.OID(start.Tree))
		if err != nil && repo.Lost(ctx, git.OID(start.Head)) { // history was rewritten, so nothing of it may be committed
			dirty, err = repo.Diff(ctx, "", git.OID(start.Tree))
		}
		if err != nil {
			return err
		}
		for _, c := range dirty {
			if c.New.Blob != "" && c.New.Mode != git.ModeSubmodule && it.Held().Covers(c.Path()) && !isLitter(it, c.Path()) && !slices.Contains(known, stored(c.New)) {
				found = lists.AppendNew(found, c.New)
			}
		}
	}
	for _, f := range found { // one at a time, since a path may have several versions
		gone, err := repo.Differing(ctx, []git.File{f})
		if err == nil {
			err = repo.GiveUp(ctx, event.Overwritten, gone)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// starts lists the snapshots in which an executor may have found somebody's uncommitted edits: the base, and each
// later one that follows a verification, and so holds no unseen work of the executor before.
func starts(it *flow.Item) []event.Base {
	var all []event.Base
	if base := it.Base(); base != nil {
		all = append(all, *base)
	}
	seen := false
	for _, e := range it.Log {
		if s, ok := e.Data.(event.Spawned); ok && s.Grant != nil {
			if seen {
				all = lists.AppendNew(all, s.Grant.Base)
			}
			seen = false
		} else if _, ok := e.Data.(event.Verified); ok {
			seen = true
		}
	}
	return all
}

// knownVersions lists the content that is the plan's own work, or that gd has kept already.
func knownVersions(it *flow.Item) []event.File {
	var files []event.File
	for _, e := range it.Log {
		switch d := e.Data.(type) {
		case event.Verified:
			files = append(files, d.Files...)
		case event.Kept:
			files = append(files, d.Files...)
		case event.Red:
			files = append(files, slices.Concat(lists.Map(d.Proofs, func(p event.Proof) []event.File { return p.Locks })...)...)
		}
	}
	return files
}
