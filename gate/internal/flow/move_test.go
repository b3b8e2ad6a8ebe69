package flow_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhichMovesAreAllowed(t *testing.T) {
	const turn, incomplete, maker = "OUT_OF_TURN", "HANDOVER_INCOMPLETE", "REVIEW_SAME_MODEL"
	self := view.Move{Kind: view.ClaimMove, Who: ann, Post: view.Reviewer, SelfReview: true}
	wordy := func(n int) view.Move {
		m := done(bob)
		m.Sweep.Permissions = strings.Repeat("x", n)
		return m
	}
	for _, c := range []struct {
		name  string
		after After
		move  view.Move
		// want is the stage that the task moves to, or the rules that refuse it.
		want string
	}{
		{"a coder claims it", nil, claim(ann, view.Coder), "Coding"},
		{"a debugger skips the coder", nil, claim(bob, view.Debugger), turn},
		{"nobody claims it", nil, claim(view.Identity{}, view.Coder), turn},
		{"it is handed on unclaimed", nil, done(ann), turn},
		{"it has lost its go", After{newCheck}, claim(ann, view.Coder), "GO_MISSING"},
		{"it was canceled", After{Canceled}, claim(ann, view.Coder), "PLAN_UNBOUND"},
		{"its worktree is gone", After{gone("trees/shop")}, claim(ann, view.Coder), "WRONG_TREE"},
		{"it is no staged task", After{On("cart"), UpToExecutor}, claim(ann, view.Coder), turn},
		{"it is the feature", After{On("shop")}, claim(ann, view.Coder), turn},
		{"an older task goes first", After{Task("t2"), UpToExecutor}, claim(ann, view.Coder), turn},
		{"a debugger needs no attempt", After{moved(claim(ann, view.Coder), claim(ann, view.Coder)), upTo(view.DebuggerReady)}, claim(bob, view.Debugger), "Debugging"},
		{"there is no such move", After{upTo(view.Coding)}, view.Move{Kind: "skip", Who: ann}, turn},
		{"another coder takes over", After{upTo(view.Coding)}, claim(bob, view.Coder), "Coding"},
		{"the coder hands it on", After{upTo(view.Coding)}, done(ann), "Debugger Ready"},
		{"another hands it on", After{upTo(view.Coding)}, done(bob), turn},
		{"the coder bounces it", After{upTo(view.Coding)}, bounce(ann, view.Scope), turn},
		{"the coder hands it on twice", After{upTo(view.DebuggerReady)}, done(ann), turn},
		{"the coder debugs it", After{upTo(view.DebuggerReady)}, claim(ann, view.Debugger), "Debugging"},
		{"the debugger hands it on", After{upTo(view.Debugging)}, wordy(8000), "Review Ready"},
		{"the debugger's report lacks a part", After{upTo(view.Debugging)}, wordy(0), incomplete},
		{"the debugger's report is too long", After{upTo(view.Debugging)}, wordy(8001), incomplete},
		{"the debugger bounces it, whatever the class", After{upTo(view.Debugging)}, bounce(bob, view.Unbuildable), "Agent Ready"},
		{"a bounce says nothing", After{upTo(view.Debugging)}, view.Move{Kind: view.BounceMove, Who: bob}, incomplete},
		{"the coder reviews it", After{upTo(view.ReviewReady)}, claim(ann, view.Reviewer), maker},
		{"the debugger reviews it", After{upTo(view.ReviewReady)}, claim(bob, view.Reviewer), maker},
		{"the coder reviews it, and says so", After{upTo(view.ReviewReady)}, self, "Reviewing, by a maker"},
		{"that coder passes it", After{upTo(view.ReviewReady), moved(self)}, done(ann), "Done, by a maker"},
		{"the reviewer passes it", After{upTo(view.Reviewing)}, done(cy), "Done"},
		{"a maker passes it from the reviewer's session", After{upTo(view.Reviewing)}, done(view.Identity{Session: "cy", Name: "ann"}), maker},
		{"the reviewer finds it wrong", After{upTo(view.Reviewing)}, bounce(cy, view.Correctness), "Debugger Ready"},
		{"the reviewer faults its scope", After{upTo(view.Reviewing)}, bounce(cy, view.Scope), "Agent Ready"},
		{"the reviewer faults its tests", After{upTo(view.Reviewing)}, bounce(cy, view.Tests), "Agent Ready"},
		{"the reviewer finds it unbuildable", After{upTo(view.Reviewing)}, bounce(cy, view.Unbuildable), "Planned"},
		{"the reviewer gives no class", After{upTo(view.Reviewing)}, bounce(cy, ""), incomplete},
		{"it is done already", After{upTo(view.StageDone)}, claim(ann, ""), turn},
	} {
		l := Play(stagedTask).Then(c.after...)
		made, findings := l.Move(c.move, l.It)
		got := string(made.To)
		if made.SelfReview {
			got += ", by a maker"
		}
		same(t, c.name, cmp.Or(rule.Names(findings), got), c.want)
	}
}

func TestAClaimOnAFeatureGetsItsOldestFreeTask(t *testing.T) {
	subject := func(l *Line, id doc.ID, m view.Move) doc.ID {
		m.ID = id
		return l.Subject(m).ID
	}
	l := Play(stagedTask, Task("t2"), UpToExecutor)
	same(t, "a coder", subject(l, "shop", claim(ann, view.Coder)), "t1")
	same(t, "a coder who names a task", subject(l, "t2", claim(ann, view.Coder)), "t2")
	same(t, "a debugger", subject(l, "shop", claim(bob, view.Debugger)), "shop")
	same(t, "a done", subject(l, "shop", view.Move{Kind: view.DoneMove, Post: view.Coder}), "shop")
	l.Then(On("t1"), upTo(view.Coding))
	same(t, "a coder, while one is in flight", subject(l, "shop", claim(bob, view.Coder)), "shop")
	l.Then(oneGo("t1", "t2"))
	same(t, "a coder, in a batch", subject(l, "shop", claim(bob, view.Coder)), "t2")
}

func TestAClaimIsAGrantAndAReviewersDoneAVerdict(t *testing.T) {
	l := Play(stagedTask, upTo(view.Coding))
	same(t, "the grant's base", l.Grant(l.It).Data.Grant.Base, event.Base{Dir: "trees/shop", Tree: "tree"})
	same(t, "the grant's model", l.Grant(l.It).Data.Model, "")
	l = Play(stagedTask, upTo(view.StageDone))
	same(t, "the verdict's content", last[event.Judged](l).Content, l.It.LastVerified().Content())
}

func TestAReviewerPassesOnlyWhatWasHandedOn(t *testing.T) {
	table{
		{"nothing has changed", After{upTo(view.Reviewing), Verified}, ""},
		{"a file has changed", After{upTo(view.Reviewing), Edited, Verified}, "ROLE_EXCEEDED"},
		{"nothing was handed on", After{upTo(view.Debugging)}, "ROLE_EXCEEDED"},
	}.ask(t, func(l *Line) string { return rule.Names(flow.ChangedSinceHandover(l.It)) }, stagedTask)
}

func TestACommitOutsideEveryTaskIsDrift(t *testing.T) {
	l := Play(Set(doc.Settings{Generated: []string{"gen"}}), stagedTask, upTo(view.StageDone), Landed, Task("t2"), UpToExecutor, upTo(view.Coding),
		Logged(event.Committed{Paths: []string{"old.go"}}), Logged(event.Excused{Paths: []string{"in.go"}, Include: true}))
	for file, want := range map[event.File]string{
		{Path: "t2.go"}: "", {Path: "old.go"}: "", {Path: "in.go"}: "", {Path: "gen/api.go"}: "", {Path: "t1.go", Blob: "edit-0"}: "",
		{Path: "t1.go", Blob: "other"}: "DRIFT", {Path: "pay.go", Blob: "edit-0"}: "DRIFT",
	} {
		same(t, fmt.Sprint(file), rule.Names(l.Unrelated(l.It, file.Path, file.Blob)), want)
	}
}

func TestAFailedMoveIsRecordedOnAnOpenTaskOnly(t *testing.T) {
	table{
		{"an open task", nil, "t1 unmoved"},
		{"a task with no ledger", After{Task("t2")}, ""},
		{"a damaged task", After{Damaged}, ""},
		{"a canceled task", After{Canceled}, ""},
		{"a plan", After{On("cart"), Checked}, ""},
		{"a feature", After{On("shop")}, ""},
	}.ask(t, func(l *Line) string { return written(flow.Blocked(l.It, done(ann), rule.Finding{})) }, stagedTask)
}
