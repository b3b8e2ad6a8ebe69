package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/bill"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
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
	// Asked is what the person had typed when the session last wrote a plan.
	Asked []string `json:"asked,omitempty"`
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

// NoteAsked keeps what the person has typed, for a reviewer that the session does not start itself. Without the note,
// that has only the author's words.
func (s Session) NoteAsked(ctx context.Context, typed []string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if !slices.Equal(typed, s.note().Asked) {
		_ = s.amend(ctx, func(_ *load.Change, note *sessionNote) error { note.Asked = typed; return nil })
	}
}

// Use tells a new session when to take work down the line, unless the person has to ask for that.
func (s Session) Use(ctx context.Context) string {
	if s.line.load.Read(ctx).World.Settings.Use == doc.WhenAsked {
		return "This repository uses gd only when the person asks for it."
	}
	return "This repository uses gd. Take any change of behaviour down its line, whether or not the person mentions gd: load the " +
		"plan-author skill in the same reply as your first search, and do not edit the code yourself. Only a small, fully specified edit, such as a typo or a rename, skips it."
}

// Next gives the steps that follow an agent's report, as text, so that the session need not ask for them.
func (s Session) Next(ctx context.Context, spawn string) (string, error) {
	r := s.line.load.Read(ctx)
	ids := lists.Map(r.SpawnedFor(event.SpawnID(spawn)), func(it *flow.Item) ID { return it.ID })
	if len(ids) == 0 {
		return "", r.Err
	}
	s.line.serve(ctx, s.name, ids...)
	return stepsInWords("gd: ", s.line.stepsFor(r, ids...)), r.Err
}

// stepsInWords gives each step after its findings, with a prefix to each line.
func stepsInWords(prefix string, steps []Step) string {
	var b strings.Builder
	for _, step := range steps {
		for _, f := range step.Findings {
			fmt.Fprintf(&b, "%s%s: %s\n", prefix, step.ID, f)
		}
		fmt.Fprintf(&b, "%snext for %s: %s\n", prefix, step.ID, step.Text)
	}
	return b.String()
}

func (s Session) bill() bill.Session { return bill.Session{Load: s.line.load, Name: s.name} }

// serve notes that a session's turn works on some items. Without the note, its tokens are only shown apart.
func (l *Line) serve(ctx context.Context, session string, ids ...ID) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = l.Session(session).bill().Serve(ctx, ids...)
}

// TurnStart is where in its transcript the session's turn began, if BeginTurn has said.
func (s Session) TurnStart() (offset int64, known bool) { return s.bill().Offset() }

// BeginTurn notes that a prompt has started a turn, at an offset of the transcript.
func (s Session) BeginTurn(ctx context.Context, offset int64, byPerson bool) error {
	return s.bill().Begin(ctx, offset, byPerson)
}

// CountTurn bills all that the turn which began at an offset has used so far to the items that it has served.
func (s Session) CountTurn(ctx context.Context, offset int64, usage []Usage) error {
	return s.bill().Count(ctx, offset, used("", usage))
}

// CountHelper adds all that one of the session's own subagents has used to its turn.
func (s Session) CountHelper(ctx context.Context, agent string, usage []Usage) error {
	return s.bill().Help(ctx, agent, used("", usage))
}
