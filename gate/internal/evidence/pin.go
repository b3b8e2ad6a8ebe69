package evidence

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
)

// An open item's pins, under refs/gd/ID, keep from git's garbage collection all that its ledger names. A base's is
// called by the start of its tree's id.
const (
	workPin  = "work"   // the files as gd last saw them
	locksPin = "locks-" // each snapshot that holds locked tests
	idLength = 12
)

func isBasePin(name string) bool {
	return len(path.Base(name)) == idLength && strings.Trim(path.Base(name), "0123456789abcdef") == ""
}

// Pin keeps one of an item's bases, until the item ends.
func Pin(ctx context.Context, w flow.World, id doc.ID, tree event.OID) error {
	return git.Repo{Dir: w.Abs(flow.Main)}.Pin(ctx, string(id)+"/"+string(tree[:idLength]), git.OID(tree))
}

// pinWork keeps a snapshot that gd has run commands on, until the next. One with locked tests is kept for longer.
func (w Work) pinWork(ctx context.Context, it *flow.Item, now git.OID, locks bool) error {
	repo := w.repo(flow.Main)
	err := repo.Pin(ctx, string(it.ID)+"/"+workPin, now)
	if err != nil || !locks {
		return err
	}
	return repo.Pin(ctx, string(it.ID)+"/"+locksPin+string(now[:idLength]), now)
}

// Unpin lets go of an ended item's snapshots. A task's are kept for as long as its feature can reopen it.
func Unpin(ctx context.Context, w flow.World, it *flow.Item) error {
	if w.MayReopen(it) {
		return nil
	}
	repo := git.Repo{Dir: w.Abs(flow.Main)}
	pins, err := repo.Pins(ctx, string(it.ID))
	errs := []error{err}
	for _, name := range pins {
		if isBasePin(name) || path.Base(name) == workPin || strings.HasPrefix(path.Base(name), locksPin) {
			errs = append(errs, repo.Unpin(ctx, name))
		}
	}
	for _, done := range event.All[event.TaskDone](it.Log) {
		errs = append(errs, Unpin(ctx, w, w.Item(done.Data.Plan)))
	}
	return errors.Join(errs...)
}
