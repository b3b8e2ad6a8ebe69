package flow_test

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhereAFailedVerifyLeadsTo(t *testing.T) {
	const drift = "verify waiting, DRIFT, drift card -> person: gd excuse cart"
	unstarted := Verify(event.Verified{Failures: []rule.Finding{rule.CriterionFailed.At("A1", "", "")}, Unstarted: []string{"A1"}})
	table{
		{"a criterion fails", After{Fails(rule.CriterionFailed)}, sentToExecutor("CRITERION_FAILED")},
		{"a check fails", After{Fails(rule.CheckFailed)}, sentToExecutor("CHECK_FAILED")},
		{"a test was changed, beside drift", After{Fails(rule.TestChanged, rule.Drift)}, sentToExecutor("TEST_CHANGED, DRIFT")},
		{"the base has moved", After{Fails(rule.BaseMoved, rule.CheckFailed)}, "verify blocked, BASE_MOVED, CHECK_FAILED -> gd rebase cart"},
		{"a command cannot be started", After{unstarted}, "verify blocked, CRITERION_FAILED -> gd verify cart"},
		{"other files have changed", After{Drifted}, drift},
		{"the person sent those back", After{Drifted, SentBack(view.DriftCard)}, sentToExecutor("DRIFT")},
		{"the person left them out", After{Drifted, Decided(view.DriftCard, view.LeaveOut)}, needsVerify},
		{"a check was red before", After{RedAnyway}, "verify waiting, CHECK_FAILED, excuse card -> person: gd excuse cart"},
		{"the person excused it", After{RedAnyway, Decided(view.ExcuseCard, view.Excuse)}, needsVerify},
		{"the checks wait for a RED plan", After{beside(Executing), Fails(rule.ChecksWaiting)}, "verify blocked, CHECKS_WAITING -> wait"},
		{"that plan is GREEN now", After{Fails(rule.ChecksWaiting), beside(Green)}, needsVerify},
		{"RED was proven since", After{Fails(rule.TestChanged), Replayed}, needsVerify},
	}.ask(t, stands, UpToVerify)
}

func TestAPassSpeaksOnlyOfWhatWasRun(t *testing.T) {
	table{
		{"a file was edited", After{Edited}, needsVerify},
		{"a check was added, and got its go", After{newCheck, spendGo}, needsVerify},
		{"that check has run", After{newCheck, spendGo, Verified}, needsMergeGo},
		{"it was rebased", After{rebased}, needsVerify},
		{"its ledger was repaired", After{repaired, spendGo}, needsVerify},
		{"another version was verified since", After{Amended, Verified, Plan("cart")}, needsVerify},
		{"another executor has run", After{Attempt}, needsVerify},
		{"another plan left files behind", After{Logged(event.Excused{LeftBy: "pay"})}, needsMergeGo},
		{"RED was proven again", After{Replayed}, needsMergeGo},
	}.ask(t, stands, Green)
}

func TestOnlyAnotherModelsPassOfThisContentCounts(t *testing.T) {
	const failed = "execute ready, VERIFIER_FAILED -> sonnet executor on cart"
	verifier, pass, fail := Spawn(event.Verifier), Verdict("opus", doc.Pass), Verdict("opus", doc.Fail)
	faults := func(source string, blocking bool) Act {
		return Verdict("opus", doc.Fail, doc.Remark{Source: source, Blocking: blocking})
	}
	table{
		{"gd's own checks have passed", nil, needsVerifier},
		{"a verifier is at work", After{verifier}, "verify running, NOT_READY -> wait"},
		{"it has gone silent", After{verifier, silence}, "verify ready, NOT_READY, stalled -> opus verifier on cart"},
		{"it said PASS", After{pass}, needsMergeGo},
		{"the executor's model said PASS", After{Verdict("claude-sonnet-5", doc.Pass)}, "verify blocked, REVIEW_SAME_MODEL -> opus verifier on cart"},
		{"that is allowed", After{sameModel, Verdict("sonnet", doc.Pass)}, needsMergeGo},
		{"another model then said PASS", After{Verdict("sonnet", doc.Pass), pass}, needsMergeGo},
		{"the executor's model said FAIL", After{Verdict("sonnet", doc.Fail)}, failed},
		{"the content changed after the PASS", After{pass, Edited, Verified}, needsVerifier},
		{"it said FAIL", After{fail}, failed},
		{"a second verifier passed the same content", After{fail, pass}, failed},
		{"the content changed after the FAIL", After{fail, Attempt, Edited, Verified}, needsVerifier},
		{"it faults a locked test", After{faults("cart_test.go:9", true)}, failed},
	}.ask(t, stands, weak, Green)
}

func TestAVerifierThatWasNotNeeded(t *testing.T) {
	table{
		{"is waited for", After{Spawn(event.Verifier)}, "verify running, NOT_READY -> wait"},
		{"is not waited for once silent", After{Spawn(event.Verifier), silence}, needsMergeGo},
		{"can still fail the work", After{Verdict("opus", doc.Fail)}, sentToExecutor("VERIFIER_FAILED")},
	}.ask(t, stands, Green)
}

func TestTheLastWordOnAPathCounts(t *testing.T) {
	left := event.File{Path: "left", Blob: "1"}
	x := Play(
		Logged(event.Excused{Paths: []string{"a", "b"}}), Logged(event.Excused{Paths: []string{"b", "c", "d"}, Include: true}),
		Logged(event.Excused{Paths: []string{"d"}, Checks: []string{"lint"}}), Logged(event.Excused{LeftBy: "pay", Left: []event.File{left}}),
	).It.Excusals()
	same(t, "excusals", x, flow.Excusals{LeftOut: []string{"a", "d"}, Included: []string{"b", "c"}, Checks: []string{"lint"}, Left: []event.File{left}})
	for file, want := range map[event.File]bool{{Path: "a", Blob: "2"}: true, {Path: "b"}: false, left: true, {Path: "left", Blob: "2"}: false} {
		same(t, fmt.Sprint("leaves ", file), x.Leaves(file), want)
	}
}

func TestWhichRunsStillSpeak(t *testing.T) {
	runs := func(labels ...string) []event.Ran { // one that ends in ! has failed
		return lists.Map(labels, func(label string) event.Ran { return event.Ran{Label: label[:1], Command: label, OK: len(label) == 1} })
	}
	red := func(labels ...string) Act { return Logged(event.Red{Runs: runs(labels...)}) }
	verified := func(labels ...string) Act { return Logged(event.Verified{Runs: runs(labels...)}) }
	commands := func(runs []event.Ran) []string { return lists.Map(runs, func(r event.Ran) string { return r.Command }) }
	table{
		{"RED was tried twice", After{red("a!", "b!"), red("a")}, "[b! a], failing []"},
		{"RED failed", After{red("a", "b!")}, "[a b!], failing [b!]"},
		{"verify has run since", After{red("a", "b!", "c"), verified("c!")}, "[a c!], failing [c!]"},
		{"another executor has started", After{verified("a!"), executor}, "[a!], failing []"},
		{"CI failed", After{verified("a"), Logged(event.CI{Run: &runs("z!")[0]}), Logged(event.CI{})}, "[a], failing [z!]"},
		{"its feature failed", After{Logged(event.Reopened{Runs: runs("z!")})}, "[], failing [z!]"},
	}.ask(t, func(l *Line) string {
		return fmt.Sprintf("%v, failing %v", commands(l.It.Runs()), commands(l.It.Failing()))
	})
}
