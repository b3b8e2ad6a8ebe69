package gate

import (
	"cmp"
	"context"
	"errors"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/store"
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
