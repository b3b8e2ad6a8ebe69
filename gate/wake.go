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

// WakeFile is the file that changes when some session in dir's repository has news. The repository need not be
// armed yet.
func WakeFile(dir string) (string, error) {
	s, err := store.Find(dir)
	if err != nil {
		return "", err
	}
	return s.WakePath(), nil
}

// attend notes the session that used gd last. Without the note, a decision only goes untold.
func (l *Line) attend(name string) {
	if name != "" && store.Recall[string](l.store, store.Attending) != name && (l.store.Has(store.Ledgers) || l.store.Ignore() == nil) {
		_ = store.Note(l.store, store.Attending, name)
	}
}

// listener is the item's session, or the one that used gd last if that has ended.
func (r *reader) listener(it *flow.Item) string {
	name := cmp.Or(it.Session(), r.world.Owner(it).Session())
	if name == "" || r.line.Session(name).note().Ended {
		return store.Recall[string](r.store, store.Attending)
	}
	return name
}

// tell leaves word of a decision for the item's listener. The decision stands whether or not anyone can be told.
func (c *change) tell(it *flow.Item, known int, ring bool) {
	if name := c.listener(it); name != "" {
		s := c.line.Session(name)
		note := s.note()
		note.learn(it.ID, known)
		_ = s.keep(note)
	}
	if ring {
		_ = c.store.Ring(c.world.Now)
	}
}

func (s *sessionNote) learn(id ID, known int) {
	if s.News == nil {
		s.News = map[ID]int{}
	}
	s.News[id] = cmp.Or(s.News[id], known)
}

// Wake gives the session the decisions that it has not heard of, each with its next step, and is empty if there are
// none. Each is given once.
func (s Session) Wake(ctx context.Context) (news string, err error) {
	if len(s.note().News) == 0 {
		return "", nil
	}
	err = s.amend(ctx, func(c *change, note *sessionNote) error {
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
		return nil
	})
	return news, err
}
