package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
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
	r := l.load.Read(ctx)
	r.Drafts = drafts
	items := lists.Map(r.Open(), func(id ID) Item { return r.Row(r.Item(id)) })
	return items, r.Err
}

// Next lists the steps of some items, or of all open ones, in the order in which to take them.
func (l *Line) Next(ctx context.Context, ids ...ID) ([]Step, error) {
	r := l.load.ReadAll(ctx)
	steps := l.stepsFor(r, ids...)
	return steps, r.Err
}

// Detail shows all that is known of an item. If there is none, the error is a *Refusal.
func (l *Line) Detail(ctx context.Context, id ID) (Detail, error) {
	r := l.load.ReadAll(ctx)
	it, err := existing(r, id)
	if err != nil {
		return Detail{}, err
	}
	detail := r.Detail(it)
	return detail, r.Err
}

func existing(r *load.Reader, id ID) (*flow.Item, error) {
	it := r.Item(id)
	if it.Kind == "" {
		return nil, cmp.Or[error](r.Err, &Refusal{r.World.Locate(it).Findings})
	}
	return it, r.Err
}

// Brief is the prompt that gd gives an agent of this role. Reading it grants nothing. If the documents cannot be
// read, the error is a *Refusal.
func (l *Line) Brief(ctx context.Context, role Role, ids ...ID) (string, error) {
	r := l.load.Read(ctx)
	var items []*flow.Item
	for _, id := range ids {
		it := r.Item(id)
		if findings := r.World.Briefable(role, it); len(findings) > 0 {
			return "", cmp.Or[error](r.Err, &Refusal{findings})
		}
		items = append(items, it)
	}
	if len(items) == 0 {
		return "", errors.New("a brief needs an id")
	}
	text := brief.For(r.World, role, items...)
	return text, r.Err
}
