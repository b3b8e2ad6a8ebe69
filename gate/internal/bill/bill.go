// Package bill shares out a session's own tokens. A turn runs from one prompt to the next, and its tokens go in equal
// parts to the items that it has served. A turn that no person began, and that names no item, serves those of the
// turn before. What serves none is added up apart.
package bill

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/spc"
)

// A note is what gd keeps of one session's turns.
type note struct {
	// Offset is where in the transcript the turn began. Begun is false if gd did not see that.
	Offset int64 `json:"offset,omitzero"`
	Begun  bool  `json:"begun,omitzero"`
	// Served are the items of this turn, and Before those that it serves if it has none.
	Served []doc.ID `json:"served,omitempty"`
	Before []doc.ID `json:"before,omitempty"`
	// Helpers is what the session's own subagents have used in this turn, by each one's id.
	Helpers map[string][]event.Used `json:"helpers,omitempty"`
	// Apart is what earlier turns used for no item, and Open what this one has.
	Apart []event.Used `json:"apart,omitempty"`
	Open  []event.Used `json:"open,omitempty"`
}

// A Session is one conversation in the host.
type Session struct {
	Load *load.Loader
	Name string
}

func (s Session) note() note { return store.ReadNote[note](s.Load.Store, store.TurnsFile(s.Name)) }

func (s Session) amend(ctx context.Context, do func(*load.Change, *note) error) error {
	return s.Load.Change(ctx, func(c *load.Change) error {
		n := s.note()
		if err := do(c, &n); err != nil {
			return err
		}
		return store.WriteNote(c.Store, store.TurnsFile(s.Name), n)
	})
}

// Offset is where in the transcript the turn began, if gd saw that.
func (s Session) Offset() (int64, bool) {
	n := s.note()
	return n.Offset, n.Begun
}

// Serve notes that the turn works on some items. They need not exist yet.
func (s Session) Serve(ctx context.Context, ids ...doc.ID) error {
	if served := s.note().Served; s.Name == "" || len(lists.AppendNew(served, ids...)) == len(served) {
		return nil
	}
	return s.amend(ctx, func(_ *load.Change, n *note) error { n.Served = lists.AppendNew(n.Served, ids...); return nil })
}

// Help notes all that one of the session's own subagents has used.
func (s Session) Help(ctx context.Context, agent string, usage []event.Used) error {
	return s.amend(ctx, func(_ *load.Change, n *note) error {
		if n.Helpers == nil {
			n.Helpers = map[string][]event.Used{}
		}
		n.Helpers[agent] = usage
		return nil
	})
}

// Count shares out all that the turn, which began at an offset, has used so far. Counting it again replaces that.
func (s Session) Count(ctx context.Context, offset int64, usage []event.Used) error {
	return s.amend(ctx, func(c *load.Change, n *note) error {
		n.Offset, n.Begun = offset, true
		for _, agent := range slices.Sorted(maps.Keys(n.Helpers)) {
			usage = measure.Merged(usage, n.Helpers[agent]...)
		}
		items := served(c, *n)
		if n.Open = nil; len(items) == 0 {
			n.Open = usage
		}
		turn := event.SpawnID(fmt.Sprintf("turn-%s-%d", store.Sum([]byte(s.Name))[:8], offset))
		for i, it := range items {
			shares := lists.Map(usage, func(u event.Used) event.Used {
				u.Spawn, u.Role = turn, event.Author
				u.Tokens, u.Long, u.First = share(u.Tokens, i, len(items)), share(u.Long, i, len(items)), share(u.First, i, len(items))
				return u
			})
			if err := c.Append(flow.Used(it, shares...)...); err != nil {
				return err
			}
		}
		return nil
	})
}

// served gives the items of a turn that are there, and have a ledger that can be written.
func served(c *load.Change, n note) []*flow.Item {
	writable := func(ids []doc.ID) []*flow.Item {
		return lists.Filter(lists.Map(ids, c.Item), func(it *flow.Item) bool {
			return it.Kind != "" && it.Damage == nil && (len(it.Log) > 0 || !c.LandedElsewhere(it.ID))
		})
	}
	if items := writable(n.Served); len(items) > 0 {
		return items
	}
	return writable(n.Before)
}

// share is the part of some tokens that goes to one of n items. The parts add up to the whole.
func share(t spc.Tokens, i, n int) spc.Tokens {
	part := func(whole int64) int64 { return whole*int64(i+1)/int64(n) - whole*int64(i)/int64(n) }
	hour := part(t.CacheWriteHour)
	return spc.Tokens{Input: part(t.Input), Output: part(t.Output), CacheRead: part(t.CacheRead), CacheWrite: part(t.CacheWrite-t.CacheWriteHour) + hour, CacheWriteHour: hour}
}

// Begin starts a turn at an offset of the transcript. The one before must have been counted.
func (s Session) Begin(ctx context.Context, offset int64, byPerson bool) error {
	return s.amend(ctx, func(c *load.Change, n *note) error {
		if n.Begun && n.Offset == offset { // two prompts in a row
			return nil
		}
		before := lists.Map(served(c, *n), func(it *flow.Item) doc.ID { return it.ID })
		if byPerson {
			before = nil
		}
		*n = note{Offset: offset, Begun: true, Before: before, Apart: measure.Merged(n.Apart, n.Open...)}
		return nil
	})
}

// Apart lists what sessions have used for no item.
func Apart(s store.Store) []spc.Run {
	var runs []spc.Run
	entries, _ := os.ReadDir(s.Path(store.Turns))
	for _, entry := range entries {
		n := store.ReadNote[note](s, store.Turns.In(entry.Name()))
		runs = append(runs, lists.Map(measure.Merged(n.Apart, n.Open...), measure.RunOf)...)
	}
	return runs
}
