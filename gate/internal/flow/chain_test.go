package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// skeleton makes the plan one that nobody has filled in.
var skeleton = Amend(func(p *doc.Plan) {
	blank, _ := doc.Trusted[doc.Plan](doc.PlanSkeleton(doc.Plan{}))
	p.Claim = blank.Claim
})

func TestThePlanGateComesFirst(t *testing.T) {
	const blocked = "plan blocked, SCHEMA_INVALID -> write cart.json"
	table{
		{"it breaks a rule", After{Invalid(rule.Plan)}, blocked},
		{"it breaks a rule once verified", After{Green, Invalid(rule.Plan)}, blocked},
		{"it breaks a shadow rule", After{Judged(rule.Plan, rule.Result{Shadow: Findings(rule.SchemaInvalid)})}, needsReview},
		{"it is a skeleton", After{skeleton, Invalid(rule.Plan)}, "plan ready, SCHEMA_INVALID -> write cart.json"},
		{"it is a skeleton that was checked", After{skeleton, Invalid(rule.Plan), Checked}, blocked},
		{"its file is gone", After{Approved, PlanDeleted}, "plan blocked, DOC_UNREADABLE -> write cart.json"},
	}.ask(t, stands)
}

func TestADeletedPlanIsRestoredFromItsKeptCopy(t *testing.T) {
	l := Play(Checked)
	kept := string(l.It.Plan.Hash)
	offered := func() bool { return strings.Contains(l.Locate(l.It).Steps[0].Text, kept) }
	l.Then(Invalid(rule.Plan))
	same(t, "offered while the file is there", offered(), false)
	l.Then(PlanDeleted)
	same(t, "offered once it is gone", offered(), true)
}

func TestTheSpendGoBindsToWhatItCovered(t *testing.T) {
	const (
		question = "execute waiting, QUESTION_OPEN, question card -> person: gd answer cart"
		sentBack = "execute blocked, GO_MISSING, spend card -> write cart.json"
	)
	asked := All(Asks("Q1"), Asks("Q2"), Approved, Answered("Q1", "red"))
	reworded := Amend(func(p *doc.Plan) { p.Questions[0].Question = "Why?" })
	back := func(l *Line) { l.Then(Logged(event.Rejected{Seen: l.Seen(l.It, view.SpendCard)})) }
	table{
		{"one question is still open", After{asked}, question},
		{"both are answered", After{asked, Answered("Q2", "blue")}, needsSpendGo},
		{"an answered one is reworded", After{asked, Answered("Q2", "blue"), reworded, Approved}, question},
		{"it was sent back", After{Approved, SentBack(view.SpendCard)}, sentBack},
		{"it was sent back after its go", After{UpToExecutor, back}, sentBack},
		{"it was sent back, and then got its go", After{Approved, SentBack(view.SpendCard), spendGo}, needsExecutor},
		{"it was sent back and amended", After{Approved, SentBack(view.SpendCard), Amended, Approved}, needsSpendGo},
		{"it was amended after its go", After{UpToExecutor, Amended, Approved}, needsSpendGo},
		{"the amendment was undone", After{UpToExecutor, Amended, Plan("cart")}, needsExecutor},
		{"a check was added", After{UpToExecutor, newCheck}, needsSpendGo},
		{"a CI command was added", After{UpToExecutor, withCI}, needsSpendGo},
		{"gd would now push", After{UpToExecutor, withPR}, needsSpendGo},
		{"a setting that runs nothing changed", After{UpToExecutor, Set(doc.Settings{TimeoutSeconds: 5})}, needsExecutor},
		{"its ledger was repaired", After{UpToExecutor, repaired}, needsSpendGo},
		{"it is a spike, which needs none", After{spike}, needsExecutor},
	}.ask(t, stands)
}

func TestTheChainGivesAllItsReasonsAtOnce(t *testing.T) {
	table{
		{"nothing has passed", After{Asks("Q1")}, "REVIEW_MISSING, QUESTION_OPEN, GO_MISSING"},
		{"all has passed", After{UpToExecutor}, ""},
		{"the plan gate blocks", After{Invalid(rule.Plan)}, "SCHEMA_INVALID"},
		{"its ledger is damaged", After{UpToExecutor, Damaged}, "LEDGER_DAMAGED"},
		{"it is a feature", After{Feature, UpToTasks}, "PLAN_UNBOUND"},
		{"its feature has no go", After{Feature, Task("t1")}, "UPSTREAM_BLOCKED, REVIEW_MISSING, GO_MISSING"},
		{"a task that it depends on is not done, which is DEP_INCOMPLETE's to say", After{Feature, UpToTasks, Task("t3"), UpToExecutor}, ""},
	}.ask(t, func(l *Line) string { return rule.Names(l.Chain(l.It)) })
}

func TestAGoCoversEveryCommandThatGDWillRun(t *testing.T) {
	lands := func(land doc.Land) Act { return func(l *Line) { l.Settings.Land = land } }
	table{
		{"a plan", nil, "go test, fmt, (in web) lint, ci | "},
		{"a plan that a person put on a branch", After{Branched}, "go test, fmt, (in web) lint, ci | "},
		{"a plan that lands by a branch", After{lands(doc.LandBranch)}, "go test, fmt, (in web) lint, ci, setup | "},
		{"a plan that lands by a pull request", After{lands(doc.LandPR)}, "go test, fmt, (in web) lint, ci, setup | origin"},
		{"a spike", After{spike}, " | "},
		{"a feature", After{Feature}, "make t1, (in web) lint, go test, ci, setup | "},
		{"a task", After{lands(doc.LandPR), Feature, Task("t1")}, "go test, fmt, (in web) lint | "},
		{"a staged task", After{Feature, Staged, Task("t1")}, "go test, make t1, fmt, (in web) lint | "},
	}.ask(t, func(l *Line) string { return strings.Join(l.Commands(l.It), ", ") + " | " + l.Pushes(l.It) }, Set(doc.Settings{
		Format: "fmt", Setup: "setup", CI: doc.CI{Command: "ci"}, Checks: doc.Checks{{Run: "lint", Cwd: "web"}, {Run: "go test"}},
	}))
}

func TestWorkNeedsItsCheckout(t *testing.T) {
	const needsBranch = "execute ready, WRONG_TREE -> gd branch cart"
	startedIn := Spawn(event.Executor, func(s *event.Spawned) { s.Grant.Dir = "other" })
	table{
		{"it lands by a pull request", After{withPR, UpToExecutor}, needsBranch},
		{"it has its branch", After{withPR, UpToExecutor, Branched}, needsExecutor + " in /repo/trees/cart"},
		{"its worktree is gone", After{UpToExecutor, Branched, gone("trees/cart")}, needsBranch},
		{"the checkout that it began in is gone", After{UpToExecutor, startedIn, gone("other")}, "execute blocked, WRONG_TREE -> person: gd cancel cart"},
		{"it is a spike, which never gets a branch", After{withPR, spike}, needsExecutor},
	}.ask(t, stands)
}

func TestAPlanKeepsTheTierOfItsGo(t *testing.T) {
	const specs = "src/spec/**"
	asTests, asCode := Set(doc.Settings{Tests: []string{specs}}), Set(doc.Settings{})
	table{
		{"before a go, it grows", After{asTests, Approved, Checked, asCode}, "complex sonnet, needs a go: true"},
		{"its tests become code", After{asTests, UpToExecutor, asCode}, "medium haiku, needs a go: false"},
		{"and it is checked again", After{asTests, UpToExecutor, asCode, Checked}, "medium haiku, needs a go: false"},
		{"its code becomes tests", After{UpToExecutor, asTests}, "complex sonnet, needs a go: false"},
		{"a new version is measured afresh", After{asTests, UpToExecutor, asCode, Amended}, "complex sonnet, needs a go: true"},
	}.ask(t, func(l *Line) string {
		return fmt.Sprintf("%s %s, needs a go: %v", l.It.Route.Tier, l.It.Route.Executor, l.NeedsSpendGo(l.It) != nil)
	}, Touches(specs))
}
