package flow_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// retitled edits one task of "shop", by its place in the split.
func retitled(i int) Act {
	return AmendFeature(func(_ *doc.Spec, d *doc.Decompose, _ *doc.Design) { d.Tasks[i].Title += "!" })
}

var (
	redesigned = AmendFeature(func(_ *doc.Spec, _ *doc.Decompose, d *doc.Design) { d.ArchitecturalSurface = true })
	newGoal    = AmendFeature(func(s *doc.Spec, _ *doc.Decompose, _ *doc.Design) { s.Goal += "!" })
	scopeGo    = Go(view.ScopeCard)
)

func TestAFeatureNeedsItsDocumentsAReviewAndAGo(t *testing.T) {
	const (
		review = "decompose ready, REVIEW_MISSING -> sonnet reviewer on shop"
		scope  = "design waiting, GO_MISSING, scope card -> person: gd go shop"
	)
	blank := AmendFeature(func(s *doc.Spec, _ *doc.Decompose, _ *doc.Design) {
		*s, _ = doc.Trusted[doc.Spec](doc.SpecSkeleton("shop"))
	})
	table{
		{"it is a skeleton", After{blank, Invalid(rule.Spec)}, "spec ready, SCHEMA_INVALID -> write spec.json"},
		{"its spec and its split are wrong", After{Invalid(rule.Spec), Invalid(rule.Decompose)}, "spec blocked, SCHEMA_INVALID -> write spec.json"},
		{"its split is wrong", After{Invalid(rule.Decompose)}, "decompose blocked, SCHEMA_INVALID -> write decompose.json"},
		{"its design is wrong, which can wait", After{Invalid(rule.Design)}, review},
		{"its design is wrong after the review", After{Approved, Invalid(rule.Design)}, "design blocked, SCHEMA_INVALID -> write design.json"},
		{"the reviewer said REVISE", After{Revised}, "decompose blocked, REVIEW_MISSING -> write decompose.json"},
		{"it is approved", After{Approved}, scope},
		{"it was sent back", After{Approved, SentBack(view.ScopeCard)}, "design blocked, GO_MISSING, scope card -> write spec.json"},
		{"it has its go", After{Approved, scopeGo}, "execute ready, WRONG_TREE -> gd branch shop"},
		{"its design has changed since", After{UpToTasks, redesigned}, scope},
		{"its split has changed since", After{UpToTasks, retitled(0)}, review},
	}.ask(t, stands, Feature)
}

func TestATaskStandsOnItsOwnShareOfTheFeature(t *testing.T) {
	const (
		free = "execute ready -> haiku executor on t1 in /repo/trees/shop"
		held = "plan blocked, UPSTREAM_BLOCKED -> wait"
	)
	stuck := Times(3, retitled(0), Revised)
	approvedTask := All(Task("t1"), Approved, unreviewedGo)
	goOnly := func(l *Line) { // a scope go that no card would offer
		scratch := Play(Feature, UpToTasks)
		l.Then(Logged(last[event.Go](scratch)), Branched)
	}
	table{
		{"the feature has passed", After{UpToTasks, approvedTask}, free},
		{"it has no go", After{Approved, approvedTask}, held},
		{"it has a go and no review", After{goOnly, approvedTask}, held},
		{"it has a go and a REVISE", After{Revised, goOnly, approvedTask}, held},
		{"it has a go and its author's approval", After{bySonnet, Approved, goOnly, approvedTask}, held},
		{"it has a go and an approval of another split", After{retitled(0), Approved, Feature, goOnly, approvedTask}, held},
		{"a person overrode its review", After{stuck, Decided(view.EscalationCard, view.Override), scopeGo, Branched, approvedTask}, free},
		{"a person overrode the review of another split", After{stuck, Decided(view.EscalationCard, view.Override), Feature, goOnly, approvedTask}, held},
		{"its ledger was repaired", After{UpToTasks, repaired, approvedTask}, held},
		{"another task was edited", After{UpToTasks, approvedTask, retitled(1)}, free},
		{"this task was edited", After{UpToTasks, approvedTask, retitled(0)}, held},
		{"the spec was edited", After{UpToTasks, approvedTask, newGoal}, held},
		{"the design was edited", After{UpToTasks, approvedTask, redesigned}, held},
		{"the new design got its go", After{UpToTasks, approvedTask, redesigned, Meanwhile(On("shop"), scopeGo)}, "execute waiting, GO_MISSING, spend card -> person: gd go t1"},
		{"the design breaks a rule", After{UpToTasks, Invalid(rule.Design), approvedTask}, held},
		{"it is no task of the feature", After{UpToTasks, Task("t9")}, held},
		{"the feature was canceled", After{UpToTasks, Canceled, Task("t1")}, "plan blocked, UPSTREAM_BLOCKED -> write t1.json"},
		{"its reviewer needs no worktree", After{UpToTasks, Task("t1")}, "review ready, REVIEW_MISSING -> sonnet reviewer on t1"},
	}.ask(t, stands, Feature)
}

func TestAFeatureIsVerifiedAndLandedWhole(t *testing.T) {
	const (
		verify = "verify ready -> gd verify shop"
		merge  = "merge waiting, GO_MISSING, merge card -> person: gd go shop"
	)
	green := All(Verified, CI(event.CIGreen))
	table{
		{"its tasks are done", nil, verify},
		{"they fail together", After{Fails(rule.CheckFailed)}, "verify blocked, CHECK_FAILED -> write decompose.json"},
		{"its head has moved", After{Verified, Edited}, verify},
		{"a task was handed in again", After{Verified, Logged(event.TaskDone{Task: "t1", Plan: "t1"})}, verify},
		{"CI is red", After{Verified, CI(event.CIRed)}, "ci blocked, CI_NOT_GREEN -> write decompose.json"},
		{"CI is green", After{green}, merge},
		{"it was sent back", After{green, SentBack(view.MergeCard)}, "merge blocked, GO_MISSING, merge card -> write decompose.json"},
		{"it has its merge go", After{green, mergeGo}, "merge ready -> gd merge shop"},
		{"that go was on another head", After{green, mergeGo, Edited, green}, merge},
		{"a task has an incident", After{Meanwhile(On("t2"), Incident)}, "execute blocked, INCIDENT_OPEN -> gd new plan t2-fix --fixes t2"},
		{"some other plan has an incident", After{beside(Landed, Incident)}, verify},
	}.ask(t, stands, TasksDone)
}
