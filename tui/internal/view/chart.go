package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// noPoint draws a chart that has no cursor.
const noPoint = -1

// chartPanel draws the control chart, with the cursor on one of its points.
func (s *State) chartPanel(at, width, height int) []widget.Line {
	chart := s.board().Chart
	box := widget.Box{Title: bold("Control chart"), Note: muted("false-positive rate")}
	if at != noPoint {
		box.Color = theme.Accent
	}
	inner := width - widget.Padding
	if len(chart.Points) == 0 || chart.Center == nil {
		text := fmt.Sprintf("Each point needs %d verified plans. There are %d so far.", chart.Subgroup, chart.Partial)
		body := append(widget.Wrap(theme.Muted, text, inner), progressBar(chart.Partial, chart.Subgroup, inner))
		return box.Draw(body, width, height)
	}
	box.Foot = widget.Widest(width-6, muted(fmt.Sprintf("%d plans per point · %d so far for the next", chart.Subgroup, chart.Partial)), nil)
	described := at
	if at == noPoint {
		described = len(chart.Points) - 1
	}
	body := append(plot(chart, at, inner, height-4), s.describe(chart.Points[described], described, inner))
	return box.Draw(body, width, height)
}

func progressBar(n, of, width int) widget.Line {
	if of <= 0 {
		return nil
	}
	width = min(width, 40)
	return widget.Join(widget.Repeat(theme.Accent, "█", width*n/of), widget.Repeat(theme.Faint, "░", width-width*n/of))
}

// plot draws as many points as fit, up to the last or the one with the cursor, over an axis.
func plot(chart spc.Chart, at, width, height int) []widget.Line {
	const axis, legend = 5, 9
	columns := width - axis - legend
	if columns < 3 || height < 2 {
		return nil
	}
	from := max(len(chart.Points)-(columns-1)/2, 0)
	if at != noPoint {
		from = min(from, at)
	}
	points := chart.Points[from:min(from+(columns-1)/2, len(chart.Points))]
	top := 0.05
	for _, p := range points {
		top = max(top, math.Ceil(max(p.Rate, p.UCL)*20)/20)
	}
	step := (columns - 1) / max(len(points), 2)
	x := func(i int) int { return step*i + (step+1)/2 }
	y := func(rate float64) int { return height - 1 - widget.NearestStep(rate/top, height) }

	grid, legends := widget.NewGrid(columns, height+1), map[int]widget.Line{}
	last := points[len(points)-1]
	for _, limit := range []struct {
		name, glyph string
		rate        float64
		color       theme.Style
	}{{"LCL", "╌", last.LCL, theme.Warning}, {"UCL", "╌", last.UCL, theme.Warning}, {"avg", "┄", *chart.Center, theme.Muted}} {
		grid.Across(0, columns-1, y(limit.rate), limit.color, limit.glyph)
		legends[y(limit.rate)] = widget.Text(limit.color, " "+limit.name+" "+spc.Percent(limit.rate))
	}
	grid.Across(0, columns-1, height, theme.Faint, "─")
	for i := 1; i < len(points); i++ {
		grid.Connect(x(i-1), y(points[i-1].Rate), x(i), y(points[i].Rate), theme.Accent)
	}
	for i, p := range points {
		color, glyph := pointMark(p)
		if from+i == at {
			if glyph == "●" {
				color, glyph = theme.Bold, "◉"
			}
			grid.Set(x(i), height, theme.Accent|theme.Bold, "↑")
		}
		grid.Set(x(i), y(p.Rate), color, glyph)
	}

	lines := make([]widget.Line, height+1)
	for row := range lines {
		label := faint("│")
		switch row {
		case 0:
			label = widget.Join(muted(spc.Percent(top)), faint("┤"))
		case height - 1:
			label = widget.Join(muted("0%"), faint("┤"))
		case height:
			label = faint("╰")
		}
		lines[row] = widget.Join(label.Right(axis), grid.Row(row), legends[row])
	}
	return lines
}

func pointMark(p spc.Point) (theme.Style, string) {
	switch {
	case slices.Contains(p.Signals, spc.SignalBeyond):
		return theme.Bad | theme.Bold, "✗"
	case len(p.Signals) > 0:
		return theme.Bad | theme.Bold, "▲"
	}
	return theme.Accent, "●"
}

// describe puts one point in words.
func (s *State) describe(p spc.Point, index, width int) widget.Line {
	color, glyph := pointMark(p)
	verdict := muted("within the limits")
	if slices.Contains(p.Signals, spc.SignalBeyond) {
		verdict = widget.Text(color, "outside the limits")
	} else if len(p.Signals) > 0 {
		verdict = widget.Text(color, "long run on one side")
	}
	name := widget.Join(widget.Text(color, glyph), plainText(fmt.Sprintf(" point %d", index+1)))
	counts := plainText(fmt.Sprintf("%d/%d failed", p.Count, p.Of))
	return widget.Widest(width, joinWithDots(name, muted(s.timeOrDate(p.At, "15:04")), counts, verdict), joinWithDots(name, counts, verdict), joinWithDots(counts, verdict))
}
