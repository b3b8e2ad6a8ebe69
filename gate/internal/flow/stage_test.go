package flow_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

var (
	ann, bob, cy = view.Identity{Name: "ann"}, view.Identity{Name: "bob"}, view.Identity{Session: "cy"}

	sweep = view.Sweep{
		FailingTests: "a", StaticErrors: "b", BrokenInvariants: "c", WeakTests: "d", OddInput: "e", FailingDependencies: "f", RacesAndCrashes: "g", Permissions: "h",
	}
	// stagedTask makes "t1" a task of a staged feature that is ready for its coder.
	stagedTask = All(Feature, Staged, UpToTasks, Task("t1"), UpToExecutor)
)

func claim(who view.Identity, post view.Post) view.Move {
	return view.Move{Kind: view.ClaimMove, Who: who, Post: post}
}

func done(who view.Identity) view.Move { return view.Move{Kind: view.DoneMove, Who: who, Sweep: sweep} }

func bounce(who view.Identity, class view.Class) view.Move {
	return view.Move{Kind: view.BounceMove, Who: who, Bounce: view.Bounce{Class: class, Wrong: "a", Evidence: "b", Change: "c", Rerun: "d"}}
}

// moved makes moves that must be allowed. gd verifies the work before each done.
func moved(moves ...view.Move) Act {
	return func(l *Line) {
		for _, m := range moves {
			made, findings := l.Move(m, l.It)
			if len(findings) > 0 {
				panic(fmt.Sprint(m.Kind, findings))
			}
			if m.Kind == view.DoneMove {
				l.Then(Red, Verified)
			}
			l.Append(l.MoveEvents(l.It, made, event.Base{Dir: l.Dir(l.It), Tree: "tree"})...)
		}
	}
}

// upTo takes a task from Agent Ready to a stage, with ann as its coder, bob as its debugger and cy as its reviewer.
func upTo(stage view.Stage) Act {
	stages := []view.Stage{view.Coding, view.DebuggerReady, view.Debugging, view.ReviewReady, view.Reviewing, view.StageDone}
	moves := []view.Move{claim(ann, view.Coder), done(ann), claim(bob, view.Debugger), done(bob), claim(cy, view.Reviewer), done(cy)}
	return moved(moves[:slices.Index(stages, stage)+1]...)
}

func TestAStagedTaskGoesThroughItsStages(t *testing.T) {
	const forCoder = "Agent Ready: execute ready -> gd stage claim t1 --as coder"
	bounced := All(upTo(view.Debugging), moved(bounce(bob, "")))
	table{
		{"it has its go", nil, forCoder},
		{"a coder holds it", After{upTo(view.Coding)}, "Coding: execute running -> wait"},
		{"the coder is done", After{upTo(view.DebuggerReady)}, "Debugger Ready: verify ready -> gd stage claim t1 --as debugger"},
		{"a debugger holds it", After{upTo(view.Debugging)}, "Debugging: verify running -> wait"},
		{"the debugger is done", After{upTo(view.ReviewReady)}, "Review Ready: verify ready -> gd stage claim t1 --as reviewer"},
		{"the reviewer is done", After{upTo(view.StageDone)}, "Done: merge ready -> gd merge t1"},
		{"it has changed since", After{upTo(view.StageDone), Edited, Verified}, "Done: verify blocked, OUT_OF_TURN -> write t1.json"},
		{"it has landed", After{upTo(view.StageDone), Landed}, "Done: merge done, PLAN_UNBOUND"},
		{"it was canceled", After{Canceled}, "Canceled: execute canceled, PLAN_UNBOUND"},
		{"its plan was amended", After{upTo(view.Reviewing), Amended}, "Planned: review ready, REVIEW_MISSING -> sonnet reviewer on t1"},
		{"the amended plan has its go", After{upTo(view.Reviewing), Amended, UpToExecutor}, forCoder},
		{"its ledger was repaired", After{upTo(view.Reviewing), repaired, spendGo}, forCoder},
		{"it cannot be built", After{upTo(view.Reviewing), moved(bounce(cy, view.Unbuildable))}, "Planned: plan blocked, VERIFIER_FAILED -> write t1.json"},
		{"it was bounced twice", After{Times(2, bounced)}, forCoder},
		{"it was bounced three times", After{Times(3, bounced)}, "Agent Ready: verify waiting, REVIEW_ESCALATED, escalation card -> person: gd resolve t1"},
		{"a person let it go on", After{Times(3, bounced), Decided(view.EscalationCard, view.Revise)}, "Agent Ready: execute waiting, ATTEMPTS_SPENT, spend card -> person: gd go t1"},
		{"its third coder is done", After{Times(2, bounced), upTo(view.DebuggerReady)}, "Debugger Ready: verify ready -> gd stage claim t1 --as debugger"},
		{"its holder's verify passes", After{upTo(view.Coding), Verified}, "Coding: execute running -> wait"},
		{"its holder's verify fails", After{upTo(view.Coding), Fails(rule.BaseMoved, rule.CheckFailed)}, "Coding: execute running -> wait"},
		{"its holder's verify finds drift", After{upTo(view.Coding), Drifted}, "Coding: verify waiting, DRIFT, drift card -> person: gd excuse t1"},
		{"that drift was sent back", After{upTo(view.Coding), Drifted, SentBack(view.DriftCard)}, "Coding: execute running -> wait"},
		{"the files have changed since that drift", After{upTo(view.Coding), Drifted, Edited}, "Coding: execute running -> wait"},
		{"its holder's checks can run now", After{upTo(view.Coding), Fails(rule.ChecksWaiting)}, "Coding: execute running -> wait"},
	}.ask(t, func(l *Line) string { return string(l.Stage(l.It)) + ": " + stands(l) }, stagedTask)
}

// oneGo gives one spend go to several plans.
func oneGo(ids ...doc.ID) Act {
	return func(l *Line) {
		for _, id := range ids {
			l.Append(flow.Write{ID: id, Data: event.Go{Seen: l.Seen(l.Item(id), view.SpendCard), Batch: ids}})
		}
	}
}

func TestStagedTasksTakeTurns(t *testing.T) {
	const (
		free  = "execute ready -> gd stage claim t2 --as coder"
		waits = "execute blocked, OUT_OF_TURN -> wait"
	)
	first := func(acts ...Act) Act { return Meanwhile(On("t1"), All(acts...)) }
	table{
		{"an older one is ready", nil, waits},
		{"the older one has lost its go", After{first(Amended)}, free},
		{"the older one is in flight", After{first(upTo(view.DebuggerReady))}, waits},
		{"the two are a batch", After{oneGo("t1", "t2"), first(upTo(view.Coding))}, free},
		{"the older one is done", After{first(upTo(view.StageDone), Landed)}, free},
		{"it is itself the older one", After{On("t1")}, "execute ready -> gd stage claim t1 --as coder"},
		{"it is in flight already", After{first(Amended), upTo(view.Debugging), moved(bounce(bob, "")), first(UpToExecutor)}, free},
		{"its dependency is not done", After{first(Amended), Task("t3"), UpToExecutor, Meanwhile(On("t2"), Amended)}, waits},
		{"one that waits for a dependency is in flight", After{first(Amended), Meanwhile(Task("t3"), Logged(event.Moved{}))}, free},
	}.ask(t, stands, stagedTask, Task("t2"), UpToExecutor)
}

func TestWhichStagesAreHeld(t *testing.T) {
	all := []view.Stage{view.Planned, view.AgentReady, view.Coding, view.DebuggerReady, view.Debugging, view.ReviewReady, view.Reviewing, view.StageDone}
	same(t, "held", lists.Filter(all, flow.IsHeld), []view.Stage{view.Coding, view.Debugging, view.Reviewing})
}

func TestOnlyAStagedFeatureWithItsGoIsMirrored(t *testing.T) {
	project := Set(doc.Settings{Project: &doc.Project{Owner: "acme", Number: 7}})
	mirrored := Logged(event.Mirrored{Task: "t1", Status: view.Coding})
	table{
		{"there is no Project", After{Staged, UpToTasks}, "MIRROR_FAILED"},
		{"it is not staged", After{project, UpToTasks}, "MIRROR_FAILED"},
		{"it has its go", After{project, Staged, UpToTasks}, ""},
		{"its go did not name the Project", After{Staged, UpToTasks, project, mirrored}, "GO_MISSING"},
		{"it has ended, and was mirrored", After{project, Staged, UpToTasks, mirrored, Canceled}, ""},
		{"it has ended, and never was", After{project, Staged, UpToTasks, Canceled}, "MIRROR_FAILED"},
	}.ask(t, func(l *Line) string { return rule.Names(l.Mirrorable(l.It)) }, Feature)
	feature := Play(Feature, mirrored).It
	same(t, "t1", flow.Mirror(feature, "t1"), &event.Mirrored{Task: "t1", Status: view.Coding})
	same(t, "t2", flow.Mirror(feature, "t2"), nil)
}
