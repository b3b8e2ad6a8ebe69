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
	repo, known := w.repo(flow.Main), it.KnownVersions()
	if w.IsCheckout(w.Dir(it)) {
		repo = w.repo(w.Dir(it))
	}
	var found []git.File
	for _, start := range it.Starts() {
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
