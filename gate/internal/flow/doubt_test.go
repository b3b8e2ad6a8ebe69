package flow_test

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

var doubted = Verify(event.Verified{Doubts: []view.Doubt{{Kind: view.MutantSurvived, Path: "cart.go", Line: 1}}})

func TestADoubtCallsTheVerifierAndHoldsNothingUp(t *testing.T) {
	const (
		both    = "merge waiting, GO_MISSING, merge card -> opus verifier on cart; person: gd go cart"
		forTask = "verify ready -> opus verifier on t1 in /repo/trees/shop"
	)
	verifier, task := Spawn(event.Verifier), All(Feature, UpToTasks, Task("t1"), UpToVerify, doubted)
	table{
		{"no verifier has read it", nil, both},
		{"CI is due", After{withCI, spendGo, doubted}, "ci ready, CI_NOT_GREEN -> opus verifier on cart; gd ci cart"},
		{"a verifier is at work", After{verifier}, needsMergeGo},
		{"it has gone silent", After{verifier, silence}, both},
		{"it said PASS", After{Verdict("sonnet", doc.Pass)}, needsMergeGo},
		{"it said FAIL", After{Verdict("sonnet", doc.Fail)}, sentToExecutor("VERIFIER_FAILED")},
		{"other content got a PASS", After{Verdict("sonnet", doc.Pass), Edited, doubted}, both},
		{"the person did not wait", After{mergeGo}, needsMerge},
		{"the person sent it back", After{SentBack(view.MergeCard)}, sentToExecutor("GO_MISSING, merge card")},
		{"it was done again, and is doubted again", After{SentBack(view.MergeCard), Attempt, Edited, doubted}, both},
		{"it is a task, which has no card", After{task}, forTask},
		{"the task's verifier is at work", After{task, verifier}, "verify running -> wait"},
		{"that one has gone silent", After{task, verifier, silence}, forTask},
	}.ask(t, stands, UpToVerify, doubted)
}

func TestAMergeCardGoesStaleWhenItsDoubtsChange(t *testing.T) {
	l := Play(Green)
	shown := l.Decision(view.MergeCard, view.Go)
	l.Then(doubted)
	writes, findings := l.Decide(shown, shown.Subjects[0])
	same(t, "the go", written(writes, findings...), "CARD_STALE")
}

var relocked = Verify(event.Verified{Relocked: []event.File{{Path: "cart_test.go", Blob: "longer"}, {Path: "other_test.go"}}})

func TestWhenAnExecutorMayAddToALockedTest(t *testing.T) {
	fail := Verdict("sonnet", doc.Fail)
	table{
		{"there is only a doubt", After{doubted}, "false"},
		{"the verifier said PASS", After{doubted, Verdict("sonnet", doc.Pass)}, "false"},
		{"the verifier said FAIL", After{fail}, "true"},
		{"a verify has added nothing since", After{fail, Attempt, Fails(rule.CheckFailed)}, "true"},
		{"gd has locked it again", After{fail, Attempt, relocked}, "false"},
		{"a replay has locked it again", After{fail, Replayed}, "false"},
		{"a replay has failed", After{fail, Logged(event.Red{Replay: true})}, "true"},
		{"the person sent back a doubted change", After{doubted, SentBack(view.MergeCard)}, "true"},
		{"the person sent back one with no doubt", After{SentBack(view.MergeCard)}, "true"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.It.MayAddToTests()) }, Green)
}

func TestOnlyABounceAboutTheTestsOpensThem(t *testing.T) {
	table{
		{"the tests", After{moved(bounce(cy, view.Tests))}, "true"},
		{"the code", After{moved(bounce(cy, view.Correctness))}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.It.MayAddToTests()) }, stagedTask, upTo(view.Reviewing))
}
