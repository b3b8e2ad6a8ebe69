package view

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A Side is what a card is showing: the decision itself, its diff, or the whole plan.
type Side int

// The sides. Decisions are made on the front.
const (
	Front Side = iota
	DiffSide
	PlanSide
)

// Card shows one decision.
type Card struct {
	gate.Card
	Form

	diff, changes gate.Patch

	side     Side
	plans    []gate.Row
	pagers   [3]widget.Pager
	rendered page
	// mustRead is how many of the front's lines say what the decision covers. The diff follows them.
	mustRead int
	read     bool
}

// NewCard shows a card from its top.
func NewCard(card gate.Card) *Card {
	c := &Card{Card: card, Form: newForm(card)}
	if card.Kind != gate.CardMerge { // whose change has a view of its own
		c.diff, c.changes = gate.ParsePatch(card.Diff), gate.ParsePatch(card.Changes)
	}
	return c
}

// Read reports whether the end of what the decision covers has been on the screen.
func (c *Card) Read() bool { return c.read }

// Side is the side that is shown.
func (c *Card) Side() Side { return c.side }

// Toggle shows a side, or the front if that side is shown already.
func (c *Card) Toggle(side Side) {
	if c.side == side {
		side = Front
	}
	c.side, c.rendered = side, page{}
}

// ShowPlans takes the prose for PlanSide.
func (c *Card) ShowPlans(rows []gate.Row) { c.plans, c.rendered = rows, page{} }

// Scrolls reports whether part of the side that is shown was off screen when it was last drawn.
func (c *Card) Scrolls() bool { return c.pagers[c.side].Extent().Scrolls() }

// Move scrolls.
func (c *Card) Move(m widget.Motion) { c.pagers[c.side].Move(m) }

// A CardFooter stays on screen at the bottom of a card.
type CardFooter struct {
	Color   theme.Style
	Message string
	Field   *widget.Field
	Hints   []Hint
}

func (t CardFooter) lines(width int) []widget.Line {
	var lines, hints []widget.Line
	if t.Message != "" {
		lines = widget.Wrap(t.Color|theme.Bold, t.Message, width)
		lines = lines[:min(len(lines), 3)]
	}
	if t.Field != nil {
		lines = append(lines, widget.Join(widget.Text(theme.Accent, "› "), t.Field.Draw(width-2)))
	}
	for _, hint := range t.Hints {
		hints = append(hints, hint.Line())
	}
	return append(lines, widget.Flow(hints, 3, width)...)
}

// Draw gives a box of at most width by height cells. It asks for the footer once it knows whether the card is read.
func (c *Card) Draw(footer func() CardFooter, width, height int) []widget.Line {
	if width = min(width, 100); c.rendered.width != width-widget.Padding || c.changed {
		c.render(width - widget.Padding)
	}
	pager := &c.pagers[c.side]
	box := widget.Box{Title: widget.Text(theme.Warning|theme.Bold, c.Title), Color: theme.Warning}
	fit := func() []widget.Line {
		t := footer()
		if box.Pinned = t.lines(c.rendered.width); t.Color == theme.Bad {
			box.Color = theme.Bad
		}
		if c.changed && c.side == Front {
			pager.Reveal(c.focusFrom, c.focusTo, box.Room(height))
		}
		return pager.Window(c.rendered.lines, box.Room(height))
	}
	// First try the footer of a card that has been read. The other footer is taller only because it asks to scroll.
	was, top := c.read, pager.Extent().Top
	c.read = was || c.side == Front
	body := fit()
	if seen := pager.Extent(); !was && (len(body) == 0 && c.mustRead > 0 || seen.Top+seen.Shown < c.mustRead || c.side != Front) {
		c.read = false
		pager.ScrollTo(top)
		body = fit()
	}
	c.changed = false
	if box.Bar = pager.Extent(); box.Bar.Below() > 0 {
		box.Foot = muted("↓ " + plain.Count(box.Bar.Below(), "more line"))
	}
	return box.Draw(body, width, min(height, len(body)+len(box.Pinned)+3))
}

func (c *Card) render(width int) {
	c.rendered = page{width: width, markResults: c.side == Front}
	p := &c.rendered
	switch c.side {
	case PlanSide:
		if p.rows(c.plans); c.plans == nil {
			p.paragraph(theme.Muted, "Reading…")
		}
		return
	case DiffSide:
		p.diff("Changed since you last decided", c.changes)
	default:
		if title := plainText(c.Title); title.Width() > width-2 {
			p.paragraph(theme.Bold, c.Title)
		}
		p.rows(slices.DeleteFunc(slices.Clone(c.Rows), c.repeatsPaths))
		c.write(p)
		c.mustRead = len(p.lines)
	}
	p.diff("Diff", c.diff)
}

func (p *page) diff(heading string, patch gate.Patch) {
	if lines := widget.Diff(patch, p.width); len(lines) > 0 {
		p.heading(heading)
		p.add(lines...)
	}
}
