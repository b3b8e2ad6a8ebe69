package view

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A Side is one of the things that a card can show.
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

	side   Side
	plans  []gate.Row
	pagers [3]widget.Pager
	laid   page
	// terms is how many of the front's lines say what the decision covers. The diff follows them.
	terms int
	read  bool
}

// NewCard shows a card from its top.
func NewCard(card gate.Card) *Card {
	return &Card{Card: card, Form: newForm(card), diff: gate.ParsePatch(card.Diff), changes: gate.ParsePatch(card.Changes)}
}

// Read reports whether the end of what the decision covers has been on the screen.
func (c *Card) Read() bool { return c.read }

// Side is the side that is up.
func (c *Card) Side() Side { return c.side }

// Turn shows a side, or the front if that side is up already.
func (c *Card) Turn(side Side) {
	if c.side == side {
		side = Front
	}
	c.side, c.laid = side, page{}
}

// ShowPlans takes the prose for PlanSide.
func (c *Card) ShowPlans(rows []gate.Row) { c.plans, c.laid = rows, page{} }

// Scrolls reports whether part of the side that is up was out of sight when it was last drawn.
func (c *Card) Scrolls() bool { return c.pagers[c.side].Extent().Scrolls() }

// Move scrolls.
func (c *Card) Move(m widget.Motion) { c.pagers[c.side].Move(m) }

// A Tray is what stays in sight at the foot of a card.
type Tray struct {
	Ink     theme.Style
	Message string
	Field   *widget.Field
	Hints   []Hint
}

func (t Tray) lines(width int) []widget.Line {
	var lines, hints []widget.Line
	if t.Message != "" {
		lines = widget.Wrap(t.Ink|theme.Bold, t.Message, width)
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

// Draw gives a box of at most width by height cells. It asks for the tray once it knows whether the card is read.
func (c *Card) Draw(tray func() Tray, width, height int) []widget.Line {
	if width = min(width, 100); c.laid.width != width-widget.Padding || c.touched {
		c.lay(width - widget.Padding)
	}
	pager := &c.pagers[c.side]
	box := widget.Box{Title: widget.Text(theme.Warning|theme.Bold, c.Title), Ink: theme.Warning}
	fit := func() []widget.Line {
		t := tray()
		if box.Tray = t.lines(c.laid.width); t.Ink == theme.Bad {
			box.Ink = theme.Bad
		}
		if c.touched && c.side == Front {
			pager.Reveal(c.focusFrom, c.focusTo, box.Room(height))
		}
		return pager.Window(c.laid.lines, box.Room(height))
	}
	// Whether the terms fit is judged with the tray of a card that is read, since the other only adds a reminder.
	was, top := c.read, pager.Extent().Top
	c.read = was || c.side == Front
	body := fit()
	if seen := pager.Extent(); !was && (len(body) == 0 && c.terms > 0 || seen.Top+seen.Shown < c.terms || c.side != Front) {
		c.read = false
		pager.ScrollTo(top)
		body = fit()
	}
	c.touched = false
	if box.Bar = pager.Extent(); box.Bar.Below() > 0 {
		box.Foot = muted("↓ " + plain.Count(box.Bar.Below(), "more line"))
	}
	return box.Draw(body, width, min(height, len(body)+len(box.Tray)+3))
}

func (c *Card) lay(width int) {
	c.laid = page{width: width, judging: c.side == Front}
	p := &c.laid
	switch c.side {
	case PlanSide:
		if p.rows(c.plans); c.plans == nil {
			p.say(theme.Muted, "Reading…")
		}
		return
	case DiffSide:
		p.diff("Changed since you last decided", c.changes)
	default:
		if title := plainText(c.Title); title.Width() > width-2 {
			p.say(theme.Bold, c.Title)
		}
		p.rows(slices.DeleteFunc(slices.Clone(c.Rows), c.repeatsPaths))
		c.write(p)
		c.terms = len(p.lines)
	}
	p.diff("Diff", c.diff)
}

func (p *page) diff(heading string, patch gate.Patch) {
	if lines := widget.Diff(patch, p.width); len(lines) > 0 {
		p.heading(heading)
		p.add(lines...)
	}
}
