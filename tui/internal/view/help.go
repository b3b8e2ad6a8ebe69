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

// Help lists the keys of the pane or card beneath it, and what the glyphs mean.
type Help struct {
	Groups []KeyGroup
	widget.Pager
}

// Draw gives a box of at most width by height cells.
func (h *Help) Draw(width, height int) []widget.Line {
	width = min(width, 88)
	p := page{width: width - widget.Padding}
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
	for _, l := range []look{lookWaiting, lookStalled, lookBlocked, lookRunning, lookReady, lookDone, lookCanceled} {
		marks = append(marks, widget.Join(widget.Text(l.ink, l.glyph), plainText(" "+l.meaning)))
	}
	p.add(widget.Flow(marks, 3, p.width)...)

	height = min(height, len(p.lines)+2)
	lines := h.Window(p.lines, height-2)
	return widget.Box{Title: bold("Keys"), Ink: theme.Accent, Bar: h.Extent()}.Draw(lines, width, height)
}
