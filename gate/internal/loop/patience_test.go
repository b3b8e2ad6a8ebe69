package loop

import (
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestHowLongAnOutageIsWaitedOut(t *testing.T) {
	now := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	away, noLogin, limit := &lane.Outage{}, &lane.Outage{Lasting: true}, &lane.Outage{Until: now.Add(time.Hour)}
	for name, c := range map[string]struct {
		// rounds are met one after the other, and the causes of one round side by side.
		rounds  [][]*lane.Outage
		wait    time.Duration
		givenUp bool // unless the runner watches
	}{
		"once":                  {[][]*lane.Outage{{away}}, 2 * time.Second, false},
		"by three jobs at once": {[][]*lane.Outage{{away, away, away}}, 2 * time.Second, false},
		"twice":                 {[][]*lane.Outage{{away}, {away}}, 8 * time.Second, false},
		"three times":           {[][]*lane.Outage{{away}, {away}, {away}}, 32 * time.Second, true},
		"for long":              {[][]*lane.Outage{{away}, {away}, {away}, {away}, {away}, {away}, {away}}, 5 * time.Minute, true},
		"no login":              {[][]*lane.Outage{{noLogin}}, 5 * time.Minute, true},
		"a usage limit":         {[][]*lane.Outage{{limit, away}}, time.Hour + time.Second, false},
		"a limit is no try":     {[][]*lane.Outage{{limit}, {away}, {away}}, 8 * time.Second, false},
	} {
		var o outage
		for _, round := range c.rounds {
			o.until = time.Time{}
			for _, cause := range round {
				o.met(cause, now)
			}
		}
		if wait := o.until.Sub(now); wait != c.wait || o.isGivenUp(false) != c.givenUp || o.isGivenUp(true) {
			t.Errorf("%s: it waits %v, and given up is %v", name, wait, o.isGivenUp(false))
		}
	}
}

func TestWhenAJobIsParked(t *testing.T) {
	it := flowtest.Play().It
	job := func(kind string) dispatch.Task { return dispatch.Task{Job: &view.Job{Kind: view.JobKind(kind)}} }
	for name, c := range map[string]struct {
		// ran lists jobs, each with its failure after a colon.
		ran, next string
		parked    bool
	}{
		"two failures":                   {"merge:no merge:no", "merge", false},
		"three failures":                 {"merge:no merge:no merge:no", "merge", true},
		"three failures of another job":  {"merge:no merge:no merge:no", "verify", false},
		"overtaken by three landings":    {strings.Repeat("verify:moved rebase ", 3), "verify", false},
		"overtaken without end":          {strings.Repeat("verify:moved rebase ", 10), "verify", true},
		"three rebases that do not work": {"verify:moved rebase:no rebase:no rebase:no", "rebase", true},
	} {
		var m jobMemory
		for ran := range strings.FieldsSeq(c.ran) {
			kind, failure, _ := strings.Cut(ran, ":")
			m.ran(it, job(kind), failure)
		}
		if why := m.parked(it, job(c.next)); (why != "") != c.parked {
			t.Errorf("%s: got %q", name, why)
		}
	}
}
