package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// A Session is one conversation in the host: what it is told, what it shows its person, and what they type there.
type Session struct {
	line *Line
	name string
}

// Session gives the session that the host calls name. It reads nothing.
func (l *Line) Session(name string) Session { return Session{l, name} }

// A sessionNote is what gd keeps of a session between its hooks.
type sessionNote struct {
	// News maps each item that a person has decided on to the last event that the session knew of.
	News  map[ID]int `json:"news,omitempty"`
	Ended bool       `json:"ended,omitzero"`
	// Shown is the card that gd showed there last, and Typed a go on one that is not confirmed yet.
	Shown *shown   `json:"shown,omitempty"`
	Typed *typedGo `json:"typed,omitempty"`
	// SentBack counts the malformed reports of each spawn.
	SentBack map[string]int `json:"sent_back,omitempty"`
}

func (s Session) note() sessionNote {
	return store.ReadNote[sessionNote](s.line.store, store.SessionFile(s.name))
}

// keep replaces the note. The caller holds the lock.
func (s Session) keep(note sessionNote) error {
	return store.WriteNote(s.line.store, store.SessionFile(s.name), note)
}

// amend changes the note under the lock.
func (s Session) amend(ctx context.Context, do func(*load.Change, *sessionNote) error) error {
	return s.line.load.Change(ctx, func(c *load.Change) error {
		note := s.note()
		if err := cmp.Or(do(c, &note), c.Err); err != nil {
			return err
		}
		return s.keep(note)
	})
}

// Start notes that the session has started or resumed, and lists the unfinished items that have a ledger.
func (s Session) Start(ctx context.Context) ([]Item, error) {
	if s.note().Ended {
		if err := s.amend(ctx, func(_ *load.Change, note *sessionNote) error { *note = sessionNote{}; return nil }); err != nil {
			return nil, err
		}
	}
	r := s.line.load.Read(ctx)
	items := lists.Map(r.Open(), func(id ID) Item { return present.Row(r.World, r.Item(id)) })
	return slices.DeleteFunc(items, func(it Item) bool { return it.State.Finished() }), r.Err
}

// End notes that the session has ended, and its agents with it.
func (s Session) End(ctx context.Context) error {
	return s.leave(ctx, func(it *flow.Item) []flow.Write { return flow.Abandon(it, s.name) })
}

// Clear notes that the session has given way to a fresh one, under which its agents live on.
func (s Session) Clear(ctx context.Context) error {
	return s.leave(ctx, func(*flow.Item) []flow.Write { return nil })
}

func (s Session) leave(ctx context.Context, last func(*flow.Item) []flow.Write) error {
	open, err := s.line.store.Open()
	open = slices.DeleteFunc(open, func(id ID) bool { return !s.line.store.Mentions(id, s.name) })
	if err != nil || s.name == "" || len(open) == 0 {
		return err
	}
	return s.amend(ctx, func(c *load.Change, note *sessionNote) error {
		*note = sessionNote{Ended: true}
		return c.Append(slices.Concat(lists.Map(open, func(id ID) []flow.Write { return last(c.Item(id)) })...)...)
	})
}
