package flow_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestOnlyGreenCIOnThisContentCounts(t *testing.T) {
	green, excused := CI(event.CIGreen), Decided(view.ExcuseCard, view.Excuse)
	table{
		{"it has not been asked", nil, needsCI},
		{"it is green", After{green}, needsMergeGo},
		{"it does not apply", After{CI(event.CISkipped)}, needsMergeGo},
		{"it was green on older content", After{green, Edited, Verified}, needsCI},
		{"it was green on the same content", After{green, Attempt, Verified}, needsMergeGo},
		{"it was green before a rebase", After{green, rebased, Verified}, needsCI},
		{"it was green under another command", After{green, Set(doc.Settings{CI: doc.CI{Command: "make all"}}), spendGo, Verified}, needsCI},
		{"it is green, and the merge go is given", After{green, mergeGo}, needsMerge},
		{"it turned red after that", After{green, mergeGo, CI(event.CIRed)}, sentToExecutor("CI_NOT_GREEN")},
		{"it was red before the last executor", After{CI(event.CIRed), Attempt, Verified}, needsCI},
		{"it is pending", After{CI(event.CIPending)}, needsCI + " --wait"},
		{"it gave no answer", After{CI(event.CIUnknown)}, "ci blocked, CI_NOT_GREEN -> gd ci cart"},
		{"a person skipped it", After{CI(event.CIRed), excused}, needsMergeGo},
		{"a person skipped it on older content", After{CI(event.CIRed), excused, Edited, Verified}, needsCI},
		{"another plan is RED in the same tree", After{beside(Executing)}, "ci blocked, CHECKS_WAITING -> wait"},
		{"another plan is GREEN in the same tree", After{beside(Green)}, needsCI},
	}.ask(t, stands, withCI, Green)
}

func TestWhoNeedsCI(t *testing.T) {
	const ask = "ci ready, CI_NOT_GREEN -> gd ci shop"
	table{
		{"a pull request", After{withPR, Branched, Green}, needsCI},
		{"a pull request, whose CI runs elsewhere than a RED plan", After{withPR, Branched, Green, beside(Logged(event.Branched{Dir: "trees/cart"}), Executing)}, needsCI},
		{"a feature, always", After{TasksDone, Verified}, ask},
		{"a feature whose head has moved", After{TasksDone, Verified, CI(event.CIGreen), Edited, Verified}, ask},
		{"a task, never", After{withCI, Feature, UpToTasks, Task("t1"), Green}, "merge ready -> gd merge t1"},
	}.ask(t, stands)
}

func TestWhatThePersonIsToldOfCI(t *testing.T) {
	skipped := All(CI(event.CIRed), Decided(view.ExcuseCard, view.Excuse))
	same(t, "not asked", Play(Green).It.CIStanding(), flow.CIStanding{})
	same(t, "red", Play(Green, CI(event.CIRed)).It.CIStanding(), flow.CIStanding{State: event.CIRed, Summary: "3 jobs"})
	same(t, "skipped", Play(Green, skipped).It.CIStanding(), flow.CIStanding{Excuse: "because"})
	same(t, "green after all", Play(Green, skipped, CI(event.CIGreen)).It.CIStanding(), flow.CIStanding{State: event.CIGreen, Summary: "3 jobs"})
}
