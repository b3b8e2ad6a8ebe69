package flow_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestAPlanGoesDownTheLine(t *testing.T) {
	table{
		{"it is written", nil, needsReview},
		{"it is approved", After{Approved}, needsSpendGo},
		{"it has its go", After{UpToExecutor}, needsExecutor},
		{"its executor has started", After{Executing}, executing},
		{"its executor has finished", After{UpToVerify}, needsVerify},
		{"it is verified", After{Green}, needsMergeGo},
		{"it has its merge go", After{Green, mergeGo}, needsMerge},
		{"it has landed", After{Green, mergeGo, Landed}, "oncall done, PLAN_UNBOUND"},
	}.ask(t, stands)
}

func TestAnItemThatCannotBeJudgedOrNeedNotBe(t *testing.T) {
	newer := func(l *Line) { l.It.Damage = event.ErrNewer }
	intent := Logged(event.Intent{})
	fix := Meanwhile(Plan("mend"), Logged(event.Drafted{Fixes: "cart"}))
	const (
		damaged  = "plan blocked, LEDGER_DAMAGED -> person: gd doctor --repair"
		landed   = "oncall done, PLAN_UNBOUND"
		incident = "oncall blocked, INCIDENT_OPEN -> gd new plan cart-fix --fixes cart"
	)
	table{
		{"it does not exist", After{On("none")}, "plan blocked, DOC_UNREADABLE -> gd new plan none"},
		{"its ledger is damaged", After{Green, Damaged}, damaged},
		{"its ledger is damaged after it landed", After{Landed, Damaged}, damaged},
		{"its ledger is damaged in the middle of a step", After{intent, Damaged}, damaged},
		{"a newer gd wrote its ledger", After{newer}, "plan blocked, LEDGER_DAMAGED -> person:"},
		{"the settings are broken", After{Green, Misconfigured}, "plan blocked, SCHEMA_INVALID -> person: gd doctor"},
		{"a job is at work on it", After{UpToVerify, Busy}, "verify running -> wait"},
		{"a job is at work on its damaged ledger", After{Damaged, Busy}, "plan running -> wait"},
		{"a job is still at work after it closed", After{Landed, Busy}, landed},
		{"a step was interrupted", After{Green, intent}, "verify blocked, NOT_READY -> gd status cart"},
		{"a step was interrupted after it landed", After{intent, Landed}, "verify blocked, NOT_READY -> gd status cart"},
		{"that step was settled", After{Green, intent, Logged(event.Settled{})}, needsMergeGo},
		{"it was canceled as a draft", After{Logged(event.Canceled{})}, "plan canceled, PLAN_UNBOUND"},
		{"it was canceled once verified", After{Green, Canceled}, "verify canceled, PLAN_UNBOUND"},
		{"it graduated", After{Logged(event.Graduated{To: "pay"})}, "execute done, PLAN_UNBOUND"},
		{"another clone landed it", After{Elsewhere}, "oncall done, PLAN_UNBOUND"},
		{"it was landed by hand", After{Logged(event.Landed{ByHand: true})}, landed},
		{"it is a task that was committed", After{Feature, UpToTasks, Task("t1"), Green, Landed}, "merge done, PLAN_UNBOUND"},
		{"it broke after it landed", After{Landed, Incident}, incident},
		{"it broke, and another plan is open", After{Landed, Incident, beside()}, incident},
		{"it broke, and a fix is under way", After{Landed, Incident, fix}, "oncall blocked, INCIDENT_OPEN -> wait"},
		{"it broke, and the fix was canceled", After{Landed, Incident, fix, Meanwhile(On("mend"), Canceled)}, incident},
		{"it broke, and the fix has landed", After{Landed, Incident, fix, Meanwhile(On("mend"), Landed)}, landed},
		{"it broke, and a person closed that", After{Landed, Incident, Decided(view.IncidentCard, view.Close)}, landed},
	}.ask(t, stands)
}

func TestARefusalAlwaysNamesARuleAndARemedy(t *testing.T) {
	it := Play().It
	for _, p := range []flow.Position{{}, {Steps: []view.Step{{Text: "wait"}}}} {
		refusal := p.Refusal(it)
		same(t, "the rule", rule.Names(refusal), "NOT_READY")
		same(t, "the remedy is the step", refusal[0].Fix == "wait", len(p.Steps) > 0)
	}
}

func TestOnlyAnIDHasDocuments(t *testing.T) {
	same(t, "an id", flow.DocumentsOf("a"), []string{
		".planning/plans/a.json", ".planning/features/a/spec.json", ".planning/features/a/decompose.json", ".planning/features/a/design.json",
	})
	same(t, "a path", flow.DocumentsOf("../a"), nil)
}
