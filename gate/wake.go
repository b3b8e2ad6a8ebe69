package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A session is gd's note on one session of the host.
type session struct {
	// News maps each item that a person has decided on to the last event that the session knew of.
	News  map[ID]int `json:"news,omitempty"`
	Ended bool       `json:"ended,omitzero"`
}

// tell leaves word of a decision for the item's session, or for the one that used gd last if that has ended. The
// decision stands whether or not anyone can be told.
func (c *change) tell(it *flow.Item, known int, ring bool) {
	name := cmp.Or(it.Session(), c.world.Owner(it).Session())
	if name == "" || store.Recall[session](c.store, store.SessionFile(name)).Ended {
		name = store.Recall[string](c.store, store.Attending)
	}
	if name != "" {
		note := store.Recall[session](c.store, store.SessionFile(name))
		if note.News == nil {
			note.News = map[ID]int{}
		}
		note.News[it.ID] = cmp.Or(note.News[it.ID], known)
		_ = store.Note(c.store, store.SessionFile(name), note)
	}
	if ring {
		_ = c.store.Ring(c.world.Now)
	}
}

// Wake gives a session the decisions that it has not heard of, each with its next step, and is empty if there are
// none. Each is given once.
func (l *Line) Wake(ctx context.Context, name string) (news string, err error) {
	file := store.SessionFile(name)
	if len(store.Recall[session](l.store, file).News) == 0 {
		return "", nil
	}
	err = l.change(ctx, func(c *change) error {
		note := store.Recall[session](l.store, file)
		var b strings.Builder
		for _, id := range slices.Sorted(maps.Keys(note.News)) {
			for _, entry := range flow.Entries(id, c.Item(id).Log.After(note.News[id])) {
				fmt.Fprintf(&b, "%s: %s\n", id, entry.Text)
			}
			for _, step := range c.world.Next(id) {
				fmt.Fprintf(&b, "next for %s: %s\n", step.ID, step.Text)
			}
		}
		news, note.News = b.String(), nil
		return store.Note(l.store, file, note)
	})
	return news, err
}
