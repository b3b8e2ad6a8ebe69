package flow_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhatComesNext(t *testing.T) {
	const review = "sonnet reviewer on cart"
	shop := All(Canceled, Feature, UpToTasks)
	third := func(acts ...Act) Act { return Meanwhile(Plan("tax"), All(acts...)) }
	table{
		{"work comes before decisions, and those before waits", After{Executing, beside(Approved), third()}, "sonnet reviewer on tax; person: gd go pay; wait"},
		{"two plans are verified together", After{UpToVerify, beside(), third(UpToVerify)}, "gd verify cart tax; sonnet reviewer on pay"},
		{"but not across checkouts", After{UpToVerify, beside(Branched, UpToVerify)}, "gd verify cart; gd verify pay"},
		{"and never with a feature", After{Canceled, TasksDone, beside(Logged(event.Branched{Dir: "trees/shop"}), UpToVerify)}, "gd verify pay; gd verify shop"},
		{"other jobs are not joined", After{Green, mergeGo, beside(Green, mergeGo)}, "gd merge cart; gd merge pay"},
		{"reviews are not joined", After{beside()}, review + "; sonnet reviewer on pay"},
		{"one verifier reads two plans", After{weak, Green, beside(weak, Green)}, "opus verifier on cart pay"},
		{"a doubted plan gets a verifier of its own", After{weak, UpToVerify, Verify(event.Verified{Doubts: []view.Doubt{{Kind: view.MutantSurvived}}}), beside(weak, Green)}, "opus verifier on cart; opus verifier on pay"},
		{"of two executors that need one file, the second waits", After{UpToExecutor, beside(Touches("cart.go"), UpToExecutor), third(UpToExecutor)}, "haiku executor on cart; haiku executor on tax; wait"},
		{"unless it has a worktree", After{UpToExecutor, beside(Touches("cart.go"), Branched, UpToExecutor)}, "haiku executor on cart; haiku executor on pay in /repo/trees/pay"},
		{"a page gets a verifier of its own", After{weak, Green, beside(visual, Green)}, "opus verifier on cart; opus verifier-visual on pay"},
		{"a feature brings its tasks", After{shop, Task("t2")}, "sonnet reviewer on t2; " + planning("t1")},
		{"its wait is left out", After{shop, Task("t1"), Task("t2")}, "sonnet reviewer on t1; sonnet reviewer on t2"},
		{"a held task is left out", After{Canceled, Feature, Task("t1")}, "sonnet reviewer on shop"},
		{"a feature that only waits says so", After{Canceled, Feature, Spawn(event.Reviewer), Task("t1")}, "wait"},
		{"a task of a canceled feature stands alone", After{shop, Canceled, Task("t1")}, "write t1.json"},
		{"a landed task's incident is listed", After{shop, Task("t2"), Task("t3"), Task("t1"), Landed, Incident}, "sonnet reviewer on t2; sonnet reviewer on t3; gd new plan t1-fix --fixes t1"},
		{"all is done", After{Landed}, ""},
	}.ask(t, func(l *Line) string { return steps(l.Next()) })
}

func TestWhatComesNextForSomeItems(t *testing.T) {
	l := Play(Feature, UpToTasks, Task("t1"), Green, Landed, Task("t2"))
	rest := "sonnet reviewer on t2; " + planning("t3")
	same(t, "one task", steps(l.Next("t2")), "sonnet reviewer on t2")
	same(t, "a finished task", steps(l.Next("t1")), rest)
	same(t, "a task and its feature", steps(l.Next("t2", "shop")), rest)
	same(t, "a canceled feature", steps(l.Then(On("shop"), Logged(event.Canceled{})).Next("shop")), "")
}

func TestAStepCarriesItsValues(t *testing.T) {
	spawn := Play(Branched, UpToExecutor).Next()[0]
	same(t, "a spawn", []string{spawn.Role, spawn.Model, spawn.Checkout}, []string{"executor", "haiku", "/repo/trees/cart"})
	same(t, "a job", Play(withCI, Green, CI(event.CIPending)).Next()[0].Job, &view.Job{Kind: view.CIJob, IDs: []doc.ID{"cart"}, Wait: true})
	same(t, "its reasons", rule.Names(Play(UpToVerify, Fails(rule.CheckFailed)).Next()[0].Findings), "CHECK_FAILED")
}
