package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhatTheGatesWordOnADocumentRecords(t *testing.T) {
	table{
		{"a plan", nil, "[]"},
		{"it is recorded already", After{Checked}, "nothing"},
		{"its file is gone", After{PlanDeleted}, "nothing"},
		{"a task of a feature that has its go", After{Feature, UpToTasks, Task("t1")}, "[spec decompose design]"},
		{"a task of one that has not", After{Feature, Task("t1")}, "[]"},
	}.ask(t, func(l *Line) string {
		for _, w := range l.Record(l.It) {
			return fmt.Sprint(w.Data.(event.Checked).Upstream)
		}
		return "nothing"
	})
}

func TestARefusalSaysWhatHappened(t *testing.T) {
	says := func(l *Line) string { p := l.Locate(l.It); return p.Findings[0].Message + " / " + p.Steps[0].Text }
	stuck := Times(3, Amended, Revised)
	for want, after := range map[string]After{
		"has no spend go":           {Approved},
		"has lapsed":                {UpToExecutor, Amended, Approved},
		"sent cart back: because":   {Approved, SentBack(view.SpendCard)},
		"cut its scope":             {stuck, Decided(view.EscalationCard, view.Simplify)},
		"revise it with the person": {stuck, Decided(view.EscalationCard, view.Revise)},
	} {
		if got := says(Play(after...)); !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func TestATaskWithNoIncidentDoesNotHoldItsFeature(t *testing.T) {
	table{
		{"a task's landing is not tidied yet", After{Meanwhile(On("t1"), halfDone)}, "verify ready -> gd verify shop"},
		{"it has an incident", After{Meanwhile(On("t1"), Incident)}, "execute blocked, INCIDENT_OPEN -> gd new plan t1-fix --fixes t1"},
	}.ask(t, stands, TasksDone)
}

func TestAStagedTaskThatPassedVerifyStaysWithItsHolder(t *testing.T) {
	same(t, "the position", stands(Play(stagedTask, upTo(view.Coding), Red, Verified)), executing)
}

func TestTwoPlansOfOneStagedTaskDoNotWaitForEachOther(t *testing.T) {
	second := Meanwhile(Task("t1-b"), UpToExecutor)
	same(t, "the position", stands(Play(stagedTask, second)), "execute ready -> gd stage claim t1 --as coder")
}
