package screen

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func TestAgentsOfOneFolderShareOneVisit(t *testing.T) {
	spawn := func(ids, dir string) gate.Step {
		return gate.Step{ID: gate.ID(ids[:1]), Action: gate.ActionSpawn, Agent: "agent", Prompt: "GD-PLAN: " + ids, Dir: dir, Text: "go to /" + dir}
	}
	var out strings.Builder
	New(&out).Agenda([]gate.Step{spawn("a", ""), spawn("b c", "x"), spawn("d", "y"), spawn("e", "x"), spawn("f", "")})
	const want = "a: go to /\nb c: go to /x\nd: go to /y\n" +
		"e: in the same message as the agent for b c, spawn agent with the prompt `GD-PLAN: e`\nf: go to /\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestOnlyAPersonIsToldWhatStartsAgents(t *testing.T) {
	for _, c := range []struct {
		action gate.Action
		width  int
		want   bool
	}{{gate.ActionSpawn, 80, true}, {gate.ActionSpawn, 0, false}, {gate.ActionWrite, 80, false}} {
		var out strings.Builder
		s := New(&out)
		s.width = c.width
		s.Steps([]gate.Step{{ID: "a", Action: c.action, Text: "go on"}})
		if strings.Contains(out.String(), "`gd run`") != c.want {
			t.Errorf("%s at width %d: %s", c.action, c.width, &out)
		}
	}
}
