package view

import (
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A look is how one state of an item is shown.
type look struct {
	glyph   string
	ink     theme.Style
	urgency int // the least comes first
	meaning string
}

var (
	lookWaiting  = look{"◆", theme.Warning, 0, "needs you"}
	lookStalled  = look{"▲", theme.Bad, 1, "stalled"}
	lookBlocked  = look{"✗", theme.Bad, 2, "blocked"}
	lookRunning  = look{"◐", theme.Accent, 3, "running"}
	lookReady    = look{"○", theme.Muted, 4, "ready"}
	lookDone     = look{"✓", theme.Good, 5, "done"}
	lookCanceled = look{"–", theme.Muted, 5, "canceled"}
)

func lookOf(item *gate.Item) look {
	if item.Stalled {
		return lookStalled
	}
	switch item.State {
	case gate.StateWaiting:
		return lookWaiting
	case gate.StateBlocked:
		return lookBlocked
	case gate.StateRunning:
		return lookRunning
	case gate.StateDone:
		return lookDone
	case gate.StateCanceled:
		return lookCanceled
	}
	return lookReady
}

// A status is an item's state as a row shows it.
type status struct {
	look
	summary string
	when    string
}

// status gives an age only for running work, which keeps the dashboard's clock going. The rest get a time of day.
func (s *Scene) status(item *gate.Item) status {
	if job, ok := s.Busy[item.ID]; ok {
		busy := status{lookRunning, job.Doing, Duration(s.Now.Sub(job.Since))}
		busy.glyph = s.Spinner()
		return busy
	}
	st := status{lookOf(item), item.Summary, s.moment(item.Since, "15:04")}
	if st.look == lookReady && len(item.Findings) > 0 {
		st.ink = theme.Bad // ready for another attempt
	}
	if age := s.Now.Sub(item.Since); item.State == gate.StateRunning && !item.Since.IsZero() {
		if st.when = Duration(age); age < time.Minute {
			st.when = "<1m"
		}
	}
	return st
}

func (st status) mark() widget.Line { return widget.Text(st.ink, st.glyph+" ") }

// words is the summary, in colour only where the person is needed or something failed.
func (st status) words() widget.Line {
	if st.ink != theme.Warning && st.ink != theme.Bad {
		return muted(st.summary)
	}
	return widget.Text(st.ink, st.summary)
}
