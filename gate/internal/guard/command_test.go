package guard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
)

// gd is a command line that runs gd with each of these. A word with a $ is known only at run time.
func gd(runs ...string) *flow.Shell {
	s := &flow.Shell{}
	for _, run := range runs {
		name, args, _ := strings.Cut(run, " ")
		s.GD = append(s.GD, flow.Command{
			Name: name, Args: strings.Fields(args), Unknown: strings.Contains(name, "$"), Dynamic: strings.Contains(args, "$"),
		})
	}
	return s
}

func TestWhoEachCommandIsFor(t *testing.T) {
	type audience struct{ agent, routine, known, personOnly bool }
	for want, runs := range map[audience][]string{
		{agent: true, routine: true, known: true}: {
			"", "help", "version", "status", "next", "brief", "log", "board", "cost", "rules", "schema", "red", "verify", "check cart",
			"go --help", "go cart -h",
		},
		{routine: true, known: true}: {
			"init", "new", "wait", "branch", "rebase", "ci", "merge", "retro", "export", "dispute", "incident", "preflight", "audit",
			"doctor", "check --from x", "check --from=x", "check $ARGS",
		},
		{known: true}: {"tui", "demo", "lane", "stage", "statusline", "completion", "install", "uninstall"},
		{known: true, personOnly: true}: {
			"go", "reject", "answer", "resolve", "excuse", "cancel", "recheck", "recheck --yes", "doctor --repair", "doctor --repair=true",
			"go --note --help", "go --help cart", "go --help --help=false", "go $ID --help",
		},
		{}: {"frobnicate", "$VERB", "$VERB --help"},
	} {
		for _, run := range runs {
			call := flow.Call{Role: event.Executor, Shell: gd(run)}
			got := audience{agent: guard.BeyondRole(call, false) == nil, personOnly: guard.Forbidden(call, protected) != nil}
			if got.known, got.routine = guard.Known(call.Shell); got != want {
				t.Errorf("gd %s: got %+v, want %+v", run, got, want)
			}
		}
	}
}

func TestALineIsAsRoutineAsItsLeastRoutineCommand(t *testing.T) {
	for _, c := range []struct {
		shell          *flow.Shell
		known, routine bool
	}{
		{nil, false, false},
		{gd(), false, false},
		{gd("status", "merge"), true, true},
		{gd("status", "lane", "log"), true, false},
		{gd("frobnicate", "status"), false, false},
	} {
		if known, routine := guard.Known(c.shell); known != c.known || routine != c.routine {
			t.Errorf("%+v: known is %v, and routine %v", c.shell, known, routine)
		}
	}
}

func TestLookingAtAnItemDoesNotTakeItUp(t *testing.T) {
	got := guard.TakesUp(gd("status z", "next a", "check --json b", "verify c d", "log z", "wait e ../z"))
	if want := []doc.ID{"a", "b", "c", "d", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
