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

// Welcome stands in for every view while the repository is not armed.
type Welcome struct{}

// Move does nothing.
func (Welcome) Move(widget.Motion) {}

// Selected is empty.
func (Welcome) Selected() gate.ID { return "" }

// Draw says what gd is, and what arming does.
func (Welcome) Draw(width, height int) []widget.Line {
	boxWidth := min(width, 68)
	p := page{width: boxWidth - widget.Padding}
	p.say(theme.Bold, "This repository has no line yet.")
	p.space()
	p.say(theme.Plain, "gd has an expensive model plan, checks the plan, waits for your go, lets a cheap model type, and verifies the result itself.")
	p.space()
	p.say(theme.Muted, "gd init arms it by writing .planning/gd.json. It changes none of your code.")
	box := widget.Box{Title: bold("Welcome"), Ink: theme.Accent, Tray: []widget.Line{Hint{Key: "i", Label: "run gd init here"}.Line()}}
	return widget.Overlay(widget.Fill(nil, width, height), box.Draw(p.lines, boxWidth, min(len(p.lines)+4, height)))
}
