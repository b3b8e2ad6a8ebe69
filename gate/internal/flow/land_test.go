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

func TestTheMergeGoBindsToContentAndTarget(t *testing.T) {
	back := SentBack(view.MergeCard)
	table{
		{"the same content was verified again", After{mergeGo, Verified}, needsMerge},
		{"the same content stands on another commit", After{mergeGo, Edited, Verify(event.Verified{Files: []event.File{{Path: "cart.go", Blob: "edit-0"}}})}, needsMerge},
		{"the content has changed", After{mergeGo, Edited, Verified}, needsMergeGo},
		{"the checkout is on another branch", After{mergeGo, func(l *Line) { l.OnBranch = "release" }}, needsMergeGo},
		{"it was sent back", After{back}, "execute ready, GO_MISSING, merge card -> haiku executor on cart"},
		{"it was sent back on its last attempt", After{Attempt, Attempt, Verified, back}, "execute waiting, ATTEMPTS_SPENT, GO_MISSING, spend card -> person: gd go cart"},
		{"the person then changed their mind", After{back, mergeGo}, needsMerge},
		{"an executor then changed nothing", After{back, Attempt, Verified}, needsMergeGo},
	}.ask(t, stands, Green)
}

func TestWorkThatGitWouldNotTake(t *testing.T) {
	unlanded := func(r rule.Rule) Act { return Logged(event.Unlanded{Failure: Findings(r)[0]}) }
	refused := unlanded(rule.LandRefused)
	table{
		{"its target has moved", After{mergeGo, unlanded(rule.BaseMoved)}, "merge blocked, BASE_MOVED -> gd rebase cart"},
		{"other files have changed", After{mergeGo, unlanded(rule.Drift)}, "verify ready, DRIFT -> gd verify cart"},
		{"a hook refused it", After{mergeGo, refused}, "merge blocked, LAND_REFUSED -> gd merge cart"},
		{"it was verified since", After{mergeGo, refused, Verified}, needsMerge},
		{"it was committed since", After{mergeGo, refused, Logged(event.Committed{})}, needsMerge},
		{"CI was read since", After{mergeGo, refused, CI(event.CIGreen)}, needsMerge},
		{"it has no merge go anyway", After{refused}, needsMergeGo},
	}.ask(t, stands, Green)
}

func TestWhenAVerificationStandsWhole(t *testing.T) {
	table{
		{"it never ran", After{UpToVerify}, "false"},
		{"it passed", After{Green}, "true"},
		{"the files have changed since", After{Green, Edited}, "true"},
		{"it failed", After{UpToVerify, Drifted}, "false"},
		{"the plan was amended", After{Green, Amended}, "false"},
		{"another executor has started", After{Green, executor}, "false"},
		{"it was reopened", After{Green, Logged(event.Reopened{})}, "false"},
		{"the ledger is damaged", After{Green, Damaged}, "false"},
		{"it has landed", After{Green, Landed}, "false"},
		{"it lacks its verifier", After{weak, Green}, "false"},
		{"its verifier said PASS", After{weak, Green, Verdict("opus", doc.Pass)}, "true"},
		{"the executor's model said PASS", After{weak, Green, Verdict("sonnet", doc.Pass)}, "false"},
		{"a verifier said FAIL", After{Green, Verdict("opus", doc.Fail)}, "false"},
		{"a staged task's reviewer passed it", After{stagedTask, upTo(view.StageDone)}, "true"},
		{"that task is going round again", After{stagedTask, upTo(view.StageDone), Logged(event.Reopened{}), upTo(view.DebuggerReady)}, "false"},
		{"that task was reopened and only verified", After{stagedTask, upTo(view.StageDone), Logged(event.Reopened{}), Verified}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.IsVerified(l.It)) })
}

func TestALandingIsToldToAllItConcerns(t *testing.T) {
	fixes := Logged(event.Drafted{Fixes: "pay"})
	table{
		{"a plan", nil, "cart landed"},
		{"a task", After{Feature, Task("t1")}, "shop task_done, t1 landed"},
		{"a fix", After{beside(Landed, Incident), fixes, bySonnet}, "pay closed, cart landed"},
		{"a fix of what is closed already", After{beside(Landed, Incident, Logged(event.Closed{})), fixes}, "cart landed"},
	}.ask(t, func(l *Line) string { return written(l.Land(l.It, event.Landed{})) })
	same(t, "the feature's event", last[event.TaskDone](Play(TasksDone)), event.TaskDone{Task: "t3", Plan: "t3", Commit: "c0ffee", Paths: []string{"t3.go"}})
}
