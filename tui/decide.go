package tui

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/view"
)

const (
	staleCard  = "This changed while the card was open, so it can no longer be answered. g shows it as it is now."
	unreadCard = "Scroll to the end first: your answer covers all of it."
	readOnly   = "The dashboard is read-only."
)

// defaultVerbs are the verbs that y confirms when nothing was picked. None of them discards or overrules anything.
// Every other verb must first be picked with its own key.
var defaultVerbs = []gate.Verb{gate.VerbGo, gate.VerbAnswer, gate.VerbLeaveOut, gate.VerbExcuse, gate.VerbClose, gate.VerbDispute}

// choiceToConfirm is the choice that y confirms.
func (c *card) choiceToConfirm() (gate.Choice, bool) {
	if c.picked != nil {
		return *c.picked, true
	}
	for _, choice := range c.Choices {
		if slices.Contains(defaultVerbs, choice.Verb) || c.Kind == gate.CardFile && choice.Verb == gate.VerbInclude {
			return choice, true
		}
	}
	return gate.Choice{}, false
}

// whyNotChoose is the reason why a verb cannot be chosen on the open card now, or empty.
func (m *model) whyNotChoose(verb gate.Verb) string {
	c := m.card
	_, offered := c.Offers(verb)
	switch {
	case !offered:
		return "This card has no such choice. Its keys are listed at the bottom."
	case m.ReadOnly:
		return readOnly
	case c.sending:
		return "Your answer is being recorded."
	case c.stale:
		return staleCard
	case verb == gate.VerbReject:
		return "" // sending back approves nothing, so the card need not be read first
	case c.Side() != view.Front:
		return "You cannot decide while the diff or plan is shown. Esc returns to the card."
	case !c.Read():
		return unreadCard
	case verb == gate.VerbAnswer && len(c.Answers) == 0:
		return "Answer first: a digit picks an option, and t lets you type an answer."
	case (verb == gate.VerbLeaveOut || verb == gate.VerbInclude) && len(c.Paths) > 0 && len(c.Ticked()) == 0:
		return "No file is ticked. Space ticks the one under the cursor."
	}
	return ""
}

func (m *model) confirm() tea.Cmd {
	choice, _ := m.card.choiceToConfirm()
	if m.card.picked == nil && choice.NeedsNote {
		m.pick(choice)
		return nil
	}
	return m.decide(choice, "")
}

// pick selects a choice and does not send it. The person then presses y, or types a note and presses Enter.
func (m *model) pick(choice gate.Choice) {
	c := m.card
	if !choice.NeedsNote && choice.Verb != gate.VerbReject {
		c.picked = &choice
		return
	}
	c.picked = nil
	m.prompt = &prompt{label: notePrompt(choice), field: &c.note, decides: true, abandon: func() {}, send: func() tea.Cmd {
		note, why := strings.TrimSpace(c.note.String()), m.whyNotChoose(choice.Verb)
		if why == "" && note == "" && choice.NeedsNote {
			why = "This needs a note. Say why in a few words."
		}
		if why != "" {
			m.notify(gate.ToneWarning, why)
			return nil
		}
		m.prompt = nil
		return m.decide(choice, note)
	}}
}

// notePrompt is the label of the field for a choice's note.
func notePrompt(choice gate.Choice) string {
	_, first := utf8.DecodeRuneInString(choice.Label)
	label := strings.ToUpper(choice.Label[:first]) + choice.Label[first:]
	if !choice.NeedsNote {
		label += ", with a note if you like"
	}
	return label + ":"
}

func (m *model) decide(choice gate.Choice, note string) tea.Cmd {
	c := m.card
	d := gate.Decision{Card: c.Kind, Subjects: c.Subjects, Verb: choice.Verb, Channel: gate.ChannelDashboard, Note: note}
	if choice.Verb == gate.VerbAnswer {
		d.Answers = maps.Clone(c.Answers)
	}
	if ticked := c.Ticked(); len(ticked) < len(c.Paths) {
		d.Paths = ticked
	}
	c.sending, c.picked = true, nil
	return m.do(func(ctx context.Context) applyResult {
		outcomes, err := m.line.Decide(ctx, d)
		return func() tea.Cmd {
			c.sending, c.stale = false, slices.ContainsFunc(outcomes, isStale)
			m.reread(change{ids: c.ids()})
			// A card that was refused stays open, with its note and answers.
			cmd := m.report(string(choice.Verb), outcomes, err)
			if m.card == c && refusal(outcomes, err) == "" {
				m.card, m.prompt = nil, nil
				cmd = tea.Batch(cmd, m.nextInQueue())
			}
			if len(d.Answers) > 0 && len(d.Answers) == len(c.Questions) && refusal(outcomes, err) == "" {
				m.suggestSpendCard(c.Subjects[0].ID)
			}
			return cmd
		}
	})
}

// suggestSpendCard says what follows a plan's last answer, because no card opens by itself.
func (m *model) suggestSpendCard(id gate.ID) {
	how := "g opens its spend card."
	if m.pane().Selected() != id {
		how = "Select it, and " + how
	}
	m.notify(gate.ToneGood, string(id)+": answered. "+how)
}

func isStale(o gate.Outcome) bool {
	return slices.ContainsFunc(o.Failures, func(f gate.Finding) bool { return f.Rule == "CARD_STALE" })
}

// cardFooter is the bottom of the open card: why it cannot be answered yet, the field that is being typed in, and the keys.
func (m *model) cardFooter() view.CardFooter {
	c := m.card
	t := view.CardFooter{Color: theme.Warning, Hints: m.hints(m.scope())}
	if m.prompt != nil {
		t.Color, t.Message, t.Field = theme.Accent, m.prompt.label, m.prompt.field
	}
	switch {
	case c.stale:
		t.Color, t.Message = theme.Bad, staleCard
	case c.sending:
		t.Color, t.Message = theme.Accent, "Recording…"
	case m.prompt != nil:
	case c.picked != nil:
		t.Message = "Press y to " + c.picked.Label + "."
	case c.Side() == view.Front && !c.Read():
		t.Message = unreadCard
	}
	return t
}
