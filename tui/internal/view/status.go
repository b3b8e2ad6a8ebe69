package view

import (
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A stateStyle is how one state of an item is shown.
type stateStyle struct {
	glyph   string
	color   theme.Style
	urgency int // the lowest is listed first
	meaning string
}

var (
	styleWaiting  = stateStyle{"◆", theme.Warning, 0, "needs you"}
	styleStalled  = stateStyle{"▲", theme.Bad, 1, "stalled"}
	styleBlocked  = stateStyle{"✗", theme.Bad, 2, "blocked"}
	styleRunning  = stateStyle{"◐", theme.Accent, 3, "running"}
	styleReady    = stateStyle{"○", theme.Muted, 4, "ready"}
	styleDone     = stateStyle{"✓", theme.Good, 5, "done"}
	styleCanceled = stateStyle{"–", theme.Muted, 5, "canceled"}
)

func styleOf(item *gate.Item) stateStyle {
	if item.Stalled {
		return styleStalled
	}
	switch item.State {
	case gate.StateWaiting:
		return styleWaiting
	case gate.StateBlocked:
		return styleBlocked
	case gate.StateRunning:
		return styleRunning
	case gate.StateDone:
		return styleDone
	case gate.StateCanceled:
		return styleCanceled
	}
	return styleReady
}

// A status is an item's state as a row shows it.
type status struct {
	stateStyle
	summary string
	when    string
}

// status gives an age only for running work, because only then does a timer redraw the screen. Other items get a time
// of day.
func (s *State) status(item *gate.Item) status {
	if job, ok := s.Busy[item.ID]; ok {
		busy := status{styleRunning, job.Doing, Duration(s.Now.Sub(job.Since))}
		busy.glyph = s.Spinner()
		return busy
	}
	st := status{styleOf(item), item.Summary, s.timeOrDate(item.Since, "15:04")}
	if st.stateStyle == styleReady && len(item.Findings) > 0 {
		st.color = theme.Bad // ready for another attempt
	}
	if age := s.Now.Sub(item.Since); item.State == gate.StateRunning && !item.Since.IsZero() {
		if st.when = Duration(age); age < time.Minute {
			st.when = "<1m"
		}
	}
	return st
}

func (st status) mark() widget.Line { return widget.Text(st.color, st.glyph+" ") }

// words is the summary, in colour only where the person is needed or something failed.
func (st status) words() widget.Line {
	if st.color != theme.Warning && st.color != theme.Bad {
		return muted(st.summary)
	}
	return widget.Text(st.color, st.summary)
}
