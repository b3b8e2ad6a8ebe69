package view

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// Line is the first screen: the stations, the work on them, and the plan gate's error rates.
type Line struct {
	list[workRow]
	state    *State
	folded   map[gate.ID]bool
	finished bool
	preview  *Item
	drawn    panels
}

// panels says which of the optional panels fitted.
type panels struct{ stations, gate, chart bool }

// NewLine makes the Line view.
func NewLine(state *State) *Line { return &Line{state: state, folded: map[gate.ID]bool{}} }

// Selected is the item under the cursor.
func (l *Line) Selected() gate.ID {
	if row, ok := l.selected(); ok {
		return row.item.ID
	}
	return ""
}

// ShowsFinished reports whether the list includes finished work.
func (l *Line) ShowsFinished() bool { return l.finished }

// ToggleFinished shows or hides finished work.
func (l *Line) ToggleFinished() { l.finished, l.upToDate = !l.finished, false }

// Fold hides or shows the tasks of a feature.
func (l *Line) Fold(feature gate.ID) {
	l.folded[feature], l.upToDate, l.moved = !l.folded[feature], false, true
	if at := slices.IndexFunc(l.rows, func(row workRow) bool { return row.item.ID == feature }); at >= 0 {
		l.cursor.At = at
	}
}

// The heights of the panels, borders included.
const (
	minWorkHeight     = 6
	minPanelHeight    = 7
	horizontalHeight  = 8
	verticalHeight    = 13
	gateSummaryHeight = 4
	gateHeight        = 13

	emptyChartHeight = 5
)

// Draw gives the work list its room first, and then adds what else fits.
func (l *Line) Draw(width, height int) []widget.Line {
	l.sync(l.state.Version, l.build)
	s := l.state
	switch {
	case width < mediumWidth && height >= minWorkHeight+verticalHeight+gateSummaryHeight:
		l.drawn = panels{stations: true, gate: true}
		return slices.Concat(l.work(width, height-verticalHeight-gateSummaryHeight), s.verticalLine(width), s.gateSummary(width))
	case width < mediumWidth && height >= minWorkHeight+verticalHeight:
		l.drawn = panels{stations: true}
		return slices.Concat(l.work(width, height-verticalHeight), s.verticalLine(width))
	case width < mediumWidth || height < minWorkHeight+horizontalHeight:
		l.drawn = panels{}
		return l.work(width, height)
	}
	l.drawn = panels{stations: true, gate: true}
	track, workHeight := s.horizontalLine(width), minWorkHeight
	if s.Run != nil { // whose agents must not lie below the fold for the sake of the rates
		workHeight = max(workHeight, len(l.rows)+2)
	}
	switch height -= horizontalHeight; {
	case width >= twoColumnWidth && height >= gateHeight:
		return slices.Concat(track, l.columns(width, height))
	case height >= workHeight+gateSummaryHeight:
		return slices.Concat(track, l.work(width, height-gateSummaryHeight), s.gateSummary(width))
	}
	l.drawn.gate = false
	return slices.Concat(track, l.work(width, height))
}

func (l *Line) columns(width, height int) []widget.Line {
	s := l.state
	side := max(width*3/10, 36)
	below := height - gateHeight
	if below < minPanelHeight {
		return widget.Beside(l.work(width-side, height), s.gatePanel(side, height))
	}
	chart := 0
	if width >= wideWidth && below >= 2*minPanelHeight+4 {
		if chart = min(below/2, 12); len(s.board().Chart.Points) == 0 {
			chart = emptyChartHeight
		}
	}
	l.drawn.chart = chart > 0
	right := slices.Concat(s.gatePanel(side, gateHeight), s.chartPanel(noPoint, side, chart), s.activity(side, below-chart))
	row, ok := l.selected()
	if !ok || s.Printed {
		return widget.Beside(l.work(width-side, height), right)
	}
	work := min(max(len(l.rows)+2, gateHeight), height*2/3)
	return widget.Beside(slices.Concat(l.work(width-side, work), l.previewed().preview(row.item, width-side, height-work)), right)
}

// Preview is the pane that shows the selected item under the list. It is nil where a view of this size has none.
func (l *Line) Preview(width, height int) *Item {
	if l.sync(l.state.Version, l.build); width < twoColumnWidth || height < horizontalHeight+gateHeight+minPanelHeight || l.Selected() == "" {
		return nil
	}
	return l.previewed()
}

func (l *Line) previewed() *Item {
	if id := l.Selected(); l.preview == nil || l.preview.id != id {
		l.preview = NewItem(l.state, id)
	}
	return l.preview
}

func (s *State) activity(width, height int) []widget.Line {
	var body []widget.Line
	var last gate.ID
	for _, e := range slices.Backward(s.Recent[max(len(s.Recent)-2*height, 0):]) {
		if e.Type == "used" {
			continue // a token count follows every run, and would fill the panel
		}
		// The panel is narrow, so one heading gives the item and the time, and leaves whole rows to what happened.
		if e.ID != last {
			if last = e.ID; len(body)+2 > height-2 {
				break
			}
			body = append(body, widget.Spread(plainText(string(e.ID)), muted(s.timeOrDate(e.At, "15:04")), width-widget.Padding))
		}
		body = append(body, widget.Join(widget.Gap(2), entryText(e)))
	}
	if len(body) == 0 {
		body = widget.Wrap(theme.Muted, "Nothing has happened yet.", width-widget.Padding)
	}
	return widget.Box{Title: bold("Activity")}.Draw(body, width, height)
}
