package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// stations gives the board's ten stations, or ten without figures while there is no board.
func (s *Scene) stations() []spc.Station {
	if s.Board != nil {
		return s.Board.Stations
	}
	var stations []spc.Station
	for _, station := range gate.Stations() {
		stations = append(stations, spc.Station{Name: string(station)})
	}
	return stations
}

// A stop is a station as the line shows it.
type stop struct{ glyph, name, wip, leak, counts, interval widget.Line }

// stopOf fits a station's counts into room cells.
func stopOf(station spc.Station, room int) stop {
	name, wip := stationName(gate.Station(station.Name)), strconv.Itoa(station.WIP)
	st := stop{glyph: muted("○"), name: muted(name), wip: faint("·"), leak: muted(noData)}
	if station.Waiting > 0 {
		st.glyph, st.name, st.wip = widget.Text(theme.Warning, "◆"), widget.Text(theme.Warning|theme.Bold, name), widget.Text(theme.Warning|theme.Bold, wip)
	} else if station.WIP > 0 {
		st.glyph, st.name, st.wip = widget.Text(theme.Accent, "●"), bold(name), widget.Text(theme.Accent|theme.Bold, wip)
	}
	if leak := station.Leak; leak.Of > 0 {
		st.leak, st.interval = plainText(leak.Percent()), widget.Widest(room, muted(leak.Interval()), muted(strings.TrimSuffix(leak.Interval(), "%")))
		st.counts = widget.Widest(room, muted(leak.Counts()), muted("of "+rounded(int64(leak.Of))), muted("/"+rounded(int64(leak.Of))))
	}
	return st
}

// columnOf is a station's share of width cells. What does not divide goes to execute first, whose name is longest.
func columnOf(station gate.Station, width int) int {
	n := len(gate.Stations())
	if (station.Number()+n-gate.StationExecute.Number())%n < width%n {
		return width/n + 1
	}
	return width / n
}

// rail is a stretch of track with a station in its middle.
func rail(ink theme.Style, track string, station widget.Line, width int) widget.Line {
	return widget.Join(widget.Repeat(ink, track, (width-1)/2), station, widget.Repeat(ink, track, width/2))
}

// track draws the line from left to right.
func (s *Scene) track(width int) []widget.Line {
	const margin, arrow = 4, 1
	rows := widget.Fill([]widget.Line{nil, nil, muted("wip"), muted("leak"), nil, muted("95%")}, margin, trackHeight-2)
	for _, station := range s.stations() {
		column := columnOf(gate.Station(station.Name), width-widget.Padding-margin-arrow)
		st := stopOf(station, column-1)
		for i, cell := range []widget.Line{st.name, rail(theme.Faint, "━", st.glyph, column), st.wip, st.leak, st.counts, st.interval} {
			rows[i] = widget.Join(rows[i], cell.Center(column))
		}
	}
	rows[1] = widget.Join(rows[1], faint("▶"))
	if !slices.ContainsFunc(s.stations(), func(station spc.Station) bool { return station.Leak.Of > 0 }) {
		rows = append(rows[:4], nil, muted("A leak passes a station and fails a later one. No work has settled yet.").Center(width-widget.Padding))
	}
	return widget.Box{Title: bold("Line")}.Draw(rows, width, trackHeight)
}

// tower draws the line from top to bottom, for a side pane.
func (s *Scene) tower(width int) []widget.Line {
	row := func(st stop) widget.Line {
		line := widget.Join(st.glyph.Fit(4), st.name.Fit(8), st.wip.Right(4), st.leak.Right(7))
		return widget.Widest(width-widget.Padding, widget.Join(line, st.counts.Right(11), st.interval.Right(10)), widget.Join(line, st.counts.Right(11)), line)
	}
	rows := []widget.Line{row(stop{glyph: faint(" ┃"), wip: muted("wip"), leak: muted("leak"), interval: muted("95%")})}
	for _, station := range s.stations() {
		st := stopOf(station, 10)
		st.glyph = widget.Join(widget.Gap(1), st.glyph)
		rows = append(rows, row(st))
	}
	return widget.Box{Title: bold("Line")}.Draw(rows, width, towerHeight)
}
