package gate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// mostRecent is the number of events that a snapshot holds.
const mostRecent = 500

// Snapshot reads the whole line. It writes nothing, and a broken item shows as such on its own row.
func (l *Line) Snapshot(ctx context.Context) (*Snapshot, error) {
	r := l.load.ReadAll(ctx)
	drafts := r.Unrecorded() // first, so that one which gains a ledger meanwhile is not missed
	recorded, err := l.store.Recorded()
	if err = cmp.Or(r.Err, err); err != nil {
		return nil, err
	}
	s := &Snapshot{digests: digestClosed(r, recorded)}
	unread := slices.DeleteFunc(append(drafts, recorded...), func(id ID) bool { return s.digests[id] != nil })
	for _, d := range s.newestFirst() {
		if len(s.Recent) >= mostRecent && d.last.Before(s.Recent[0].At) {
			break
		}
		s.remember(present.Entries(d.ID, r.Item(d.ID).Log))
	}
	return s, l.fill(r, s, unread)
}

// Refresh makes a new snapshot from an older one, by reading again only the items named and those that were open.
func (l *Line) Refresh(ctx context.Context, old *Snapshot, ids []ID) (*Snapshot, error) {
	r := l.load.ReadAll(ctx)
	marked, err := l.store.Open()
	if err = cmp.Or(r.Err, err); err != nil {
		return nil, err
	}
	old = cmp.Or(old.own, old)
	s := &Snapshot{digests: maps.Clone(old.digests), Recent: slices.Clone(old.Recent), past: old.past, present: old.present}
	return s, l.fill(r, s, slices.Concat(ids, marked, lists.Map(old.Open, func(it Item) ID { return it.ID })))
}

// digestClosed digests the items that need nothing but their ledger, on every core.
func digestClosed(r *load.Reader, ids []ID) map[ID]*digest {
	found := make([]*digest, len(ids))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(ids) && r.Ctx.Err() == nil; i += workers {
				if ledger := r.Store.Read(r.Key, ids[i]); ledger.Damage == nil && flow.Closed(ledger.Log) {
					it := &flow.Item{ID: ledger.ID, Log: ledger.Log}
					it.Kind = r.Kind(it)
					found[i] = digestOf(r, it)
				}
			}
		})
	}
	group.Wait()
	r.Fail(r.Ctx.Err())
	digests := make(map[ID]*digest, len(ids))
	for _, d := range found {
		if d != nil {
			digests[d.ID] = d
		}
	}
	return digests
}

// fill reads some items, among them all that are open, and the settings into a snapshot.
func (l *Line) fill(r *load.Reader, s *Snapshot, ids []ID) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	r.OpenAmong(ids)
	if r.Err != nil {
		return r.Err
	}
	s.Recent = slices.DeleteFunc(s.Recent, func(e Entry) bool { _, again := slices.BinarySearch(ids, e.ID); return again })
	for _, id := range ids {
		it := r.Item(id)
		if delete(s.digests, id); it.Kind == "" {
			continue
		}
		d := digestOf(r, it)
		if r.Err != nil { // one item's trouble with git must not take the rest off the screen
			d.State, d.Summary, d.Next, d.WaitingFor, d.Cards, r.Err = StateBlocked, "cannot be judged", r.Err.Error(), "", nil, nil
		}
		if s.digests[id] = d; !d.closed {
			s.Open = append(s.Open, d.Item)
		}
		s.remember(present.Entries(id, it.Log))
	}
	s.divide(ids)

	var badPrices []Finding
	s.prices, badPrices = r.Prices()
	targets, badTargets := load.ReadTargets(r.Store.Path(store.Targets))
	s.Project, s.Branch, s.Shadow, s.at, s.targets = filepath.Base(r.Store.Root), r.Branch(flow.Main), r.World.Shadow(), r.World.Now, targets
	s.store, s.receipts = r.Store, l.readReceipts(r.Ctx)
	s.Problems = slices.Concat(r.World.Problems, badPrices, badTargets)
	return cmp.Or(r.Err, r.Ctx.Err())
}

func (s *Snapshot) remember(entries []Entry) {
	s.Recent = append(s.Recent, entries...)
	slices.SortFunc(s.Recent, inOrder)
	s.Recent = s.Recent[max(len(s.Recent)-mostRecent, 0):]
}

func inOrder(a, b Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID), a.Seq-b.Seq) }

// Log lists the events of some items, or of all, oldest first. If one does not exist, the error is a *Refusal.
func (l *Line) Log(ctx context.Context, ids ...ID) ([]Entry, error) {
	r := l.load.Read(ctx)
	for _, id := range ids {
		if _, err := existing(r, id); err != nil {
			return nil, err
		}
	}
	if len(ids) == 0 {
		var err error
		ids, err = l.store.Recorded()
		r.Fail(err)
	}
	entries := []Entry{}
	for _, id := range ids {
		entries = append(entries, present.Entries(id, l.store.Read(r.Key, id).Log)...)
	}
	slices.SortFunc(entries, inOrder)
	return entries, r.Err
}
