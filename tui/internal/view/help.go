package view

import (
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A KeyGroup is the keys under one heading.
type KeyGroup struct {
	Name string
	Keys []Hint
}

// Help explains the figures, keys and marks of the pane or card beneath it.
type Help struct {
	Terms  []Term
	Groups []KeyGroup
	widget.Pager
}

// Draw gives a box of at most width by height cells.
func (h *Help) Draw(width, height int) []widget.Line {
	width = min(width, 88)
	p := page{width: width - widget.Padding}
	p.terms(h.Terms)
	firstKeyLine := len(p.lines) + 2 // after a blank line and a heading
	for _, group := range h.Groups {
		p.heading(group.Name)
		keys := 0
		for _, hint := range group.Keys {
			keys = max(keys, plainText(hint.Key).Width()+2)
		}
		for _, hint := range group.Keys {
			p.hang(widget.Text(theme.Accent|theme.Bold, hint.Key).Fit(min(keys, p.width/2)), theme.Plain, hint.Label)
		}
	}
	p.heading("Marks")
	var marks []widget.Line
	for _, l := range []stateStyle{styleWaiting, styleStalled, styleStuck, styleBlocked, styleRunning, styleReady, styleDone, styleCanceled} {
		marks = append(marks, widget.Join(widget.Text(l.color, l.glyph), plainText(" "+l.meaning)))
	}
	p.add(widget.Flow(marks, 3, p.width)...)

	height = min(height, len(p.lines)+2)
	lines := h.Window(p.lines, height-2)
	box := widget.Box{Title: bold("Help"), Color: theme.Accent, Bar: h.Extent()}
	if box.Bar.Top+box.Bar.Shown <= firstKeyLine {
		box.Foot = muted("↓ scroll down for the keys")
	}
	return box.Draw(lines, width, height)
}

// terms writes each meaning beside its name, or under it on a narrow page.
func (p *page) terms(terms []Term) {
	if len(terms) == 0 {
		return
	}
	p.heading("What the figures mean")
	column := 0
	for _, term := range terms {
		column = max(column, plainText(term.name).Width()+2)
	}
	for _, term := range terms {
		label := bold(term.name).Fit(column)
		if column > p.width/3 {
			p.add(bold(term.name))
			label = widget.Gap(2)
		}
		p.hang(label, theme.Plain, term.meaning)
	}
}
