package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// The figures that the cursor can select. The stations follow, in order.
const (
	atChart = iota
	atFalsePositive
	atFalseNegative
	atYield
	atStations
)

// Quality shows the line's error rates and times.
type Quality struct {
	state        *State
	cursor       widget.Cursor
	pager        widget.Pager
	back         int  // how many points the chart's cursor is from the newest
	onTimeColumn bool // the cursor is on a station's time, not its leak rate
}

// NewQuality makes the Quality view.
func NewQuality(state *State) *Quality { return &Quality{state: state} }

// Selected is empty: the cursor is on a figure, not an item.
func (q *Quality) Selected() gate.ID { return "" }

// Move goes up and down the figures, and sideways along the chart or between a station's leak rate and its time.
func (q *Quality) Move(m widget.Motion) {
	switch {
	case m == widget.PageUp:
		q.cursor.At = atChart
	case m == widget.PageDown:
		q.cursor.At = max(q.cursor.At, atStations)
	case m != widget.Left && m != widget.Right:
		q.cursor.Move(m, atStations+len(q.state.stations()))
	case q.cursor.At != atChart:
		q.onTimeColumn = m == widget.Right
	case m == widget.Left:
		q.back = min(q.back+1, max(len(q.state.board().Chart.Points)-1, 0))
	default:
		q.back = max(q.back-1, 0)
	}
}

func (q *Quality) point() int { return max(len(q.state.board().Chart.Points)-1-q.back, 0) }

// SelectedUnits lists the units behind the figure under the cursor.
func (q *Quality) SelectedUnits() *Units {
	board := q.state.board()
	u := &Units{state: q.state}
	switch at := q.cursor.At; at {
	case atChart:
		u.terms = []Term{termChart, termFP}
		if u.title = fmt.Sprintf("Point %d", q.point()+1); len(board.Chart.Points) > 0 {
			failed, rest := board.Chart.Points[q.point()].Units()
			u.add(theme.Bad, "failed", failed).add(theme.Good, "verified", rest)
		}
	case atFalsePositive, atFalseNegative:
		u.terms = []Term{termFP, termFN, termRange}
		row := q.state.matrix()[at-atFalsePositive]
		wrong, right := row.rate.Units()
		u.title = "Plans " + row.name + " · " + row.long + " " + row.rate.String()
		u.add(theme.Bad, row.wrongName, wrong).add(theme.Good, row.rightName, right)
	case atYield:
		u.terms = []Term{termYield, termRange}
		clean, rest := board.Yield.Units()
		u.title = "First-pass yield " + board.Yield.String()
		u.add(theme.Bad, "reworked", rest).add(theme.Good, "first pass", clean)
	default:
		station := q.state.stations()[at-atStations]
		leaked, held := station.Leak.Units()
		pending, abandoned, timed := station.Units()
		if q.onTimeColumn {
			u.terms = []Term{{"time", "How long the unit spent at the station, including any wait for you."}}
			u.title, u.timedAt = "Time at "+station.Name, station.Name
			return u.add(theme.Plain, "", timed)
		}
		u.terms = []Term{termLeak, termRange, termSettled}
		u.title = "Leak at " + station.Name + " " + station.Leak.String()
		u.add(theme.Bad, "leaked", leaked).add(theme.Good, "no leak", held)
		u.add(theme.Muted, "pending", pending).add(theme.Muted, "abandoned", abandoned)
	}
	return u
}

// Draw stacks the chart, the plan gate and the stations, and scrolls to the one that has the cursor.
func (q *Quality) Draw(width, height int) []widget.Line {
	at, point := q.cursor.At, noPoint
	if at == atChart {
		point = q.point()
	}
	rates, stations := slices.Concat(q.rates(width), q.blocks(width), q.doubts(width)), q.leaks(width)
	chartHeight := min(max(height-len(rates)-len(stations), 11), 40)
	if len(q.state.board().Chart.Points) == 0 {
		chartHeight = emptyChartHeight
	}
	chart := q.state.chartPanel(point, width, chartHeight)
	switch above := len(chart) + len(rates); {
	case at == atChart:
		q.pager.ScrollTo(0)
	case at < atStations:
		q.pager.Reveal(len(chart), above+1, height)
	default:
		row := above + 2 + at - atStations
		q.pager.Reveal(above, above+len(stations), height)
		q.pager.Reveal(row, row+2, height)
	}
	lines := slices.Concat(chart, rates, stations)
	if top := q.pager.Extent().Top; top > 0 && top <= len(chart) && len(lines) > height {
		lines = lines[len(chart):] // the bottom of a chart is no use without its top
	} else {
		q.pager.Window(lines, height)
		lines = lines[q.pager.Extent().Top:]
	}
	if height > 1 && len(lines) > height {
		lines[height-1] = muted("↓ " + plain.Count(len(lines)-height+1, "more line") + " ").Right(width)
	}
	return widget.Fill(lines, width, height)
}

func borderColor(on bool) theme.Style {
	if on {
		return theme.Accent
	}
	return theme.Faint
}

func (q *Quality) rates(width int) []widget.Line {
	inner, board := width-widget.Padding, q.state.board()
	var body []widget.Line
	add := func(at int, name string, rate spc.Rate, of string, verdict widget.Line, target *float64) {
		line := widget.Join(plainText(name).Fit(17), rateWithRange(rate).Fit(15))
		counts := muted(fmt.Sprintf("%d of %d %s", rate.Count, rate.Of, of))
		if width < mediumWidth {
			body = append(body, withCursor(line, q.cursor.At == at, inner))
			if both := joinWithDots(counts, verdict); both.Width() <= inner-4 {
				body = append(body, widget.Join(widget.Gap(4), both))
			} else {
				body = append(body, widget.Hang(widget.Gap(4), []widget.Line{counts, verdict})...)
			}
			return
		}
		line = widget.Join(line, counts.Fit(min(inner-55, 26)))
		room := min(inner-2-line.Width(), verdictWidth)
		if verdict.Width() > room {
			body = append(body, withCursor(line, q.cursor.At == at, inner), verdict.Right(inner))
			return
		}
		line = widget.Join(line, verdict.Fit(room))
		if bar := inner - 4 - line.Width(); bar >= 20 {
			line = widget.Join(line, widget.Gap(2), interval(rate, target, 1, bar))
		}
		body = append(body, withCursor(line, q.cursor.At == at, inner))
	}
	for i, r := range q.state.matrix() {
		add(atFalsePositive+i, r.long, r.rate, r.name, r.targetVerdict(), r.target)
	}
	add(atYield, "first-pass yield", board.Yield, "plans", nil, nil)

	settled := muted(fmt.Sprintf("%d settled · %d pending · %d abandoned", board.Settled, board.Pending, board.Abandoned))
	all := settled
	if board.Prototypes > 0 {
		all = joinWithDots(settled, muted(plain.Count(board.Prototypes, "prototype")+" not counted"))
	}
	box := widget.Box{
		Title: bold("Plan gate"), Note: muted("rate (95% range)"), Color: borderColor(q.cursor.At > atChart && q.cursor.At < atStations),
		Foot: widget.Widest(width-6, all, settled),
	}
	return box.Draw(body, width, len(body)+2)
}

// blocks counts the disputes by station, once a station other than the plan gate has blocked anything.
func (q *Quality) blocks(width int) []widget.Line {
	var counts []widget.Line
	others := false
	for _, st := range q.state.stations() {
		if st.Disputed.Of > 0 {
			counts = append(counts, widget.Join(plainText(stationName(gate.Station(st.Name))+" "), bold(st.Disputed.Counts())))
			others = others || gate.Station(st.Name) != gate.StationPlan
		}
	}
	if !others {
		return nil
	}
	return countsBox("Blocks", "disputed / all", counts, width)
}

// doubts counts the doubts by kind.
func (q *Quality) doubts(width int) []widget.Line {
	var counts []widget.Line
	for _, d := range q.state.board().Doubts {
		counts = append(counts, widget.Join(plainText(strings.ReplaceAll(d.Kind, "_", " ")+" "), bold(fmt.Sprintf("%d/%d", d.Changed, d.Raised))))
	}
	return countsBox("Doubts", "led to a change / raised", counts, width)
}

// countsBox puts as many counts on a line as fit. With none it is left out.
func countsBox(title, note string, counts []widget.Line, width int) []widget.Line {
	var body []widget.Line
	for _, count := range counts {
		if last := len(body) - 1; last >= 0 && joinWithDots(body[last], count).Width() <= width-widget.Padding {
			body[last] = joinWithDots(body[last], count)
		} else {
			body = append(body, count)
		}
	}
	if body == nil {
		return nil
	}
	return widget.Box{Title: bold(title), Note: muted(note), Color: theme.Faint}.Draw(body, width, len(body)+2)
}

// interval draws a rate within its 95% range, on a scale from 0 to top, with its target if it has one.
func interval(rate spc.Rate, target *float64, top float64, width int) widget.Line {
	grid := widget.NewGrid(width, 1)
	x := func(share float64) int { return widget.NearestStep(share/top, width) }
	grid.Across(0, width-1, 0, theme.Faint, "·")
	if rate.Rate != nil {
		grid.Across(x(*rate.Low), x(*rate.High), 0, theme.Accent, "━")
	}
	if target != nil {
		grid.Set(x(*target), 0, theme.Warning, "┃")
	}
	if rate.Rate != nil {
		grid.Set(x(*rate.Rate), 0, theme.Bold, "●")
	}
	return grid.Row(0)
}

func (q *Quality) leaks(width int) []widget.Line {
	stations, room := q.state.stations(), rowWidth(width)
	top, counts := 0.1, 6
	for _, station := range stations {
		if station.Leak.High != nil {
			top = max(top, math.Ceil(*station.Leak.High*10)/10)
		}
		counts = max(counts, len(station.Leak.Counts())+1)
	}
	// The bar takes the room that the figures leave.
	bar := room - 23 - counts - 16
	if width >= wideWidth {
		bar -= 20
	}
	row := func(name, leak, of, ends, drawn, pending, abandoned, median, waited widget.Line) widget.Line {
		line := widget.Join(name.Fit(8), leak.Right(5), of.Right(counts), ends.Right(10))
		if bar >= 10 {
			line = widget.Join(line, widget.Gap(2), drawn.Fit(bar))
		}
		if width >= wideWidth {
			line = widget.Join(line, pending.Right(9), abandoned.Right(11))
		}
		return widget.Spread(line, widget.Join(median.Right(6), waited.Right(7)), room)
	}
	scale := widget.Spread(muted("0"), muted(spc.Percent(top)), bar)
	body := []widget.Line{withCursor(row(nil, muted("leak"), nil, muted("95% range"), scale, muted("pending"), muted("abandoned"), muted("work"), muted("wait")), false, 0)}
	for i, st := range stations {
		leak, median := bold(st.Leak.Percent()), plainText(seconds(st.MedianTime))
		selected := q.cursor.At == atStations+i
		if selected && q.onTimeColumn {
			median = widget.Join(plainText("["), median, plainText("]"))
		}
		var of, ends, drawn widget.Line
		if st.Leak.Of > 0 {
			of, ends, drawn = muted(st.Leak.Counts()), muted(st.Leak.Interval()), interval(st.Leak, nil, top, bar)
		}
		line := row(plainText(stationName(gate.Station(st.Name))), leak, of, ends, drawn,
			muted(strconv.Itoa(st.Pending)), muted(strconv.Itoa(st.Abandoned)), median, muted(seconds(st.MedianWaiting)))
		body = append(body, withCursor(line, selected, width-widget.Padding))
	}
	box := widget.Box{
		Title: bold("Stations"), Color: borderColor(q.cursor.At >= atStations),
		Note: muted("leak: passed here, failed later"), Foot: muted("median time at work, and waiting for you"),
	}
	return box.Draw(body, width, len(body)+2)
}
