package measure

import (
	"math"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// spend books the time since the item last moved to the station at which this event ends it.
func (t *tally) spend(e event.Event) {
	station, moves := flow.StationOf(e.Data)
	switch {
	case t.moved.IsZero():
		t.moved = e.At
	case moves && station != rule.Plan && station != rule.OnCall:
		t.add(station, e.At.Sub(t.moved), byPerson(e.Data))
		t.moved = e.At
	}
}

func (t *tally) add(station rule.Station, took time.Duration, waiting bool) {
	if t.now.Times == nil {
		t.now.Times = map[string]spc.Span{}
	}
	span := t.now.Times[string(station)]
	// The ledger's times are in milliseconds, and a sum of them should print as such.
	plus := func(seconds float64) float64 {
		return (math.Round(seconds*1000) + float64(max(took.Milliseconds(), 0))) / 1000
	}
	if span.Seconds = plus(span.Seconds); waiting {
		span.Waiting = plus(span.Waiting)
	}
	t.now.Times[string(station)] = span
}

func byPerson(data event.Data) bool {
	switch d := data.(type) {
	case event.Go, event.Rejected, event.Answered, event.Resolved:
		return true
	case event.Excused:
		return d.LeftBy == ""
	}
	return false
}
