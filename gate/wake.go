package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/loop"
	"github.com/gated-downshift/gd/gate/internal/present"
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

// noteLastSession notes the session that used gd last. Without the note, a decision only goes untold.
func (l *Line) noteLastSession(name string) {
	if name != "" && store.ReadNote[string](l.store, store.LastSession) != name && (l.store.Has(store.Ledgers) || l.store.Ignore() == nil) {
		_ = store.WriteNote(l.store, store.LastSession, name)
	}
}

// listener is the item's session, or the one that used gd last if that has ended.
func (l *Line) listener(r *load.Reader, it *flow.Item) string {
	name := cmp.Or(it.Session(), r.World.Owner(it).Session())
	if name == "" || l.Session(name).note().Ended {
		return store.ReadNote[string](r.Store, store.LastSession)
	}
	return name
}

func (g laneGate) HasSession(r *load.Reader, it *flow.Item) bool {
	name := cmp.Or(it.Session(), r.World.Owner(it).Session())
	return name != "" && !g.Session(name).note().Ended
}

func (g laneGate) Tell(ctx context.Context, id ID, known int) {
	g.tryChange(ctx, func(c *load.Change) error { g.tell(c, c.Item(id), known, true); return nil })
}

// tell leaves word of a decision for the item's listener. The decision stands whether or not anyone can be told.
func (l *Line) tell(c *load.Change, it *flow.Item, known int, ring bool) {
	if name := l.listener(c.Reader, it); name != "" {
		s := l.Session(name)
		note := s.note()
		note.learn(it.ID, known)
		_ = s.keep(note)
	}
	if ring {
		_ = c.Store.WakeSessions(c.World.Now)
	}
}

func (s *sessionNote) learn(id ID, known int) {
	if s.News == nil {
		s.News = map[ID]int{}
	}
	s.News[id] = cmp.Or(s.News[id], known)
}

// Wake gives the session the decisions that it has not heard of, each with its next step, and is empty if there are
// none. Each is given once. While a runner takes an item's steps, it is told only of those that need its judgment.
func (s Session) Wake(ctx context.Context) (news string, err error) {
	if len(s.note().News) == 0 {
		return "", nil
	}
	err = s.amend(ctx, func(c *load.Change, note *sessionNote) error {
		var b strings.Builder
		for _, id := range slices.Sorted(maps.Keys(note.News)) {
			steps := s.line.stepsFor(c.Reader, id)
			if loop.Covers(c.Reader, c.Item(id)) && !slices.ContainsFunc(steps, func(step Step) bool { return step.Action != ActionWait && step.Action != ActionDecide }) {
				continue
			}
			for _, entry := range present.Entries(id, c.Item(id).Log.After(note.News[id])) {
				fmt.Fprintf(&b, "%s: %s\n", id, entry.Text)
			}
			b.WriteString(stepsInWords("", steps))
		}
		news, note.News = b.String(), nil
		return nil
	})
	return news, err
}
