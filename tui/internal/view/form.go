package view

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A Form is the part of a card that the person fills in: the answers to its questions, or a choice of its files.
type Form struct {
	// Answers maps a question's id to its answer.
	Answers map[string]string

	questions []gate.Question
	paths     []string
	unticked  map[string]bool
	at        int

	// changed asks for the form to be laid out again, and for the lines of the current field to be shown.
	changed            bool
	focusFrom, focusTo int
}

func newForm(card gate.Card) Form {
	return Form{Answers: map[string]string{}, questions: card.Questions, paths: card.Paths, unticked: map[string]bool{}}
}

// Fields counts the questions, or else the files.
func (f *Form) Fields() int {
	if len(f.questions) > 0 {
		return len(f.questions)
	}
	return len(f.paths)
}

// Step goes to the field before or after the current one.
func (f *Form) Step(m widget.Motion) { f.at, f.changed = m.Cycle(f.at, f.Fields()), true }

// Question is the current question, of a card that has some.
func (f *Form) Question() gate.Question { return f.questions[f.at] }

// Answer answers the current question, or takes its answer back if text is empty, and goes on to the next open one.
func (f *Form) Answer(text string) {
	f.Answers[f.Question().ID], f.changed = text, true
	if text == "" {
		delete(f.Answers, f.Question().ID)
	} else if open := slices.IndexFunc(f.questions, func(q gate.Question) bool { return f.Answers[q.ID] == "" }); open >= 0 {
		f.at = open
	}
}

// Tick takes the current file into the decision, or out of it.
func (f *Form) Tick() { f.unticked[f.paths[f.at]], f.changed = !f.unticked[f.paths[f.at]], true }

// Ticked lists the files that the decision is about.
func (f *Form) Ticked() []string {
	return slices.DeleteFunc(slices.Clone(f.paths), func(path string) bool { return f.unticked[path] })
}

// repeatsPaths reports whether a row lists just the files that the form lists.
func (f *Form) repeatsPaths(row gate.Row) bool {
	return len(f.paths) > 0 && slices.EqualFunc(row.Texts, f.paths, func(t gate.Text, path string) bool { return t.Text == path })
}

func (f *Form) write(p *page) {
	if len(f.questions) == 0 && len(f.paths) > 0 {
		p.heading("Decide for these files")
	}
	for i := range f.Fields() {
		pointer := widget.Gap(2)
		if i == f.at {
			pointer = widget.Text(theme.Accent|theme.Bold, "› ")
		}
		from := len(p.lines)
		switch {
		case len(f.questions) > 0:
			p.space()
			f.writeQuestion(p, pointer, f.questions[i])
		case f.unticked[f.paths[i]]:
			p.hang(widget.Join(pointer, muted("[ ] ")), theme.Code, f.paths[i])
		default:
			p.hang(widget.Join(pointer, widget.Text(theme.Good, "[x] ")), theme.Code, f.paths[i])
		}
		if i == f.at {
			f.focusFrom, f.focusTo = from, len(p.lines)
		}
	}
}

func (f *Form) writeQuestion(p *page, pointer widget.Line, q gate.Question) {
	p.hang(pointer, theme.Bold, q.Question)
	answer := f.Answers[q.ID]
	option := func(key, text string, chosen bool) {
		mark, color := muted("○ "), theme.Plain
		if chosen {
			mark, color = widget.Text(theme.Good, "● "), theme.Good|theme.Bold
		}
		p.hang(widget.Join(widget.Text(theme.Accent, fmt.Sprintf("%3s ", key)), mark), color, text)
	}
	for i, text := range q.Options {
		key, label := "", text
		if i < 9 {
			key = fmt.Sprint(i + 1)
		}
		if text == q.Recommended {
			label += " (recommended)"
		}
		option(key, label, answer != "" && text == answer)
	}
	switch {
	case answer != "" && !slices.Contains(q.Options, answer):
		option("t", answer, true)
	case q.Recommended != "" && !slices.Contains(q.Options, q.Recommended):
		option("t", "in your own words (recommended: "+q.Recommended+")", false)
	default:
		option("t", "in your own words", false)
	}
}
