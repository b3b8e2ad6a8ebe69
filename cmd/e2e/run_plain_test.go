package e2e

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// What one scripted request costs.
const opusUSD, sonnetUSD = 0.0007, 0.00035

func (m *mill) wantSpent(state gate.RunState, usd float64) {
	m.t.Helper()
	if math.Abs(state.Budget.Spent-usd) > 1e-7 || math.Abs(state.Items[0].USD-usd) > 1e-7 {
		m.t.Errorf("it should have spent $%v: %+v", usd, state)
	}
}

func TestAWatchTakesARequestDownTheLine(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	const id = "renew-w1"
	m := newMill(t, `{"version": 1}`, "w1")
	m.plan = strings.Replace(m.plan, "medium", "complex", 1) // which needs a verifier
	revise, err := os.ReadFile("../../testdata/verdicts/review-revise.json")
	m.must(err)
	draft := func(claim string) rig.Turn {
		return rig.Say("```json\n" + strings.Replace(reworded(m.plan, "w1"), "It says new.", claim, 1) + "```")
	}
	m.hire(rig.Options{Settings: `{"permissions": {"allow": ["Bash", "Write"]}}`, Scripts: []rig.Script{
		{Name: "mender", When: plays("planner", ""), Turns: []rig.Turn{
			rig.Together(rig.Write("by-author", "code\n"), rig.Bash("touch by-author")), draft("It speaks."), draft("It says new."),
		}},
		{Name: "revise", When: once(plays("reviewer", "")), Then: rig.Say(string(revise))},
	}})

	watch := m.start("--watch", "--json", "--request", "renew w1")
	for _, card := range []gate.CardKind{gate.CardSpend, gate.CardMerge} {
		m.until("a card is open", func() bool { d, _ := m.line.Detail(t.Context(), id); return d.WaitingFor == card })
		m.giveGo(id)
	}
	m.until("it has landed", func() bool { d, _ := m.line.Detail(t.Context(), id); return d.State == gate.StateDone })
	m.must(watch.cmd.Process.Signal(os.Interrupt))
	state := m.state(watch.exits(0))

	if len(refusals(m.rig, "mender")) != 2 || m.read("by-author") != "" {
		t.Errorf("the author's calls gave %+v", m.rig.Results("mender"))
	}
	m.holds(m.rig.Requests("mender")[2].LastText(), "Add a criterion for Total")
	for script, family := range map[string]string{"mender": "opus", "reviewer": "sonnet", "executor": "sonnet", "verifier": "opus"} {
		requests := m.rig.Requests(script)
		m.holds(requests[len(requests)-1].Model, family)
	}
	m.holds(watch.stderr.String(), "author started on opus", "review REVISE", "verifier PASS")
	m.holds(m.git("show", "HEAD:src/w1.sh"), "echo new")
	m.wantSpent(state, 4*opusUSD+4*sonnetUSD)
}

func TestTheBudgetEndsAnAgentThatGoesOnAndOn(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	m := newMill(t, `{"version": 1}`, "w1")
	m.hire(rig.Options{Scripts: []rig.Script{{
		Name: "reader", When: func(r rig.Request) bool { return plays("planner", "")(r) && len(m.rig.Requests("reader")) < 3 },
		Then: rig.Call("Read", rig.Input{"file_path": "notes.md"}),
	}}})
	m.holds(m.start("--budget", "0.002", "--request", "renew w1").exits(1), "of the budget of $0.0020 is spent")
	m.wantSpent(m.state(m.start("--json").exits(1)), 3*opusUSD)

	// The request that goes over the budget is paid for, so the plan in it is kept.
	m.wantSpent(m.state(m.start("--json", "--budget", "0.0025").exits(1)), 4*opusUSD)
	m.holds(m.read(".planning/plans/renew-w1.json"), "It says new.")
}

func TestCtrlCEndsEveryChildAndKeepsTheCost(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	m := newMill(t, `{"version": 1, "run": {"sandbox": false}}`, "w1")
	m.plan = strings.Replace(m.plan, `"strong"`, `"weak"`, 1) // which gets sonnet
	id := m.approved("w1")
	m.hire(rig.Options{Scripts: []rig.Script{{Name: "hang", When: once(plays("executor", "")), Then: rig.Together(m.proveRed(), rig.Bash(hang))}}})
	run := m.start("--json")
	m.untilAnAgentHangs()
	m.must(run.cmd.Process.Signal(os.Interrupt))
	m.wantSpent(m.state(run.exits(3)), sonnetUSD)
	if left := m.processes(); len(left) > 0 {
		t.Fatalf("it has left %q", left)
	}
	m.start().exits(0)
	m.waitsAt(id, gate.CardMerge)
	m.holds(m.rig.Requests("executor")[0].Prompt(), "interrupted")
}

func TestRunSaysWhatTheHostLacks(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	m := newMill(t, `{"version": 1}`, "w1")
	m.hire(rig.Options{Env: []string{"ANTHROPIC_API_KEY="}})
	m.holds(m.start("--request", "renew w1").exits(1), "has no login", "claude auth login")

	onlyGit := t.TempDir()
	m.must(os.Symlink("/usr/bin/git", onlyGit+"/git"))
	m.hire(rig.Options{Env: []string{"PATH=" + onlyGit}})
	m.holds(m.start().exits(1), "claude is not on PATH")

	m.hire(rig.Options{})
	m.start().exits(0)
	m.waitsAt("renew-w1", gate.CardSpend)
}
