package replay_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/replay"
)

func TestWhatAReplayRuns(t *testing.T) {
	for name, c := range map[string]struct {
		after                  After
		installs, testsChanged bool
		want                   int
	}{
		"a proven test":                  {After{UpToVerify}, false, false, 1},
		"a refactor's tests":             {After{Refactor, UpToVerify}, false, false, 1},
		"a proven inline test":           {After{Inline, UpToVerify}, false, false, 0},
		"an unproven inline test":        {After{Inline}, false, false, 1},
		"a proven test of new packages":  {After{UpToVerify}, true, false, 0},
		"a changed test of new packages": {After{UpToVerify}, true, true, 1},
		"an unproven one":                {nil, true, false, 1},
	} {
		criteria, left := replay.Criteria(Play(c.after...).It, c.installs, c.testsChanged)
		if len(criteria) != c.want || len(left) != 1-c.want {
			t.Errorf("%s: it runs %d and leaves %q", name, len(criteria), left)
		}
	}
}

func TestOnlyAReplayOverNewPackagesGetsACaveat(t *testing.T) {
	bump := Verify(event.Verified{Files: []event.File{{Path: "api/requirements-dev.txt"}}})
	for name, c := range map[string]struct {
		after After
		want  int
	}{
		"packages changed after RED": {After{bump}, 0},
		"only a replay proved it":    {After{Replayed, bump}, 1},
		"no packages changed":        {After{Replayed, Verified}, 0},
	} {
		if got := replay.LateProofs(Play(UpToVerify).Then(c.after...).It); len(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
