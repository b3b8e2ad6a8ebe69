package loop

import (
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lane"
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
