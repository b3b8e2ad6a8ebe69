package view

import (
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A section is one tab of an item.
type section struct {
	name  string
	write func(*Item, *page)
	empty string
}

var sections = []section{
	{"Overview", (*Item).overview, ""},
	{"Plan", func(it *Item, p *page) { p.rows(it.detail.Prose) }, "There is no document that can be read. The overview says why."},
	{"Verdicts", (*Item).verdicts, "No reviewer or verifier has given a verdict yet."},
	{"Evidence", (*Item).evidence, "gd has run no command for it yet. RED and GREEN output shows here."},
	{"History", (*Item).history, "Nothing is recorded for it yet."},
}

// Item shows all that is known of one item.
type Item struct {
	state  *State
	id     gate.ID
	detail *gate.Detail
	err    error

	section  int
	pager    widget.Pager
	rendered page // the section, kept because output can be long
}

// NewItem makes the view of an item whose detail is still loading.
func NewItem(state *State, id gate.ID) *Item { return &Item{state: state, id: id} }

// Show takes the item's detail, or the reason why there is none.
func (it *Item) Show(detail gate.Detail, err error) {
	it.detail, it.err, it.rendered = &detail, err, page{}
}

// Selected is the item.
func (it *Item) Selected() gate.ID { return it.id }

// Loaded gives the item from its detail, so it also works for a finished item.
func (it *Item) Loaded() (gate.Item, bool) {
	if it.detail == nil || it.err != nil {
		return gate.Item{}, false
	}
	return it.detail.Item, true
}

// Move scrolls, or turns to the next section.
func (it *Item) Move(m widget.Motion) {
	if next := m.Cycle(it.section, len(sections)); next != it.section {
		it.section, it.rendered, it.pager = next, page{}, widget.Pager{}
	}
	it.pager.Move(m)
}

// Draw puts the route over the section, with the history beside it where there is room.
func (it *Item) Draw(width, height int) []widget.Line {
	switch {
	case it.detail == nil:
		return Notice(string(it.id), "Reading…", width, height)
	case it.err != nil:
		return Notice(string(it.id), it.err.Error(), width, height)
	}
	var head []widget.Line
	if route, skipped := it.state.route(it.detail, width-widget.Padding); height >= len(route)+2+minWorkHeight {
		head = widget.Box{Title: itemTitle(&it.detail.Item), Foot: skipped}.Draw(route, width, len(route)+2)
	}
	height -= len(head)
	if width < wideWidth || it.section > 0 {
		return slices.Concat(head, it.body(width, height))
	}
	side := page{width: width/3 - widget.Padding}
	it.history(&side)
	history := widget.Box{Title: bold("History")}.Draw(side.lines, width/3, height)
	return slices.Concat(head, widget.Beside(it.body(width-width/3, height), history))
}

func (it *Item) body(width, height int) []widget.Line {
	_, busy := it.state.Busy[it.id]
	if inner := width - widget.Padding; it.rendered.width != inner || busy && it.section == 0 {
		it.rendered = page{width: inner}
		if sections[it.section].write(it, &it.rendered); len(it.rendered.lines) == 0 {
			it.rendered.paragraph(theme.Muted, sections[it.section].empty)
		}
	}
	names := make([]string, len(sections))
	for i, s := range sections {
		names[i] = s.name
	}
	names[1] = it.proseName()
	lines := it.pager.Window(it.rendered.lines, height-2)
	return widget.Box{Title: tabs(names, it.section, width-6), Color: theme.Accent, Bar: it.pager.Extent()}.Draw(lines, width, height)
}

// overview starts with the item's status and what blocks it, then gives its current verdicts and evidence.
func (it *Item) overview(p *page) {
	d := it.detail
	it.state.writeStatus(p, &d.Item)
	if len(d.Doubts) > 0 {
		p.heading("Doubts")
	}
	for _, doubt := range d.Doubts {
		p.hang(widget.Text(theme.Warning, "? "), theme.Plain, doubt.String())
	}
	for _, verdict := range d.Verdicts {
		if verdict.Current && !verdict.Pass {
			p.verdict(verdict)
		}
	}
	var passed []widget.Line
	for _, verdict := range d.Verdicts {
		if verdict.Current && verdict.Pass {
			passed = append(passed, widget.Join(widget.Text(theme.Good, "✓ "), plainText(verdict.Title)))
		}
	}
	for _, e := range d.Evidence {
		if e.OK {
			passed = append(passed, widget.Join(widget.Text(theme.Good, "✓ "), plainText(e.Label+"  "), widget.Text(theme.Code, e.Command)))
		} else {
			p.evidence(e, 8)
		}
	}
	it.state.taskGraph(p, d.Tasks)
	if len(passed) > 0 {
		p.heading("Passed so far")
		p.add(passed...)
	}
	if len(d.Shadow) > 0 {
		p.heading("Shadow rules, which block nothing")
		p.findings(d.Shadow, theme.Warning, "○")
	}
}

// preview is the overview and the plan in a box that does not scroll. Until the detail is loaded, it shows only the status.
func (it *Item) preview(item *gate.Item, width, height int) []widget.Line {
	p, box := page{width: width - widget.Padding}, widget.Box{Title: itemTitle(item)}
	if _, ok := it.Loaded(); ok {
		if it.overview(&p); len(it.detail.Prose) > 0 && len(p.lines)+3 <= box.Room(height) {
			p.heading(it.proseName())
			p.rows(it.detail.Prose[:min(len(it.detail.Prose), height)])
		}
	} else {
		it.state.writeStatus(&p, item)
	}
	if len(p.lines) > box.Room(height) {
		box.Foot = Hint{Key: "enter", Label: "shows the rest"}.Line()
	}
	return box.Draw(p.lines, width, height)
}

func (it *Item) proseName() string {
	if it.detail.Kind == gate.KindFeature {
		return "Spec"
	}
	return "Plan"
}

func (it *Item) verdicts(p *page) {
	for _, verdict := range it.detail.Verdicts {
		p.verdict(verdict)
	}
}

func (it *Item) evidence(p *page) {
	for _, e := range it.detail.Evidence {
		p.evidence(e, 0)
	}
}

func (it *Item) history(p *page) {
	for _, e := range slices.Backward(it.detail.History) {
		p.hang(muted(it.state.timeOrDate(e.At, time.TimeOnly)).Fit(10), Color(e.Tone), e.Text)
	}
}
