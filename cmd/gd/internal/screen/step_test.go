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
