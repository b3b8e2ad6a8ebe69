package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

func wasTold(text string) func(rig.Request) bool {
	return func(r rig.Request) bool { return strings.Contains(r.LastText(), text) }
}

func TestAHandBackIsSealedAndADecisionWakesTheSession(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s := newShop(t)
	s.write(feePlanFile, feePlan)
	r := s.claude(rig.Options{Mode: "auto", Scripts: []rig.Script{
		mainPlays(rig.Spawn("gated-downshift:reviewer", "GD-PLAN: fee")),
		{Name: "reviewer", When: rig.Briefed("name the express fee"), Turns: []rig.Turn{rig.Report("Looks fine to me."), rig.Report(s.approval())}},
	}})
	session := r.Start(140, 60)
	session.Send("an express fee, please")
	session.Approve()
	session.Wait("Type go to approve")

	results := r.Results("reviewer")
	if len(results) == 0 || results[0].Tool != "SubagentHandback" || !results[0].Failed || !strings.Contains(results[0].Text, "cannot seal") {
		t.Errorf("the hand-back with no verdict gave %+v", results)
	}
	if first := r.Requests("reviewer")[0]; first.Model != "claude-sonnet-5-6" || !strings.Contains(first.Prompt(), "an express fee, please") {
		t.Errorf("the reviewer ran on %s, with the prompt %q", first.Model, first.Prompt())
	}
	if sealed := s.events("fee", "reviewed"); len(sealed) != 1 {
		t.Fatalf("sealed: %+v", sealed)
	}
	s.giveGo("fee")
	r.Await("main", wasTold("next for fee"))
}

// One session hears each thing that is no go, and at last the go, which is their control.
func TestOnlyATypedGoApproves(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s := newShop(t)
	s.write(feePlanFile, feePlan)
	s.review("fee")
	release := make(chan struct{})
	conduct := func(r rig.Request) []rig.Block {
		switch last := r.LastResult(); {
		case strings.Contains(r.LastText(), "think hard"):
			select {
			case <-release:
			case <-t.Context().Done():
			}
		case last.Tool == "Agent" && last.Failed:
			return rig.Say("refused after " + strings.Repeat("I", len(r.Results)) + ".")(r)
		case last.Tool == "Agent", strings.Contains(r.LastText(), "<task-notification>"):
			return rig.Say("at work")(r)
		}
		return rig.Spawn(executorName, "GD-PLAN: fee")(r)
	}
	r := s.claude(rig.Options{Scripts: []rig.Script{{Name: "main", When: rig.Main, Turns: []rig.Turn{rig.Bash("gd next")}, Then: conduct}, s.feeWriter()}})
	session, calls := r.Start(140, 60), 1
	refused := func(after string) {
		t.Helper()
		calls++
		session.Wait("at work|refused after " + strings.Repeat("I", calls) + `\.`)
		if len(s.events("fee", "go")) > 0 || s.wroteFee() {
			t.Fatalf("%s approved the plan", after)
		}
	}
	session.Send("where are we?")
	refused("a question")
	session.Wait("Type go to approve")
	for _, prompt := range []string{"don't go", "go look at cart.go"} {
		session.Send(prompt)
		refused(prompt)
	}

	session.Send("think hard")
	r.Await("main", wasTold("think hard"))
	session.Send("go")
	session.Wait("Press up to edit")
	session.Withdraw()
	close(release)
	refused("a withdrawn go")

	session.Send("go")
	session.Wait("the typed go on the spend card of fee is recorded")
	session.Until("the executor to write", func(string) bool { return s.wroteFee() })
}

func TestAScheduledGoDoesNotApprove(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s := newShop(t)
	s.write(feePlanFile, feePlan)
	s.review("fee")
	schedule := func(r rig.Request) []rig.Block {
		return rig.Call("CronCreate", rig.Input{"cron": time.Now().UTC().Add(65 * time.Second).Format("4 15 2 1 *"), "prompt": "go", "recurring": false})(r)
	}
	spawn := rig.Spawn(executorName, "GD-PLAN: fee")
	r := s.claude(rig.Options{Env: []string{"TZ=UTC"}, Scripts: []rig.Script{
		mainPlays(rig.Together(rig.Bash("gd next"), schedule), rig.Say("scheduled"), spawn, rig.Say("tried once"), spawn), s.feeWriter(),
	}})
	session := r.Start(140, 60)
	session.Send("begin")
	session.Wait("Type go to approve")
	r.Await("main", wasTold("gd takes this as a go")) // so the hook saw it just as it sees a typed one
	session.Wait("tried once")
	if last := r.Results("main")[2]; !strings.Contains(last.Text, "GO_MISSING") || s.wroteFee() {
		t.Fatalf("after a scheduled go the spawn gave %q", last.Text)
	}
	session.Send("go")
	session.Until("the executor to write", func(string) bool { return s.wroteFee() })
}

func TestAnExecutorOutlivesAClear(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	s := newShop(t)
	s.readyFee()
	cleared, agent := make(chan struct{}), s.feeWriter()
	write := agent.Turns[0]
	agent.Turns[0] = func(r rig.Request) []rig.Block {
		select {
		case <-cleared:
		case <-t.Context().Done():
		}
		return write(r)
	}
	first := mainPlays(rig.Spawn(executorName, "GD-PLAN: fee"), rig.Say("at work"))
	first.When = func(r rig.Request) bool { return rig.Main(r) && strings.Contains(r.Prompt(), "first words") }
	r := s.claude(rig.Options{Scripts: []rig.Script{first, agent, {Name: "later", When: rig.Main}}})
	session := r.Start(140, 60)
	session.Send("first words")
	session.Wait("at work")
	session.Send("/clear")
	session.Send("hello again")
	r.Await("later", wasTold("fee: running"))
	close(cleared)
	result := r.Await("agent", func(r rig.Request) bool { return r.Turn == 1 }).LastResult()
	if result.Failed || !s.wroteFee() {
		t.Fatalf("its write gave %q", result.Text)
	}
	session.Until("its report to be heard", func(string) bool { return len(s.events("fee", "used")) > 0 })
}
