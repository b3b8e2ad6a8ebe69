package e2e

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// Each post's `gd stage done` commits in a worktree, which it could not do from inside the host's sandbox.
func TestRunFillsThePostsOfAStagedFeature(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	const criteria = `[{"id": "C1", "statement": "It says new."}]`
	m := newMill(t, `{"version": 1, "run": {"posts": {"debugger": "fable"}}}`, "w1")
	m.write(".planning/features/renew/spec.json", `{"feature": "renew", "request": "renew it", "complexity": "medium", "profile": "staged",
		"goal": "It says new.", "criteria": `+criteria+`, "invariants": [{"statement": "Short output.", "limit": "1 line"}]}`)
	m.write(".planning/features/renew/decompose.json", `{"feature": "renew", "spec_criteria": `+criteria+`,
		"tasks": [{"id": "w1", "title": "Renew it", "covers": ["C1"], "depends_on": [], "priority": 1, "verify_command": "sh test/w1.sh"}]}`)
	m.write(".planning/features/renew/design.json", `{"feature": "renew", "architectural_surface": false, "adrs": [], "domain_terms": []}`)
	m.plan = strings.Replace(m.plan, `"id": "A1",`, `"id": "A1", "covers": ["C1"],`, 1)
	m.review("renew")
	m.giveGo("renew")

	const done = "gd stage done renew-w1"
	sweep := done + strings.ReplaceAll(" --failing-tests= --static-errors= --broken-invariants= --weak-tests= --odd-input= --failing-dependencies= --races-and-crashes= --permissions=",
		"=", " 'tried it; nothing found'")
	posts := []rig.Script{
		{Name: "haiku", When: plays("coder", ""), Turns: []rig.Turn{rig.Together(m.proveRed(), renew, rig.Bash("cd "+m.path(".planning/worktrees/renew")+" && "+done))}},
		{Name: "fable", When: plays("debugger", ""), Turns: []rig.Turn{rig.Bash(sweep)}},
		{Name: "opus", When: plays("reviewer of one staged task", ""), Turns: []rig.Turn{rig.Together(rig.Bash("sh test/w1.sh"), rig.Bash(done))}},
	}
	m.hire(rig.Options{Scripts: posts})
	m.start().exits(0)
	m.waitsAt("renew-w1", gate.CardSpend)
	m.giveGo("renew-w1")
	m.start().exits(0)

	m.waitsAt("renew", gate.CardMerge)
	m.holds(m.git("show", "gd/renew:src/w1.sh"), "echo new")
	for _, post := range posts {
		requests := m.rig.Requests(post.Name)
		if len(requests) != 2 || requests[0].Turn != 0 || !strings.Contains(requests[0].Model, post.Name) {
			t.Errorf("one fresh session on %s should hold this post: %+v", post.Name, requests)
		}
	}
}
