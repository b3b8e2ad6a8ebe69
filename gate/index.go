package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Current is the item that was started last, and empty if there is none.
func (l *Line) Current() ID { return l.store.CurrentID() }

// IDs lists the id of every item, in order. It reads none of them.
func (l *Line) IDs() ([]ID, error) {
	recorded, errRecorded := l.store.Recorded()
	plans, errPlans := l.store.IDs(store.Plans, ".json")
	features, errFeatures := l.store.IDs(store.Features, "")
	ids := slices.Concat(recorded, plans, features)
	slices.Sort(ids)
	return slices.Compact(ids), cmp.Or(errRecorded, errPlans, errFeatures)
}

// Work lists the open items by id, and reads no finished one. Drafts that were never judged are left out unless
// asked for, since finding them takes a listing of every document.
func (l *Line) Work(ctx context.Context, drafts bool) ([]Item, error) {
	r := l.read(ctx)
	r.drafts = drafts
	items := lists.Map(r.Open(), func(id ID) Item { return r.world.Row(r.Item(id)) })
	return items, r.err
}
