package gate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Draft asks for the skeleton of a new item. All but its kind and id are for plans, and may be empty.
type Draft = flow.Draft

// New writes the skeleton of an item, makes it current, and gives the files to fill in. It overwrites nothing. If
// the item cannot be started, the error is a *Refusal.
func (l *Line) New(ctx context.Context, d Draft) (files []string, err error) {
	if _, err := doc.ParseID(string(d.ID)); err != nil {
		return nil, err
	}
	err = l.load.Change(ctx, func(c *load.Change) error {
		seed, writes, findings := draft.Start(c.World, d)
		if c.Err != nil || len(findings) > 0 {
			return cmp.Or[error](c.Err, &Refusal{findings})
		}
		if err := refuseTaken(c, d.ID); err != nil {
			return err
		}
		write := func(name store.Name, text []byte) error {
			files = append(files, l.store.Path(name))
			return l.store.Write(name, text)
		}
		if d.Kind == KindFeature {
			return errors.Join(
				write(store.FeatureFile(d.ID, doc.KindSpec), doc.SpecSkeleton(d.ID)),
				write(store.FeatureFile(d.ID, doc.KindDecompose), doc.DecomposeSkeleton(d.ID)),
				write(store.FeatureFile(d.ID, doc.KindDesign), doc.DesignSkeleton(d.ID)))
		}
		for _, w := range writes {
			if inherited, ok := w.Data.(event.Inherited); ok {
				c.Fail(evidence.Pin(ctx, c.World, d.ID, inherited.Tree))
			}
		}
		if err := cmp.Or(write(store.PlanFile(d.ID), doc.PlanSkeleton(seed)), c.Append(writes...)); err != nil || d.From == "" {
			return err
		}
		return evidence.Unpin(ctx, c.World, c.Item(d.From))
	})
	if err != nil {
		return nil, err
	}
	return files, l.store.WriteUnsynced(store.Current, []byte(d.ID+"\n"))
}

// refuseTaken refuses an id that somebody has landed or pushed, as far as this clone has fetched.
func refuseTaken(c *load.Change, id ID) error {
	repo := git.Repo{Dir: c.Store.Root}
	branches, _ := repo.RemoteBranches(c.Ctx) // a landing asks again, so git's trouble need not bar a draft
	if where, _ := evidence.TakenOn(c.Ctx, repo, c.Item(id), branches); where != "" {
		return &Refusal{[]Finding{rule.IDDuplicate.At("", where+" has the receipt of another change called "+string(id), "take another id, such as "+string(c.World.FreeID(string(id), "b")))}}
	}
	return nil
}

type (
	// Checked is the outcome of judging an item's documents, with the route that they earn.
	Checked = view.Checked
	// A Route names the model for each role.
	Route = view.Route
)

// Check judges an item's documents and records the result. It runs none of their commands.
func (l *Line) Check(ctx context.Context, id ID) (Checked, error) {
	var checked Checked
	err := l.load.Change(ctx, func(c *load.Change) error {
		c.Drafts, c.World.From = true, l.ownCheckout(l.store.Checkout)
		it := c.Item(id)
		checked = present.Check(c.World, it)
		return c.Append(c.World.Record(it)...)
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
	err := l.load.Change(ctx, func(c *load.Change) error {
		it := c.Item(id)
		if refused = rule.Findings(draft); len(refused) > 0 || it.Kind == view.Feature || flow.Ended(it.Log) || c.Ledger(id) == nil {
			return nil
		}
		if err := c.Append(c.World.Record(it)...); err != nil { // so that the version it replaces is kept
			return err
		}
		return l.store.Write(store.PlanFile(id), doc.AsWritten(draft, file))
	})
	if err != nil || len(refused) > 0 {
		return Checked{Outcome: view.No(id, refused...), Kind: view.Plan}, err
	}
	return l.Check(ctx, id)
}
