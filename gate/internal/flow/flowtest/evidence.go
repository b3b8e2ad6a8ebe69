package flowtest

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// head names the item's files as they are now.
func (l *Line) head(it *flow.Item) event.OID {
	return event.OID(fmt.Sprint("edit-", l.state(it.ID).edits))
}

// Edited changes a plan's files, or moves the head of a feature's branch.
func Edited(l *Line) { l.state(l.It.ID).edits++ }

// Branched gives the item a branch, in the worktree "trees/ID".
func Branched(l *Line) {
	l.Then(Logged(event.Branched{Dir: "trees/" + string(l.It.ID), Branch: flow.BranchName(l.It.ID), Target: "main"}))
}

// Red is a run of gd red that proves every criterion, and locks the tests.
func Red(l *Line) { l.Then(Logged(l.red(false))) }

// Replayed is Red, by replay.
func Replayed(l *Line) { l.Then(Logged(l.red(true))) }

func (l *Line) red(replay bool) event.Red {
	red := event.Red{Replay: replay}
	for _, c := range l.It.Provable() {
		proof := event.Proof{Key: flow.ProofKey(c), Against: "before"}
		if test := c.FailingTest; test != nil && !test.Inline {
			proof.Locks = []event.File{{Path: test.Files[0], Blob: l.head(l.It)}}
		}
		red.Proofs = append(red.Proofs, proof)
	}
	return red
}

// Verify is a run of gd verify on the item as it is, with the failures and excuses of v.
func Verify(v event.Verified) Act {
	return func(l *Line) {
		v := v
		v.Hash, v.Binding, v.Head, v.NeedsVerifier = l.It.Hash(), l.Binding(l.It), l.head(l.It), l.NeedsVerifier(l.It)
		if l.It.Kind == view.Plan && v.Files == nil {
			v.Files = []event.File{{Path: string(l.It.ID) + ".go", Blob: v.Head}}
		}
		l.Then(Logged(v))
	}
}

// Verified is a run of gd verify that passes.
func Verified(l *Line) { l.Then(Verify(event.Verified{})) }

// Fails is a run of gd verify that fails for these rules.
func Fails(rules ...rule.Rule) Act { return Verify(event.Verified{Failures: Findings(rules...)}) }

// Drifted is a run of gd verify that finds a.txt and b.txt changed, outside the manifest.
func Drifted(l *Line) {
	l.Then(Verify(event.Verified{Failures: Findings(rule.Drift), Drift: []string{"a.txt", "b.txt"}}))
}

// RedAnyway is a run of gd verify in which the check "lint" fails, as it does without the change.
func RedAnyway(l *Line) {
	l.Then(Verify(event.Verified{Failures: []rule.Finding{rule.CheckFailed.At("lint", "", "")}, RedAnyway: []string{"lint"}}))
}

// CI is a reading of CI on the verified content.
func CI(state event.CIState) Act {
	return func(l *Line) {
		v := l.It.LastVerified()
		l.Then(Logged(event.CI{Content: v.Content(), Commit: v.Head, State: state, Summary: "3 jobs"}))
	}
}

// Landed puts the item on its target branch.
func Landed(l *Line) { l.Append(l.Land(l.It, event.Landed{Commit: "c0ffee"})...) }

// Incident records an escape against the item.
func Incident(l *Line) { l.Then(Logged(event.Incident{By: event.By{Note: "it broke"}})) }

// The acts below take a new item a long way at once.

// UpToExecutor has a plan reviewed and given its spend go.
func UpToExecutor(l *Line) { l.Then(Approved, Go(view.SpendCard)) }

// Executing is UpToExecutor, with "executor-1" at work.
func Executing(l *Line) { l.Then(UpToExecutor, Spawn(event.Executor)) }

// Attempt is an executor that starts and finishes.
func Attempt(l *Line) { l.Then(Spawn(event.Executor), Ends(event.Finished)) }

// UpToVerify is Executing, after which the executor proves RED and finishes.
func UpToVerify(l *Line) { l.Then(Executing, Red, Ends(event.Finished)) }

// Green is UpToVerify, after which gd verify passes.
func Green(l *Line) { l.Then(UpToVerify, Verified) }

// UpToTasks has a feature reviewed, given its scope go, and branched.
func UpToTasks(l *Line) { l.Then(Approved, Go(view.ScopeCard), Branched) }

// TasksDone writes "shop" and lands all its tasks.
func TasksDone(l *Line) {
	l.Then(Feature, UpToTasks, Task("t1"), Green, Landed, Task("t2"), Green, Landed, Task("t3"), Green, Landed, On("shop"))
}
