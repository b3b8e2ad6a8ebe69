package view

import (
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// Notice fills a pane that has only a sentence to show.
func Notice(title, text string, width, height int) []widget.Line {
	return widget.Box{Title: bold(title)}.Draw(widget.Wrap(theme.Muted, text, width-widget.Padding), width, height)
}

// Welcome replaces every view until gd init has run.
type Welcome struct{}

// Move does nothing.
func (Welcome) Move(widget.Motion) {}

// Selected is empty.
func (Welcome) Selected() gate.ID { return "" }

// Draw says what gd is, and what gd init does.
func (Welcome) Draw(width, height int) []widget.Line {
	boxWidth := min(width, 68)
	p := page{width: boxWidth - widget.Padding}
	p.paragraph(theme.Bold, "gd is not set up in this repository yet.")
	p.space()
	p.paragraph(theme.Plain, "An expensive model writes a plan. gd checks it and waits for your go. A cheap model then writes the code, and gd verifies the result.")
	p.space()
	p.paragraph(theme.Muted, "gd init sets it up by writing .planning/gd.json. It changes none of your code.")
	box := widget.Box{Title: bold("Welcome"), Color: theme.Accent, Pinned: []widget.Line{Hint{Key: "i", Label: "run gd init here"}.Line()}}
	return widget.Overlay(widget.Fill(nil, width, height), box.Draw(p.lines, boxWidth, min(len(p.lines)+4, height)))
}
