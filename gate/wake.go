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

// mostSentBack is how often an agent may mend a malformed verdict.
const mostSentBack = 3

// A session is gd's note on one session of the host.
type session struct {
	// News maps each item that a person has decided on to the last event that the session knew of.
	News  map[ID]int `json:"news,omitempty"`
	Ended bool       `json:"ended,omitzero"`
	// Shown is the card that gd showed there last, and Typed a go on one that is not confirmed yet.
	Shown *shown   `json:"shown,omitempty"`
	Typed *typedGo `json:"typed,omitempty"`
	// SentBack counts the malformed verdicts of each spawn.
	SentBack map[string]int `json:"sent_back,omitempty"`
}

func (l *Line) session(name string) session {
	return store.Recall[session](l.store, store.SessionFile(name))
}

// amend changes the note on a session under the lock.
func (l *Line) amend(ctx context.Context, name string, do func(*change, *session) error) error {
	return l.change(ctx, func(c *change) error {
		note := l.session(name)
		if err := cmp.Or(do(c, &note), c.err); err != nil {
			return err
		}
		return store.Note(l.store, store.SessionFile(name), note)
	})
}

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
	if name == "" || r.line.session(name).Ended {
		return store.Recall[string](r.store, store.Attending)
	}
	return name
}

// tell leaves word of a decision for the item's listener. The decision stands whether or not anyone can be told.
func (c *change) tell(it *flow.Item, known int, ring bool) {
	if name := c.listener(it); name != "" {
		note := c.line.session(name)
		note.learn(it.ID, known)
		_ = store.Note(c.store, store.SessionFile(name), note)
	}
	if ring {
		_ = c.store.Ring(c.world.Now)
	}
}

func (s *session) learn(id ID, known int) {
	if s.News == nil {
		s.News = map[ID]int{}
	}
	s.News[id] = cmp.Or(s.News[id], known)
}

// Wake gives a session the decisions that it has not heard of, each with its next step, and is empty if there are
// none. Each is given once.
func (l *Line) Wake(ctx context.Context, name string) (news string, err error) {
	if len(l.session(name).News) == 0 {
		return "", nil
	}
	err = l.amend(ctx, name, func(c *change, note *session) error {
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

// Join notes that a session has started or resumed, and lists the unfinished items that have a ledger.
func (l *Line) Join(ctx context.Context, name string) ([]Item, error) {
	if l.session(name).Ended {
		if err := l.amend(ctx, name, func(_ *change, note *session) error { *note = session{}; return nil }); err != nil {
			return nil, err
		}
	}
	r := l.read(ctx)
	items := each(r.Open(), func(id ID) Item { return r.world.Row(r.Item(id)) })
	return slices.DeleteFunc(items, func(it Item) bool { return it.State.Finished() }), r.err
}

// Leave notes that a session has ended, and ends its agents too unless they live on.
func (l *Line) Leave(ctx context.Context, name string, agentsLiveOn bool) error {
	open, err := l.store.Open()
	open = slices.DeleteFunc(open, func(id ID) bool { return !l.store.Mentions(id, name) })
	if err != nil || name == "" || len(open) == 0 {
		return err
	}
	return l.amend(ctx, name, func(c *change, note *session) error {
		if *note = (session{Ended: true}); agentsLiveOn {
			return nil
		}
		return c.append(slices.Concat(each(open, func(id ID) []flow.Write { return flow.Abandon(c.Item(id), name) })...)...)
	})
}

// MayMend counts one malformed verdict of an agent, and reports whether it gets another try.
func (l *Line) MayMend(ctx context.Context, name, spawn string) (again bool, err error) {
	err = l.amend(ctx, name, func(_ *change, note *session) error {
		if note.SentBack == nil {
			note.SentBack = map[string]int{}
		}
		note.SentBack[spawn]++
		again = note.SentBack[spawn] <= mostSentBack
		return nil
	})
	return again && err == nil, err
}
