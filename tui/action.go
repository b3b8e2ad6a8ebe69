package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// An action is what a key does. Key handling, the footer, the help and docs/keys.md are all made from the actions.
type action struct {
	keys  []string
	shown string // the keys as they are written, where that is not simply their list
	doc   string
	in    scope
	// label offers the action in the footer, or at the bottom of a card. An empty one does not.
	label func(*model) string
	// disabled says why the action cannot run now. It is empty when it can.
	disabled    func(*model) string
	writes      bool // a read-only dashboard refuses it
	safeInBurst bool // it changes only what is shown, so it may run among keys that arrive together
	run         func(m *model, key string) tea.Cmd
}

// A group is the actions under one heading.
type group struct {
	name    string
	actions []action
}

func actions() []action {
	var all []action
	for _, g := range groups() {
		all = append(all, g.actions...)
	}
	return all
}

func (a action) whyNot(m *model) string {
	switch {
	case a.writes && m.ReadOnly:
		return readOnly
	case a.disabled != nil:
		return a.disabled(m)
	}
	return ""
}

func (a action) names() []string {
	if a.shown != "" {
		return []string{a.shown}
	}
	var names []string
	for _, key := range a.keys {
		names = append(names, strings.NewReplacer("pgup", "PgUp", "pgdown", "PgDn", "up", "↑", "down", "↓", "left", "←", "right", "→").Replace(key))
	}
	return names
}

// hints offers the labelled actions of a scope. A pane leaves out those that cannot run; a card shows them dimmed,
// so that the person sees all of its choices.
func (m *model) hints(in scope) []view.Hint {
	var hints []view.Hint
	for _, a := range actions() {
		if a.in&in == 0 || a.label == nil {
			continue
		}
		if label, off := a.label(m), a.whyNot(m) != ""; label != "" && (!off || in == onCard) {
			hints = append(hints, view.Hint{Key: a.names()[0], Label: label, Off: off})
		}
	}
	return hints
}

func (m *model) showHelp() {
	help, in := &view.Help{}, m.scope()
	if in != onCard && in != onReview {
		help.Terms = m.pane().Terms()
	}
	for _, g := range groups() {
		keys := view.KeyGroup{Name: g.name}
		for _, a := range g.actions {
			if a.in&in != 0 && (a.whyNot(m) == "" || in == onCard && a.label != nil && a.label(m) != "") { // a card's own choices may only wait for it to be read
				keys.Keys = append(keys.Keys, view.Hint{Key: strings.Join(a.names(), " "), Label: a.doc})
			}
		}
		if len(keys.Keys) > 0 {
			help.Groups = append(help.Groups, keys)
		}
	}
	m.help = help
}

func keys(list string) []string { return strings.Fields(list) }

func always(label string) func(*model) string { return func(*model) string { return label } }

// when gives a text while a condition holds.
func when(holds func(*model) bool, text string) func(*model) string {
	return func(m *model) string {
		if holds(m) {
			return text
		}
		return ""
	}
}

func does(f func(*model)) func(*model, string) tea.Cmd {
	return func(m *model, _ string) tea.Cmd {
		f(m)
		return nil
	}
}

func starts(f func(*model) tea.Cmd) func(*model, string) tea.Cmd {
	return func(m *model, _ string) tea.Cmd { return f(m) }
}

func moves(in scope, list string, motion widget.Motion, doc string) action {
	return action{keys: keys(list), doc: doc, in: in, safeInBurst: true, run: does(func(m *model) { m.move(motion) })}
}

// edits makes the action that passes the pressed key on to the text field, which knows what to do with it.
func edits(list, doc string) action {
	return action{keys: keys(list), doc: doc, in: onPrompt, run: does(func(m *model) { m.prompt.field.Press(m.pressed) })}
}

// opens makes the action that opens a card, and picks a verb on it unless that is empty.
func opens(key, label string, find func(*model) (request, string), verb gate.Verb, doc string) action {
	return action{
		keys: keys(key), doc: doc, in: onSubject, label: always(label), writes: verb != "",
		disabled: func(m *model) string { _, why := find(m); return why },
		run:      starts(func(m *model) tea.Cmd { r, _ := find(m); return m.openCard(r, verb) }),
	}
}

// picks makes the action that chooses a verb on the open card.
func picks(key string, verb gate.Verb, doc string) action {
	return action{
		keys: keys(key), doc: doc, in: onCard,
		label: func(m *model) string {
			if choice, _ := m.card.Offers(verb); m.card.picked == nil {
				return choice.Label
			}
			return ""
		},
		disabled: func(m *model) string { return m.whyNotChoose(verb) },
		run:      does(func(m *model) { choice, _ := m.card.Offers(verb); m.pick(choice) }),
	}
}
