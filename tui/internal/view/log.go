package view

import (
	"slices"
	"strconv"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

type logRow struct{ *gate.Entry }

func (r logRow) key() string { return string(r.ID) + " " + strconv.Itoa(r.Seq) }

// Log is the live ledger, newest first.
type Log struct {
	list[logRow]
	state *State
}

// NewLog makes the Log view.
func NewLog(state *State) *Log { return &Log{state: state} }

// Selected is the item of the entry under the cursor.
func (l *Log) Selected() gate.ID {
	if row, ok := l.selected(); ok {
		return row.ID
	}
	return ""
}

// Draw lists the entries.
func (l *Log) Draw(width, height int) []widget.Line {
	recent := l.state.Recent
	l.sync(l.state.Version, func() (rows []logRow) {
		matches := l.matcher()
		for i, e := range slices.Backward(recent) {
			if matches(string(e.ID), e.Type, e.Text) {
				rows = append(rows, logRow{&recent[i]})
			}
		}
		return rows
	})
	names := 0
	for _, row := range l.rows {
		names = max(names, min(len(row.ID), width/4))
	}
	box := widget.Box{Title: bold("Log"), Note: muted("newest first"), Color: theme.Accent}
	if row, ok := l.selected(); ok && height >= 2*minWorkHeight {
		// Rows are cut to one line, so the selected one is given again below.
		whole := page{width: width - widget.Padding}
		whole.paragraph(Color(row.Tone), string(row.ID)+": "+row.Text)
		box.Pinned = widget.Fill(whole.lines, whole.width, height/7)
	}
	return l.draw(table[logRow]{
		box:   box,
		empty: widget.Wrap(theme.Muted, "Nothing has happened yet. Every check, verdict and decision is listed here as it is recorded.", width-widget.Padding),
		row: func(row logRow) widget.Line {
			when, name := muted(l.state.timeOrDate(row.At, time.TimeOnly)).Fit(10), plainText(string(row.ID)).Fit(names)
			switch {
			case width < mediumWidth:
				when = muted(l.state.timeOrDate(row.At, "15:04")).Fit(7)
			case width >= wideWidth:
				when = muted(row.At.In(l.state.Now.Location()).Format(time.Stamp)).Fit(17)
				name = widget.Join(name, widget.Gap(2), widget.Text(theme.Special, row.Type).Fit(14))
			}
			return widget.Join(when, name, widget.Gap(2), entryText(*row.Entry))
		},
	}, width, height)
}

func entryText(e gate.Entry) widget.Line {
	if e.Tone == gate.TonePlain {
		return muted(e.Text)
	}
	return widget.Text(Color(e.Tone), e.Text)
}

// Latest is the newest entry of the ledger, on one line. It passes over token counts, which an agent adds all the time.
func (s *State) Latest() widget.Line {
	for _, e := range slices.Backward(s.Recent) {
		if e.Type != "used" {
			return widget.Between(widget.Gap(2), muted(s.timeOrDate(e.At, time.TimeOnly)), plainText(string(e.ID)), entryText(e))
		}
	}
	return nil
}
