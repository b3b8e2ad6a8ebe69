package view

import (
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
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
	styleStuck    = stateStyle{"■", theme.Bad, 1, "parked, stopped or held up"}
	styleBlocked  = stateStyle{"✗", theme.Bad, 2, "blocked"}
	styleRunning  = stateStyle{"◐", theme.Accent, 3, "running"}
	styleReady    = stateStyle{"○", theme.Muted, 4, "ready"}
	styleDone     = stateStyle{"✓", theme.Good, 5, "done"}
	styleCanceled = stateStyle{"–", theme.Muted, 5, "canceled"}
)

func (s *State) styleOf(item *gate.Item) stateStyle {
	if isStuck(s.RunItem(item.ID)) && item.WaitingFor == "" {
		return styleStuck
	}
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
	// long gives the summary the rest of the row.
	long bool
}

// status gives an age only for running work, because only then does a timer redraw the screen. Other items get a time
// of day.
func (s *State) status(item *gate.Item) status {
	if job, ok := s.Busy[item.ID]; ok {
		busy := status{stateStyle: styleRunning, summary: job.Doing, when: plain.Duration(s.Now.Sub(job.Since))}
		busy.glyph = s.Spinner()
		return busy
	}
	st := status{stateStyle: s.styleOf(item), summary: item.Summary, when: s.timeOrDate(item.Since, "15:04")}
	if agent, ok := s.Agent(item.ID); ok {
		if st.summary, st.when, st.long = s.agentWords(agent), "", true; item.WaitingFor != "" { // as while a verifier looks at doubts
			st.summary = string(item.WaitingFor) + " card · " + st.summary
		}
		return st
	}
	if st.stateStyle == styleStuck {
		return status{stateStyle: styleStuck, summary: stuckWords(s.RunItem(item.ID)), long: true}
	}
	if st.stateStyle == styleReady && len(item.Findings) > 0 {
		st.color = theme.Bad // ready for another attempt
	}
	if age := s.Now.Sub(item.Since); item.State == gate.StateRunning && !item.Since.IsZero() {
		if st.when = plain.Duration(age); age < time.Minute {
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
