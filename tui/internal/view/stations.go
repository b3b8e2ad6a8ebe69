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
func (s *State) stations() []spc.Station {
	if s.Board != nil {
		return s.Board.Stations
	}
	var stations []spc.Station
	for _, station := range gate.Stations() {
		stations = append(stations, spc.Station{Name: string(station)})
	}
	return stations
}

// stationCells are the texts that the Line panel shows for one station.
type stationCells struct{ glyph, name, wip, leak, counts, interval widget.Line }

// cellsOf fits a station's counts into room cells.
func cellsOf(station spc.Station, room int) stationCells {
	name, wip := stationName(gate.Station(station.Name)), strconv.Itoa(station.WIP)
	st := stationCells{glyph: muted("○"), name: muted(name), wip: faint("·"), leak: muted(noData)}
	if station.Waiting > 0 {
		st.glyph, st.name, st.wip = widget.Text(theme.Warning, "◆"), widget.Text(theme.Warning|theme.Bold, name), widget.Text(theme.Warning|theme.Bold, wip)
	} else if station.WIP > 0 {
		st.glyph, st.name, st.wip = widget.Text(theme.Accent, "●"), bold(name), widget.Text(theme.Accent|theme.Bold, wip)
	}
	if leak := station.Leak; leak.Of > 0 {
		st.leak, st.interval = plainText(leak.Percent()), widget.Widest(room, muted(leak.Interval()), muted(strings.TrimSuffix(leak.Interval(), "%")))
		st.counts = widget.Widest(room, muted(leak.Counts()), muted("of "+shortCount(int64(leak.Of))), muted("/"+shortCount(int64(leak.Of))))
	}
	return st
}

// columnWidth is a station's share of width cells. The remainder goes to execute first, whose name is longest.
func columnWidth(station gate.Station, width int) int {
	n := len(gate.Stations())
	if (station.Number()+n-gate.StationExecute.Number())%n < width%n {
		return width/n + 1
	}
	return width / n
}

// segment is a piece of the drawn line, with a station in its middle.
func segment(color theme.Style, track string, station widget.Line, width int) widget.Line {
	return widget.Join(widget.Repeat(color, track, (width-1)/2), station, widget.Repeat(color, track, width/2))
}

// horizontalLine draws the line from left to right.
func (s *State) horizontalLine(width int) []widget.Line {
	const arrow, wideLabelsFrom = 1, 86
	box, margin := widget.Box{Title: bold("Line")}, 10
	labels := []widget.Line{nil, nil, muted("WIP"), muted("leak"), muted("units"), muted("95% range")}
	if width < wideLabelsFrom { // the stations' names need the room
		margin, labels, box.Foot = 4, labels[:4], muted("under each leak rate: its units, and its 95% range")
	}
	rows := widget.Fill(labels, margin, horizontalHeight-2)
	for _, station := range s.stations() {
		column := columnWidth(gate.Station(station.Name), width-widget.Padding-margin-arrow)
		st := cellsOf(station, column-1)
		for i, cell := range []widget.Line{st.name, segment(theme.Faint, "━", st.glyph, column), st.wip, st.leak, st.counts, st.interval} {
			rows[i] = widget.Join(rows[i], cell.Center(column))
		}
	}
	rows[1] = widget.Join(rows[1], faint("▶"))
	if !slices.ContainsFunc(s.stations(), func(station spc.Station) bool { return station.Leak.Of > 0 }) {
		box.Foot = nil
		rows = append(rows[:4], nil, muted("A leak passes a station and fails a later one. There are no results yet.").Center(width-widget.Padding))
	}
	return box.Draw(rows, width, horizontalHeight)
}

// verticalLine draws the line from top to bottom, for a side pane.
func (s *State) verticalLine(width int) []widget.Line {
	row := func(st stationCells) widget.Line {
		line := widget.Join(st.glyph.Fit(4), st.name.Fit(8), st.wip.Right(4), st.leak.Right(7))
		return widget.Widest(width-widget.Padding, widget.Join(line, st.counts.Right(11), st.interval.Right(10)), widget.Join(line, st.counts.Right(11)), line)
	}
	rows := []widget.Line{row(stationCells{glyph: faint(" ┃"), wip: muted("WIP"), leak: muted("leak"), counts: muted("units"), interval: muted("95% range")})}
	for _, station := range s.stations() {
		st := cellsOf(station, 10)
		st.glyph = widget.Join(widget.Gap(1), st.glyph)
		rows = append(rows, row(st))
	}
	return widget.Box{Title: bold("Line")}.Draw(rows, width, verticalHeight)
}
