package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestAnExecutorsTurn(t *testing.T) {
	notRed := Logged(event.Red{Failures: Findings(rule.NotRed)})
	revoked := func(l *Line) {
		l.Then(Logged(event.Red{Failures: Findings(rule.NotRed), Revoked: []doc.Hash{flow.ProofKey(l.It.Provable()[0])}}))
	}
	table{
		{"it has been quiet for a while", After{Executing, Later(15*time.Minute - 1)}, executing},
		{"it has gone silent", After{Executing, silence}, "execute ready, stalled -> haiku executor on cart"},
		{"it is slow, but alive", After{Executing, silence, Alive}, executing},
		{"it was alive, and has gone silent", After{Executing, Alive, silence}, "execute ready, stalled -> haiku executor on cart"},
		{"it never started", After{Executing, Ends(event.NeverStarted)}, needsExecutor},
		{"it was killed", After{Executing, Ends(event.Killed)}, needsVerify},
		{"it stopped because its test was not RED", After{Executing, notRed, finished}, sentToExecutor("NOT_RED")},
		{"the next one did not try RED", After{Executing, notRed, finished, Attempt}, needsVerify},
		{"gd verified that work all the same", After{Executing, notRed, finished, Fails(rule.RedMissing)}, sentToExecutor("RED_MISSING")},
		{"it verified its own work, and has not stopped", After{Executing, Red, Verified}, needsMergeGo},
		{"its own verify failed", After{Executing, Red, Fails(rule.CriterionFailed)}, executing},
		{"a replay showed its RED to be false", After{Green, revoked}, sentToExecutor("NOT_RED")},
		{"the plan was amended and got a new go", After{Green, Amended, UpToExecutor}, needsExecutor},
		{"that version was verified with no executor", After{Green, Amended, UpToExecutor, Verified}, needsMergeGo},
		{"a spike's has finished", After{spike, Attempt}, "execute done, NOT_READY"},
	}.ask(t, stands)
}

func TestAGoPaysForThreeAttempts(t *testing.T) {
	failed := All(Attempt, Fails(rule.CriterionFailed))
	again := sentToExecutor("CRITERION_FAILED")
	olderGo := func(l *Line) {
		given := last[event.Go](l)
		given.LastModel = ""
		l.Then(Logged(given))
	}
	table{
		{"one has failed", After{failed}, again},
		{"two have failed", After{Times(2, failed)}, lastAttempt},
		{"two have failed under a card that named no stronger model", After{olderGo, Times(2, failed)}, again},
		{"three have failed", After{Times(3, failed)}, "execute waiting, ATTEMPTS_SPENT, CRITERION_FAILED, spend card -> person: gd go cart"},
		{"the person paid for three more", After{Times(3, failed), spendGo}, again},
		{"the third is at work", After{Times(2, failed), executor}, executing},
		{"the third has gone silent", After{Times(2, failed), executor, silence}, "execute waiting, ATTEMPTS_SPENT, spend card, stalled -> person: gd go cart"},
		{"the third passed", After{Times(2, failed), Attempt, Red, Verified}, needsMergeGo},
		{"one of three never started", After{executor, Ends(event.NeverStarted), Times(2, failed)}, lastAttempt},
		{"one of three was interrupted", After{unattended(), Ends(event.Interrupted), Times(2, failed)}, lastAttempt},
		{"the environment failed one of three", After{executor, Ends(flow.Faulted), Times(2, failed)}, lastAttempt},
		{"one of three was for another version", After{Amended, Attempt, Plan("cart"), Times(2, failed)}, lastAttempt},
	}.ask(t, stands, UpToExecutor)
}

func TestWhatEndsAGrant(t *testing.T) {
	table{
		{"nothing", nil, "true"},
		{"a verify that it can still mend", After{Fails(rule.CriterionFailed)}, "true"},
		{"a verify on a base that has moved", After{Fails(rule.BaseMoved)}, "true"},
		{"a verify that passes", After{Verified}, "false"},
		{"a verify that finds only drift", After{Drifted}, "false"},
		{"its stop", After{finished}, "false"},
		{"a person's no", After{Logged(event.Rejected{})}, "false"},
		{"a move to a worktree", After{Branched}, "false"},
		{"an amendment", After{Amended}, "false"},
		{"a new check", After{newCheck}, "false"},
		{"the loss of the plan", After{PlanDeleted}, "false"},
		{"damage", After{Damaged}, "false"},
		{"a repair", After{repaired}, "false"},
		{"a cancel", After{Canceled}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.Grant(l.It) != nil) }, Executing)
}

func TestTwoPlansDoNotWorkInOneFile(t *testing.T) {
	const (
		queued = "execute blocked, MANIFEST_OVERLAP -> wait"
		amend  = "execute blocked, MANIFEST_OVERLAP -> write cart.json"
	)
	shared := Touches("cart.go")
	table{
		{"the other works in other files", After{beside(Executing), UpToExecutor}, needsExecutor},
		{"the other has not started", After{beside(shared, UpToExecutor), UpToExecutor}, needsExecutor},
		{"the other has started", After{beside(shared, Executing), UpToExecutor}, queued},
		{"the second of two others has", After{Meanwhile(Plan("fee"), Executing), beside(shared, Executing), UpToExecutor}, queued},
		{"the other is a spike", After{beside(shared, spike, Attempt), UpToExecutor}, queued},
		{"the other has since dropped the file", After{beside(shared, Executing, Plan("pay")), UpToExecutor}, queued},
		{"the other has landed", After{beside(shared, Green, Landed), UpToExecutor}, needsExecutor},
		{"the other has a worktree", After{beside(shared, Branched, Executing), UpToExecutor}, needsExecutor},
		{"each wants a file of the other", After{Green, beside(Executing, shared), Touches("pay.go"), UpToExecutor}, amend},
		{"it is RED, so the other waits for it", After{UpToVerify, beside(Executing), Touches("pay.go"), UpToExecutor}, amend},
	}.ask(t, stands)
}

func TestAWorktreeIsOfferedOnlyToAPlanThatCanHaveOne(t *testing.T) {
	table{
		{"a plan", After{beside(Touches("cart.go"), Executing), UpToExecutor}, "true"},
		{"a task", After{Feature, UpToTasks, Task("t2"), Touches("t1.go"), Executing, Task("t1"), UpToExecutor}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(strings.Contains(l.Locate(l.It).Findings[0].Fix, "gd branch")) })
}

func TestWhenAPlanMayHaveLeftFailingTests(t *testing.T) {
	table{
		{"it has not started", After{UpToExecutor}, "false"},
		{"its executor is at work", After{Executing}, "true"},
		{"its executor stopped before RED", After{Executing, finished}, "false"},
		{"its executor stopped after RED", After{UpToVerify}, "true"},
		{"its tests pass", After{Green}, "false"},
		{"its tests pass, and another executor is at work", After{Green, executor}, "true"},
		{"its tests fail", After{UpToVerify, Fails(rule.CriterionFailed)}, "true"},
		{"only a check fails", After{UpToVerify, Fails(rule.CheckFailed)}, "false"},
		{"a refactor is at work", After{Refactor, Executing}, "false"},
		{"a refactor's tests fail", After{Refactor, UpToVerify, Fails(rule.CriterionFailed)}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.IsRed(l.It)) })
}

func TestWhatTheNextExecutorIsTold(t *testing.T) {
	table{
		{"it is the first", After{UpToExecutor}, ""},
		{"the work passed", After{Green}, ""},
		{"verify failed", After{UpToVerify, Fails(rule.CheckFailed)}, "CHECK_FAILED"},
		{"it failed on the last attempt", After{UpToVerify, Attempt, Attempt, Fails(rule.CheckFailed)}, "CHECK_FAILED"},
		{"another plan is in the way", After{UpToVerify, Fails(rule.CheckFailed), beside(Touches("cart.go"), Executing)}, "CHECK_FAILED"},
		{"the base has moved", After{UpToVerify, Fails(rule.BaseMoved)}, "BASE_MOVED"},
		{"the person sent it back", After{Green, SentBack(view.MergeCard)}, "GO_MISSING"},
	}.ask(t, func(l *Line) string { return rule.Names(l.Setbacks(l.It)) })
}

func TestTheExecutorIsTheModelThatReallyRan(t *testing.T) {
	ran := func(ending event.Ending) Act {
		return Logged(event.Stopped{Spawn: "executor-1", Ending: ending, Model: "opus"})
	}
	table{
		{"none has started", nil, "haiku"},
		{"the route has changed since", After{Attempt, weak}, "haiku"},
		{"the host ran another", After{executor, ran(event.Finished)}, "opus"},
		{"the host never started it", After{executor, ran(event.NeverStarted)}, "haiku"},
	}.ask(t, func(l *Line) string { return string(l.It.Executor()) })
}

// unattended starts an executor as gd run does, for these failures.
func unattended(setbacks ...rule.Rule) Act {
	return Spawn(event.Executor, func(s *event.Spawned) { s.Unattended = &event.Unattended{Setbacks: Findings(setbacks...)} })
}

func TestAnAgentThatGdStarted(t *testing.T) {
	dies := func(l *Line) { l.Dead = append(l.Dead, last[event.Spawned](l).Spawn) }
	cut := Ends(event.Interrupted)
	table{
		{"is at work while its process lives", After{unattended(), silence}, executing},
		{"is due again once it was interrupted", After{unattended(), cut}, needsExecutor},
		{"is due again for the same failures", After{Attempt, Fails(rule.CriterionFailed), unattended(rule.CriterionFailed), cut}, sentToExecutor("CRITERION_FAILED")},
		{"leaves work that can be verified", After{unattended(), cut, Red, Verified}, needsMergeGo},
	}.ask(t, stands, UpToExecutor)
	table{
		{"keeps others out", After{unattended()}, "true"},
		{"makes way once its process is gone", After{unattended(), dies}, "false"},
		{"makes way once it has ended", After{unattended(), finished}, "false"},
		{"is not a session's agent, which may be replaced", After{executor}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.Taken(l.It) != nil) }, UpToExecutor)
}

func TestWhenAnExecutorRepeatsItself(t *testing.T) {
	fails := func(blob event.OID, r rule.Rule) Act {
		return All(Attempt, Verify(event.Verified{Files: []event.File{{Path: "cart.go", Blob: blob}}, Failures: Findings(r)}))
	}
	first := fails("a", rule.CriterionFailed)
	table{
		{"it has not run", nil, "false"},
		{"it has failed once", After{first}, "false"},
		{"the same diff fails in the same way", After{first, first}, "true"},
		{"the diff is another", After{first, fails("b", rule.CriterionFailed)}, "false"},
		{"the failure is another", After{first, fails("a", rule.CheckFailed)}, "false"},
		{"the second is at work", After{first, executor}, "false"},
		{"a person has said go since the first", After{first, Logged(event.Go{}), first}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.It.Repeats()) }, UpToExecutor)
}
