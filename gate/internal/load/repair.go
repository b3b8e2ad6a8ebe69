package load

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Repair mends every ledger that is damaged or lost, and the index of open items.
func (c *Change) Repair() (notes []string, err error) {
	recorded, errRecorded := c.Store.Recorded()
	marked, errMarked := c.Store.Open()
	orphans, errOrphans := evidence.Orphans(c.Ctx, c.Store.Root)
	if err := errors.Join(errRecorded, errMarked, errOrphans); err != nil {
		return nil, err
	}
	note := func(id doc.ID, said ...string) {
		for _, text := range lists.Filter(said, func(text string) bool { return text != "" }) {
			notes = append(notes, string(id)+": "+text)
		}
	}
	lost := lists.AppendNew(c.Store.Lost(), lists.Filter(orphans, func(id doc.ID) bool { return c.Store.Has(store.PlanFile(id)) })...)
	for _, id := range lost {
		names, err := c.Store.PutBackSpare(id)
		if err != nil {
			return notes, err
		} else if len(names) > 0 {
			note(id, "put back "+plain.Join(names, ", "))
		}
	}
	var repaired []*flow.Item
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, marked, lost)))) {
		it := c.Item(id)
		if slices.Contains(lost, id) {
			it.Damage = event.ErrLost
		}
		damaged := it.Damage != nil
		said, err := c.repair(it, slices.Contains(marked, id))
		if note(id, said); err != nil {
			return notes, err
		}
		if damaged && it.Damage == nil && !flow.Ended(it.Log) {
			repaired = append(repaired, it)
		}
	}
	// A task is found in its feature's worktree, so the features go first.
	for _, kind := range []view.Kind{view.Feature, view.Plan} {
		for _, it := range lists.Filter(repaired, func(it *flow.Item) bool { return it.Kind == kind }) {
			said, err := evidence.Work{World: c.World, Write: c.Append, About: it}.Recover(c.Ctx, it)
			if note(it.ID, said...); err != nil {
				return notes, err
			}
		}
	}
	return notes, nil
}

func (c *Change) repair(it *flow.Item, marked bool) (note string, err error) {
	if errors.Is(it.Damage, event.ErrNewer) {
		return "left alone, because a newer gd wrote its ledger", nil
	}
	if it.Damage == nil {
		open := len(it.Log) > 0 && !flow.Closed(it.Log)
		if open && !marked {
			note = "put back in the index of open items"
		}
		return note, c.Writer.Mark(it.ID, open)
	}
	var aside store.Name
	note = "started its ledger again"
	if c.Ledger(it.ID).Damage = nil; !errors.Is(it.Damage, event.ErrLost) {
		if aside, err = c.Writer.SetAside(it.ID, c.World.Now); err != nil {
			return "", err
		}
		note = fmt.Sprintf("kept its ledger up to line %d; the damaged one is %s", len(it.Log), aside)
	}
	if len(it.Log) == 0 && c.LandedElsewhere(it.ID) { // with a ledger, however short, it would be open again
		c.Store.DropSpare(it.ID)
		if note = "has landed, so it needs no ledger"; aside != "" {
			note, err = note+"; the damaged one is "+string(aside), os.Remove(c.Store.Path(store.LedgerFile(it.ID)))
		}
		return note, errors.Join(err, c.Writer.Mark(it.ID, false))
	}
	it.Damage = nil
	return note, c.Append(flow.Write{ID: it.ID, Data: event.Repaired{SetAside: string(aside)}})
}
