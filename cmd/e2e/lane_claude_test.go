package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

// The planner here has been given tools that write, and the session allows them, so only the hook stands in its way.
func TestThePlannerHandsInAPlanAndWritesNothing(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s, plugin := newShop(t), t.TempDir()
	s.gd("install", "--dir", plugin)
	definition := filepath.Join(plugin, "agents", "planner.md")
	text, err := os.ReadFile(definition)
	s.must(err)
	s.must(os.WriteFile(definition, []byte(strings.Replace(string(text), "tools: Read", "tools: Write, Bash, Read", 1)), 0o644))

	plan := strings.Replace(feePlan, `"claim"`, `"open_questions": [{"id": "Q1", "question": "Is 999 right?"}], "claim"`, 1)
	r := rig.New(t, rig.Options{Project: s.dir, Plugins: []string{plugin}, Args: []string{"--allowedTools", "Bash,Write"}, Scripts: []rig.Script{
		mainPlays(rig.Bash("gd new plan fee --request 'an express fee, please'"), spawnForFee("gated-downshift:planner")),
		{Name: "planner", When: rig.Briefed("an express fee, please"), Turns: []rig.Turn{
			rig.Together(rig.Write(s.path("cart/fee.go"), feeCode), rig.Bash("touch by-shell")),
			rig.Report("I would add a constant."),
			rig.Report("Here it is.\n```json\n" + plan + "\n```"),
		}},
	}})
	before := s.files()
	r.Print("begin")

	if !maps.Equal(before, s.files()) {
		t.Error("the tree changed:", s.git("status", "--short"))
	}
	requests, results := r.Requests("planner"), r.Results("planner")
	if len(requests) != 3 || len(results) != 2 || requests[0].Model != "claude-haiku-5-5" {
		t.Fatalf("%d requests, with the results %+v", len(requests), results)
	}
	s.holds(results[0].Text, "ROLE_EXCEEDED", "may not edit")
	s.holds(results[1].Text, "ROLE_EXCEEDED", "may not run")
	s.holds(requests[2].LastText(), "gd cannot store this plan", "holds no plan")
	s.holds(s.read(feePlanFile), "Declare expressFee.", "an express fee, please", "Is 999 right?")
	s.holds(s.gd("log", "fee"), "planner started on haiku", "drafted by haiku", "haiku used")
	s.holds(s.gd("check", "fee"), "reviewer sonnet")
}
