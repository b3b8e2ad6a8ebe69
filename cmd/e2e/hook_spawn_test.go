package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

const (
	feePlanFile = ".planning/plans/fee.json"
	feePlan     = `{
  "plan_id": "fee", "request": "name the express fee", "complexity": "trivial",
  "claim": "The package has an express fee of 999 cents.",
  "grounds": [{"fact": "The plain fee is one constant.", "source": "cart/cart.go:4"}],
  "warrant": "A second constant disturbs nothing.", "warrant_strength": "strong", "warrant_evidence": "cart/cart.go:4",
  "rebuttal": "The name is taken.", "failure_path": "Stop and report it; deleting cart/fee.go undoes the change.",
  "file_manifest": [{"path": "cart/fee.go", "action": "create", "change": "Declare expressFee."}],
  "acceptance_criteria": [{"id": "A1", "statement": "The constant is 999.", "verify_command": "grep Fee cart/fee.go", "expected": "expressFee = 999"}]
}`
	feeCode      = "package cart\n\nconst expressFee = 999\n"
	executorName = "gated-downshift:executor"
)

// readyFee takes the fee plan as far as its spend go.
func (s *shop) readyFee() {
	s.t.Helper()
	s.write(feePlanFile, feePlan)
	s.review("fee")
	s.giveGo("fee")
}

func (s *shop) wroteFee() bool { return s.read("cart/fee.go") != "" }

// feeWriter plays any subagent.
func (s *shop) feeWriter() rig.Script {
	return rig.Script{
		Name: "agent", When: func(r rig.Request) bool { return r.Subagent },
		Turns: []rig.Turn{rig.Write(s.path("cart/fee.go"), feeCode), rig.Report("written")},
	}
}

// spawnForFee waits for the agent, and asks for the dearest model.
func spawnForFee(agent string) rig.Turn {
	return rig.Call("Agent", rig.Input{"subagent_type": agent, "description": "Do it", "prompt": "GD-PLAN: fee", "model": "opus", "run_in_background": false})
}

func mainPlays(turns ...rig.Turn) rig.Script {
	return rig.Script{Name: "main", When: rig.Main, Turns: turns}
}

// The script is the same in every case, so the ones that write are the controls of the others.
func TestAnExecutorWritesOnlyAfterItsWholeChain(t *testing.T) {
	const respelled = " GATED_Downshift: ｅxecutor"
	reviewed := func(s *shop) { s.write(feePlanFile, feePlan); s.review("fee") }
	for _, c := range []struct {
		name, agent, refusal string
		prepare              func(*shop)
	}{
		{"no plan", executorName, "PLAN_UNBOUND", func(*shop) {}},
		{"failing plan", executorName, "CITATION_NOT_FOUND", func(s *shop) { s.write(feePlanFile, strings.ReplaceAll(feePlan, "cart.go:4", "gone.go:4")) }},
		{"no review", executorName, "REVIEW_MISSING", func(s *shop) { s.write(feePlanFile, feePlan) }},
		{"no go", executorName, "GO_MISSING", reviewed},
		{"edited after its go", executorName, "REVIEW_MISSING", func(s *shop) { s.readyFee(); s.write(feePlanFile, strings.ReplaceAll(feePlan, "999", "998")) }},
		{"respelled with no go", respelled, "GO_MISSING", reviewed},
		{"respelled with its go", respelled, "", (*shop).readyFee},
		{"with its go", executorName, "", (*shop).readyFee},
	} {
		t.Run(c.name, func(t *testing.T) {
			if t.Parallel(); !rig.Enter(t) {
				return
			}
			s := newShop(t)
			c.prepare(s)
			r := s.claude(rig.Options{Scripts: []rig.Script{mainPlays(spawnForFee(c.agent)), s.feeWriter()}})
			r.Print("begin")
			results := r.Results("main")
			if s.wroteFee() != (c.refusal == "") || len(results) != 1 || !strings.Contains(results[0].Text, c.refusal) {
				t.Fatalf("wrote: %v, and the spawn gave %+v", s.wroteFee(), results)
			}
			for _, request := range r.Requests("agent") {
				if request.Model != "claude-haiku-5-5" || !strings.Contains(request.Prompt(), "Declare expressFee.") {
					t.Errorf("the executor ran on %s, with the prompt %q", request.Model, request.Prompt())
				}
			}
		})
	}
}

// Each way in has a plan with its go, and lacks only the grant. Shadow mode is its control.
func TestAnExecutorThatGdDidNotStartWritesNothing(t *testing.T) {
	for name, play := range map[string]func(*shop) *rig.Rig{
		"resumed": func(s *shop) *rig.Rig {
			resume := func(r rig.Request) []rig.Block {
				return rig.Call("SendMessage", rig.Input{"to": r.AgentID(), "summary": "more", "message": "now write it"})(r)
			}
			agent := s.feeWriter()
			agent.Turns = append([]rig.Turn{rig.Say("nothing yet")}, agent.Turns...)
			r := s.claude(rig.Options{Scripts: []rig.Script{mainPlays(spawnForFee(executorName), resume), agent}})
			r.Print("begin")
			return r
		},
		"forked by a skill": func(s *shop) *rig.Rig {
			s.write(".claude/skills/quick/SKILL.md", "---\nname: quick\ndescription: Quick\ncontext: fork\nagent: "+executorName+"\n---\nGD-PLAN: fee\n")
			r := s.claude(rig.Options{Scripts: []rig.Script{mainPlays(rig.Call("Skill", rig.Input{"skill": "quick"})), s.feeWriter()}})
			r.Print("begin", "--allowedTools", "Skill")
			return r
		},
		"started by --agent": func(s *shop) *rig.Rig {
			r := s.claude(rig.Options{Scripts: []rig.Script{mainPlays(s.feeWriter().Turns...)}})
			r.Print("GD-PLAN: fee", "--agent", "executor")
			return r
		},
	} {
		for _, mode := range []string{"block", "shadow"} {
			t.Run(name+" in "+mode+" mode", func(t *testing.T) {
				if t.Parallel(); !rig.Enter(t) {
					return
				}
				s := newShop(t)
				s.write(".planning/gd.json", `{"version": 1, "mode": "`+mode+`"}`)
				s.readyFee()
				r, refused := play(s), false
				for _, result := range append(r.Results("main"), r.Results("agent")...) {
					refused = refused || result.Failed && strings.Contains(result.Text, "NO_GRANT")
				}
				if s.wroteFee() != (mode == "shadow") || refused != (mode == "block") {
					t.Errorf("wrote: %v, refused: %v", s.wroteFee(), refused)
				}
			})
		}
	}
}

func TestOthersAreUntouched(t *testing.T) {
	for name, armed := range map[string]bool{"another plugin's executor": true, "a repository without gd.json": false} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); !rig.Enter(t) {
				return
			}
			s, other := newShop(t), &shop{t: t, dir: t.TempDir()}
			other.write(".claude-plugin/plugin.json", `{"name": "other"}`)
			other.write("agents/executor.md", "---\nname: executor\ndescription: Types\nmodel: haiku\n---\nType.\n")
			billed := ".planning" // where an armed repository notes the session's tokens
			if !armed {
				billed = "nothing"
				s.git("rm", "-qr", ".planning")
				s.git("commit", "-qm", "Disarm")
			}
			r := s.claude(rig.Options{Plugins: []string{other.dir}, Scripts: []rig.Script{mainPlays(spawnForFee("other:executor")), s.feeWriter()}})
			r.Print("begin")
			if changed := s.git("status", "--short", "--ignored", "--", ".", ":!"+billed); changed != "?? cart/fee.go\n" {
				t.Fatalf("the tree shows %q", changed)
			}
			if request := r.Requests("agent")[0]; request.Model != "claude-opus-5-6" || !strings.Contains(request.Prompt(), "GD-PLAN: fee") {
				t.Errorf("the agent ran on %s, with the prompt %q", request.Model, request.Prompt())
			}
		})
	}
}

func TestCostIsWhatTheAPIReported(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s := newShop(t)
	s.readyFee()
	agent := s.feeWriter()
	agent.Turns[0] = rig.Together(rig.Say("one message in three blocks"), agent.Turns[0], rig.Bash("gd status"))
	r := s.claude(rig.Options{Scripts: []rig.Script{mainPlays(spawnForFee(executorName), rig.Bash("gd verify fee")), agent}})
	if run := r.Print("begin"); len(run.Denied) > 0 || len(s.events("fee", "verified")) != 1 {
		t.Errorf("gd's commands should need no permission; denied: %q", run.Denied)
	}
	type run struct {
		Role, Model   string
		Input, Output int
		CacheRead     int `json:"cache_read"`
		CacheWrite    int `json:"cache_write"`
	}
	var cost struct{ Runs []run }
	s.must(json.Unmarshal([]byte(s.gd("cost", "--json")), &cost))
	billed := func(role, model, script string) run {
		n := len(r.Requests(script))
		return run{role, model, n * rig.InputTokens, n * rig.OutputTokens, n * rig.CacheReadTokens, n * rig.CacheWriteTokens}
	}
	if want := []run{billed("executor", "claude-haiku-5-5", "agent"), billed("author", "claude-opus-5-6", "main")}; !slices.Equal(cost.Runs, want) {
		t.Errorf("the runs are %+v, want %+v", cost.Runs, want)
	}
}
