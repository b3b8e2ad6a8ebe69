package gate

import (
	"context"
	"errors"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// Settle brings the ledger up to date with the repository. It finishes steps that a crash interrupted, and notices
// verified work that was committed by hand, landed work that was reverted, and other clones' incidents.
// The notes say what it did.
func (l *Line) Settle(ctx context.Context) (notes []string, err error) {
	r := l.load.Read(ctx)
	for _, id := range r.Open() {
		more, err := l.settle(r, r.Item(id))
		if notes = append(notes, more...); err != nil {
			return notes, err
		}
	}
	if evidence.HasMutant(l.Root()) { // of a job whose ledger is gone too
		if err := l.ifIdle(ctx, flow.Main, func(j *jobRun) error { notes = append(notes, j.notes...); return nil }); err != nil {
			return notes, err
		}
	}
	more, err := l.hear(r)
	return append(notes, more...), errors.Join(r.Err, err)
}

func (l *Line) settle(r *load.Reader, it *flow.Item) (notes []string, err error) {
	if it.Damage != nil {
		return nil, nil // the item itself shows its damage, and the other items are still settled
	}
	if s := event.Last(it.Log, func(s event.Spawned) bool { return s.Unattended != nil }); s != nil && it.Awaits(s.Data.Spawn) && r.World.Taken(it) == nil {
		defer l.store.Sweep()
		return nil, l.load.Change(r.Ctx, func(c *load.Change) error {
			if !c.Item(it.ID).Awaits(s.Data.Spawn) { // it has ended well just now
				return nil
			}
			return c.Append(flow.Write{ID: it.ID, Data: event.Stopped{Spawn: s.Data.Spawn, Ending: event.Interrupted, Why: "the gd that started it was killed"}})
		})
	}
	if dir := r.World.Dir(it); l.store.IsAstray(dir) {
		return []string{"the repository has been moved or copied, so " + dir + " is tied to it again; run `gd branch " + string(r.World.Owner(it).ID) + "` if what its setup installed no longer works"}, l.store.Reconnect(dir)
	}
	if flow.Pending(it.Log) == nil {
		if landed, err := evidence.ByHand(r.Ctx, r.World, it); err != nil || landed == nil {
			return nil, err
		}
	}
	err = l.ifIdle(r.Ctx, r.World.Dir(it), func(j *jobRun) error {
		it := j.Item(it.ID)
		landed, err := evidence.ByHand(r.Ctx, j.World, it)
		if notes = j.notes; err != nil || landed == nil {
			return err
		}
		more, err := j.Arrived(r.Ctx, it, *landed)
		notes = append(append(notes, string(it.ID)+" is in commit "+landed.Commit.Short()+" already, so it has landed"), more...)
		return err
	})
	return notes, err
}

// ifIdle is inCheckout, but does nothing in a checkout that is locked. That has a live job, which needs no help.
func (l *Line) ifIdle(ctx context.Context, dir string, do func(*jobRun) error) error {
	patience, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	err := l.inCheckoutWithin(ctx, patience, Job{}, dir, do)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil
	}
	return err
}

// hear takes in the reverts and the other clones' incidents that have come since it last looked.
func (l *Line) hear(r *load.Reader) (notes []string, err error) {
	repo, from := git.Repo{Dir: l.store.Root}, store.ReadNote[git.OID](l.store, store.Cursor)
	head, err := repo.Head(r.Ctx)
	if err != nil || head == from || head == "" {
		return nil, err
	}
	if known, _ := repo.Resolve(r.Ctx, string(from)); known == "" {
		from = ""
	}
	news, notes := r.NewsSince(from)
	if r.Err != nil {
		return notes, nil //nolint:nilerr // Settle reports it
	}
	err = l.load.Change(r.Ctx, func(c *load.Change) error {
		for _, n := range news {
			more, err := c.Hear(n)
			if notes = append(notes, more...); err != nil {
				return err
			}
		}
		return store.WriteNote(l.store, store.Cursor, head)
	})
	return notes, err
}
