package gate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

type (
	// Checked is the outcome of judging an item's documents, with the route that they earn.
	Checked = view.Checked
	// A Route names the model for each role.
	Route = view.Route
)

// Check judges an item's documents and records the result. It runs none of their commands.
func (l *Line) Check(ctx context.Context, id ID) (Checked, error) {
	var checked Checked
	err := l.change(ctx, func(c *change) error {
		c.drafts, c.world.From = true, l.ownCheckout(l.store.Checkout)
		it := c.Item(id)
		checked = c.world.Check(it)
		return c.append(c.world.Record(it)...)
	})
	return checked, err
}

// ownCheckout names the checkout in which a caller would have a new plan done. One of gd's own worktrees belongs
// to another item.
func (l *Line) ownCheckout(checkout string) string {
	dir := l.store.Rel(checkout)
	if strings.HasPrefix(dir, string(store.Worktrees)+"/") {
		return flow.Main
	}
	return dir
}

// HandIn takes a plan that was drafted in another file as the plan of this id, and checks it. A file that is no
// valid plan replaces nothing.
func (l *Line) HandIn(ctx context.Context, id ID, file string) (Checked, error) {
	draft, refused := doc.Read[doc.Plan](file, file), []Finding(nil)
	err := l.change(ctx, func(c *change) error {
		it := c.Item(id)
		if refused = rule.Findings(draft); len(refused) > 0 || it.Kind == view.Feature || flow.Ended(it.Log) || c.ledgers[id] == nil {
			return nil
		}
		if err := c.append(c.world.Record(it)...); err != nil { // so that the version it replaces is kept
			return err
		}
		return l.store.Write(store.PlanFile(id), doc.AsWritten(draft, file))
	})
	if err != nil || len(refused) > 0 {
		return Checked{Outcome: view.No(id, refused...), Kind: view.Plan}, err
	}
	return l.Check(ctx, id)
}

// Next lists the steps of some items, or of all open ones, in the order in which to take them.
func (l *Line) Next(ctx context.Context, ids ...ID) ([]Step, error) {
	r := l.readAll(ctx)
	steps := r.world.Next(ids...)
	return steps, r.err
}

// Detail shows all that is known of an item. If there is none, the error is a *Refusal.
func (l *Line) Detail(ctx context.Context, id ID) (Detail, error) {
	r := l.readAll(ctx)
	it, err := r.existing(id)
	if err != nil {
		return Detail{}, err
	}
	detail := r.world.Detail(it)
	return detail, r.err
}

func (r *reader) existing(id ID) (*flow.Item, error) {
	it := r.Item(id)
	if it.Kind == "" {
		return nil, cmp.Or[error](r.err, &Refusal{r.world.Locate(it).Findings})
	}
	return it, r.err
}

// Brief is the prompt that gd gives an agent of this role. Reading it grants nothing. If the documents cannot be
// read, the error is a *Refusal.
func (l *Line) Brief(ctx context.Context, role Role, ids ...ID) (string, error) {
	r := l.read(ctx)
	var items []*flow.Item
	for _, id := range ids {
		it := r.Item(id)
		if findings := r.world.Briefable(role, it); len(findings) > 0 {
			return "", cmp.Or[error](r.err, &Refusal{findings})
		}
		items = append(items, it)
	}
	if len(items) == 0 {
		return "", errors.New("a brief needs an id")
	}
	text := brief.For(r.world, role, items...)
	return text, r.err
}
