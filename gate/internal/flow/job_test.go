package flow_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhichJobsMayRun(t *testing.T) {
	const all = "red verify ci merge branch rebase"
	table{
		{"it has no go", After{Approved}, "GO_MISSING: red verify ci merge"},
		{"no executor has started", After{UpToExecutor}, "NOT_READY: red verify ci merge"},
		{"an executor is at work", After{Executing}, "NOT_READY: ci merge"},
		{"its verify failed", After{UpToVerify, Fails(rule.CheckFailed)}, "CHECK_FAILED: ci merge"},
		{"it lacks its verifier", After{weak, Green}, "NOT_READY: ci merge"},
		{"it lacks CI", After{withCI, Green}, "CI_NOT_GREEN: merge"},
		{"another plan is RED", After{withCI, Green, beside(Executing)}, "CHECKS_WAITING: ci merge"},
		{"it lacks its merge go", After{Green}, "GO_MISSING: merge"},
		{"it has its merge go", After{Green, mergeGo}, ""},
		{"a check has been added since", After{Green, mergeGo, newCheck, spendGo}, "NOT_READY: ci merge"},
		{"it was amended into another plan's file", After{Green, beside(Executing), Touches("pay.go"), UpToExecutor}, "MANIFEST_OVERLAP: red verify ci merge"},
		{"its worktree is gone", After{Branched, Green, gone("trees/cart")}, "WRONG_TREE: red verify ci merge"},
		{"its ledger is damaged", After{Green, mergeGo, Damaged}, "LEDGER_DAMAGED: " + all},
		{"it is a spike", After{spike, Attempt}, "NOT_READY: red verify ci merge"},
		{"it is a spike that breaks a rule", After{spike, Attempt, Invalid(rule.Plan)}, "SCHEMA_INVALID: red verify ci merge"},
		{"it has a go and no review", After{unreviewedGo, executor}, "REVIEW_MISSING: red verify ci merge"},
		{"shadow mode waives that review", After{shadow, unreviewedGo, executor}, "NOT_READY: ci merge"},
		{"shadow mode never waives the go", After{shadow, Approved, executor}, "GO_MISSING: red verify ci merge"},
		{"shadow mode never waives damage", After{shadow, Executing, Damaged}, "LEDGER_DAMAGED: " + all},
		{"a feature has no scope go", After{Feature, Approved}, "GO_MISSING: verify ci merge; PLAN_UNBOUND: red"},
		{"a feature's tasks are open", After{Feature, UpToTasks}, "NOT_READY: verify ci merge; PLAN_UNBOUND: red"},
		{"a feature's tasks are done", After{TasksDone}, "NOT_READY: ci merge; PLAN_UNBOUND: red"},
		{"a feature is verified", After{TasksDone, Verified}, "CI_NOT_GREEN: merge; PLAN_UNBOUND: red"},
		{"a task is verified, beside a RED one", After{withCI, Feature, UpToTasks, Task("t2"), Executing, Task("t1"), Green}, "WRONG_TREE: branch"},
		{"a staged task is not yet reviewed", After{stagedTask, upTo(view.ReviewReady)}, "NOT_READY: ci merge; WRONG_TREE: branch"},
	}.ask(t, func(l *Line) string { // the jobs that are refused, by rule
		refused := map[string]string{}
		for kind := range strings.FieldsSeq(all) {
			if findings := l.May(view.JobKind(kind), l.It); len(findings) > 0 {
				refused[rule.Names(findings)] += " " + kind
			}
		}
		return strings.Join(lists.Map(slices.Sorted(maps.Keys(refused)), func(name string) string { return name + ":" + refused[name] }), "; ")
	})
}

func unreviewedGo(l *Line) { l.Then(Logged(event.Go{Seen: l.Seen(l.It, view.SpendCard)})) }
