package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// shown is a go card or a question that a session has put before its person.
type shown struct {
	Kind     CardKind  `json:"kind"`
	Subjects []Subject `json:"subjects"`
	// Cut marks one that was too long to show, and so takes no typed go.
	Cut bool `json:"cut,omitzero"`
	// Buried says that the talk has moved on since, and the person may not have it in mind.
	Buried bool `json:"buried,omitzero"`
	// Question is the one that a question card has asked.
	Question *Question `json:"question,omitempty"`
}

func (s shown) String() string {
	return fmt.Sprintf("the %s card of %s", s.Kind, strings.Join(lists.Map(s.Subjects, func(s Subject) string { return string(s.ID) }), ", "))
}

// A Prompt is text that a session was sent, by a person or not.
type Prompt struct {
	Text string `json:"text"`
	// Offset is the place in the session's transcript after which it will appear.
	Offset int64 `json:"offset"`
}

type typedGo struct {
	Prompt Prompt `json:"prompt"`
	Card   shown  `json:"card"`
	// Answer is set if the prompt answers the card's question, and is no go.
	Answer string `json:"answer,omitempty"`
}

// Show gives what the session should put before its person as it falls idle: a go or a question that waits for them, once, and
// one line about it after each later exchange. The card must fit in limit UTF-16 units to take a typed go.
func (s Session) Show(ctx context.Context, limit int) (string, error) {
	r := s.line.load.Read(ctx)
	now, items := s.awaited(r)
	if r.Err != nil || len(items) == 0 {
		return "", r.Err
	}
	var text string
	switch last := s.note().Shown; {
	case last == nil || last.Kind != now.Kind || !slices.Equal(last.Subjects, now.Subjects):
		card, findings := present.Card(r.World, now.Kind, items...)
		if r.Err != nil || len(findings) > 0 {
			return "", r.Err
		}
		text = card.String() + "\nType go to approve this, or say what should change. `gd tui` shows more."
		if now.Kind == CardQuestion {
			now.Question = &card.Questions[0]
			text = card.String() + view.Table(present.QuestionRows(*now.Question)) + "\nYour next message answers this, unless it is a question itself."
		}
		if now.Cut = len(utf16.Encode([]rune(text))) > limit; now.Cut {
			steps := r.World.Locate(items[0]).Steps
			text = fmt.Sprintf("gd: %s is too long to show here. Decide it in `gd tui`, or with `%s` in your own terminal.", now, steps[len(steps)-1].Command)
		}
	case last.Buried && !last.Cut && last.Question != nil:
		return fmt.Sprintf("gd: %s, above, still waits. To answer it, start a message with \"answer:\".", now), nil
	case last.Buried && !last.Cut:
		text = fmt.Sprintf("gd: %s, above, still waits. Typing go approves it.", now)
	default:
		return "", nil
	}
	return text, s.amend(ctx, func(_ *load.Change, note *sessionNote) error { note.Shown = &now; return nil })
}

// awaited finds the first go or question that a session's items wait for. Spend gos come together.
func (s Session) awaited(r *load.Reader) (card shown, items []*flow.Item) {
	for _, id := range r.Open() {
		it := r.Item(id)
		if s.line.listener(r, it) != s.name {
			continue
		}
		row := present.Row(r.World, it)
		if (flow.IsGo(row.WaitingFor) || row.WaitingFor == CardQuestion) && (card.Kind == "" || card.Kind == CardSpend && row.WaitingFor == CardSpend) {
			card.Kind, items = row.WaitingFor, append(items, it)
			card.Subjects = append(card.Subjects, Subject{ID: id, Digest: row.Cards[card.Kind]})
		}
	}
	return card, items
}

// Prompted takes note of a prompt. A go or an answer on the card that the session last showed is kept until Confirm learns who
// sent it, and then the text is for the session's model.
func (s Session) Prompted(ctx context.Context, prompt Prompt) (text string, err error) {
	id, decides := guard.ParseGo(prompt.Text)
	before, answer := s.note(), ""
	if before.Shown != nil && before.Shown.Question != nil {
		answer = guard.ParseAnswer(prompt.Text, before.Shown.Question.Options, !before.Shown.Buried)
		id, decides = "", answer != ""
	}
	if !before.heeds(decides) {
		return "", nil
	}
	var served []ID
	defer func() { s.line.serve(ctx, s.name, served...) }()
	err = s.amend(ctx, func(c *load.Change, note *sessionNote) error {
		if decides { // whose line in the transcript would else confirm an earlier go, on an earlier card
			note.Typed = nil
		}
		if note.Shown == nil || note.Shown.Cut {
			return nil
		}
		card := *note.Shown
		card.Subjects = slices.DeleteFunc(slices.Clone(card.Subjects), func(subject Subject) bool {
			// What was decided elsewhere, or has gone on since, leaves "go" an everyday word again.
			return id != "" && subject.ID != id || present.Row(c.World, c.Item(subject.ID)).WaitingFor != card.Kind
		})
		if note.Shown.Buried = true; !decides || len(card.Subjects) == 0 {
			return nil
		}
		note.Typed, served = &typedGo{prompt, card, answer}, lists.Map(card.Subjects, func(s Subject) ID { return s.ID })
		text = fmt.Sprintf("gd takes this as %s on %s once the transcript shows that a person typed it. Run `gd next` to see whether it counted, and what follows.",
			map[Verb]string{VerbGo: "a go", VerbAnswer: "the answer"}[note.Typed.decision().Verb], card)
		return nil
	})
	return text, err
}

// heeds reports whether a prompt can change the note.
func (s *sessionNote) heeds(decides bool) bool {
	showing := s.Shown != nil && !s.Shown.Cut
	if decides {
		return showing || s.Typed != nil
	}
	return showing && !s.Shown.Buried
}

// Unconfirmed gives the go that the session was sent, if one waits for Confirm or Dismiss.
func (s Session) Unconfirmed() (Prompt, bool) {
	if typed := s.note().Typed; typed != nil {
		return typed.Prompt, true
	}
	return Prompt{}, false
}

// Dismiss drops a go that Unconfirmed gave, because it is not the last thing that a person typed.
func (s Session) Dismiss(ctx context.Context, prompt Prompt) error {
	return s.amend(ctx, func(_ *load.Change, note *sessionNote) error { note.take(prompt); return nil })
}

// Confirm says that a go which Unconfirmed gave is the last thing that a person typed. It counts if its card is
// still as shown. The text says what came of it.
func (s Session) Confirm(ctx context.Context, prompt Prompt) (text string, err error) {
	return s.confirm(ctx, prompt, false)
}

// ConfirmAndWake is Confirm for a session that is falling idle, and so has to be woken by a go that counts.
func (s Session) ConfirmAndWake(ctx context.Context, prompt Prompt) (text string, err error) {
	return s.confirm(ctx, prompt, true)
}

// take removes a pending go and gives it. It is nil if a parallel call has settled the go.
func (s *sessionNote) take(prompt Prompt) (typed *typedGo) {
	if s.Typed != nil && s.Typed.Prompt == prompt {
		typed, s.Typed = s.Typed, nil
	}
	return typed
}

func (t typedGo) decision() Decision {
	d := Decision{Card: t.Card.Kind, Subjects: t.Card.Subjects, Verb: VerbGo, Channel: view.Typed}
	if t.Answer != "" && t.Card.Question != nil {
		d.Verb, d.Answers = VerbAnswer, map[string]string{t.Card.Question.ID: t.Answer}
	}
	return d
}

func (s Session) confirm(ctx context.Context, prompt Prompt, idle bool) (text string, err error) {
	ring := false
	err = s.amend(ctx, func(c *load.Change, note *sessionNote) error {
		typed := note.take(prompt)
		if typed == nil {
			return nil
		}
		card, d := typed.Card, typed.decision()
		var writes []flow.Write
		for _, subject := range d.Subjects {
			more, findings := c.World.Decide(d, subject)
			if writes = append(writes, more...); len(findings) > 0 {
				text = fmt.Sprintf("gd: the typed %s on %s did not count. %s", d.Verb, card, findings[0])
				return nil
			}
		}
		if ring = idle; idle {
			for _, subject := range d.Subjects {
				note.learn(subject.ID, len(c.Item(subject.ID).Log))
			}
		}
		text, note.Shown = fmt.Sprintf("gd: the typed %s on %s is recorded.", d.Verb, card), nil
		return c.Append(writes...)
	})
	if err != nil {
		return "", err
	}
	if ring {
		_ = s.line.store.WakeSessions(s.line.load.Now()) // the go stands whether or not the session hears of it
	}
	return text, nil
}
