package flow_test

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// reports answers with what an agent's last message means.
func reports(agent event.SpawnID, text string) func(*Line) string {
	return func(l *Line) string {
		writes, err := l.RecordReport(l.It, agent, "", text)
		if err != nil {
			return "sent back"
		}
		return written(writes)
	}
}

func reviewSaying(verdict, evidence string) string {
	return fmt.Sprintf(`{"verdict": %q, "findings": [{"blocking": %v, "text": "so"}], "checks": {"feasibility": {"pass": true, "evidence": "fine"},
		"completeness": {"pass": true, "evidence": "fine"}, "scope": {"pass": true, "evidence": %q}}}`, verdict, verdict == "REVISE", evidence)
}

func TestAnApprovalMustCiteAPlaceThatExists(t *testing.T) {
	for report, want := range map[string]string{
		reviewSaying("APPROVE", "looks fine"):                 "sent back",
		reviewSaying("APPROVE", "see pay.go:1"):               "sent back",
		reviewSaying("APPROVE", "see cart.go:2"):              "sent back",
		reviewSaying("APPROVE", "see cart.go:0"):              "sent back",
		reviewSaying("APPROVE", "see ../cart.go:1"):           "sent back",
		reviewSaying("APPROVE", "see cart.go:1."):             "cart reviewed",
		reviewSaying("APPROVE", "one sum (`cart.go:1-3`)"):    "cart reviewed",
		reviewSaying("APPROVE", "/repo/cart.go#L1 adds them"): "cart reviewed",
		reviewSaying("REVISE", "looks wrong"):                 "cart reviewed",
		"APPROVE":                                             "sent back",
	} {
		same(t, report, reports("reviewer-1", report)(Play(Checked, Spawn(event.Reviewer))), want)
	}
}

func TestOnlyTheFirstVerdictOfAnAwaitedAgentCounts(t *testing.T) {
	table{
		{"it has been killed", After{Ends(event.Killed)}, ""},
		{"the ledger is damaged", After{Damaged}, ""},
		{"the plan was canceled", After{Canceled}, ""},
		{"another reviewer was quicker", After{Revised}, "cart stopped"},
	}.ask(t, reports("reviewer-1", reviewSaying("APPROVE", "cart.go:1")), Checked, Spawn(event.Reviewer))

	const pass = `{"verdict": "PASS", "evidence": "I ran it."}`
	table{
		{"it was never started", nil, ""},
		{"it is at work", After{Spawn(event.Verifier)}, "cart judged"},
		{"it has spoken", After{Verdict("opus", doc.Fail)}, ""},
		{"another verifier was quicker", After{Spawn(event.Verifier), Verdict("opus", doc.Fail)}, "cart stopped"},
	}.ask(t, reports("verifier-1", pass), Green)
	same(t, "no verdict", reports("verifier-1", "it is fine")(Play(Green, Spawn(event.Verifier))), "sent back")
}

func TestHowAnExecutorsReportEndsIt(t *testing.T) {
	for report, want := range map[string]string{
		" done\n": "finished: done",
		"":        "finished: (no report)",
		"I tried.\n**CANNOT BE DONE:** there is no fee": "cannot_be_done: there is no fee",
		"CANNOT BE DONE":                       "cannot_be_done: (no reason given)",
		"I did not need to say CANNOT BE DONE": "finished: I did not need to say CANNOT BE DONE",
	} {
		l := Play(Executing)
		writes, _ := l.RecordReport(l.It, "executor-1", "", report)
		l.Append(writes...)
		same(t, report, string(last[event.Stopped](l).Ending)+": "+last[event.Stopped](l).Report, want)
	}
}

func TestAPlanThatCannotBeDoneWaitsForItsAuthor(t *testing.T) {
	const unworkable = "execute blocked, PLAN_UNWORKABLE -> write cart.json"
	gaveUp := All(executor, Ends(event.GaveUp))
	table{
		{"the executor says so", After{gaveUp}, unworkable},
		{"it says so after a failed verify", After{Attempt, Fails(rule.CriterionFailed), gaveUp}, unworkable},
		{"the plan is amended", After{gaveUp, Amended}, needsReview},
		{"the new plan has its go", After{gaveUp, Amended, UpToExecutor}, needsExecutor},
		{"the person says go all the same", After{gaveUp, spendGo}, needsExecutor},
		{"a wrong test was corrected", After{gaveUp, Replayed}, needsVerify},
		{"it used no attempt", After{Attempt, Attempt, gaveUp, Replayed, Fails(rule.CriterionFailed)}, lastAttempt},
	}.ask(t, stands, UpToExecutor)
}

func TestAPlannerEndsWithItsPlan(t *testing.T) {
	for ran, want := range map[route.Model]string{"": "cart drafted", "claude-opus-5": "cart drafted", "gpt-6": "cart drafted, cart stopped"} {
		l := Play(Spawn(event.Planner, func(s *event.Spawned) { s.Model = "opus" }))
		same(t, "before", stands(l), "plan running -> wait")
		writes := l.It.Delivered("planner-1", ran)
		same(t, string(ran), written(writes), want)
		l.Append(writes...)
		same(t, "awaited", l.It.Awaits("planner-1"), false)
	}
	same(t, "an executor is awaited after a draft", Play(Executing, Logged(event.Drafted{Author: "haiku"})).It.Awaits("executor-1"), true)
}

func TestASessionAbandonsOnlyItsOwnAgentsAtWork(t *testing.T) {
	l := Play(UpToExecutor, Attempt, executor)
	same(t, "its own", flow.Abandon(l.It, "s1"), []flow.Write{{ID: "cart", Data: event.Stopped{Spawn: "executor-2", Ending: event.Killed}}})
	same(t, "another's", written(flow.Abandon(l.It, "s2")), "")
}

func TestTokensAreRecordedOnce(t *testing.T) {
	old, news := event.Used{Spawn: "a"}, event.Used{Spawn: "b"}
	same(t, "new", flow.Used(Play(Logged(old)).It, old, news), []flow.Write{{ID: "cart", Data: news}})
	same(t, "damaged", written(flow.Used(Play(Damaged).It, news)), "")
}
