package guard_test

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// refused holds that the findings are of these rules. An empty want means that the call is allowed.
func refused(t *testing.T, name string, findings []rule.Finding, want string) {
	t.Helper()
	if got := rule.Names(findings); got != want {
		t.Errorf("%s: refused for %q, want %q", name, got, want)
	}
}

func generated(globs ...string) Act { return Set(doc.Settings{Generated: globs}) }

func TestOnlyALiveGrantLetsAnExecutorAct(t *testing.T) {
	shadow := Set(doc.Settings{Mode: doc.Shadow})
	unapproved := Spawn(event.Executor, func(s *event.Spawned) { s.Grant.Unapproved = true })
	for _, c := range []struct {
		name  string
		after After
		agent event.SpawnID
		want  string
	}{
		{"it is at work", After{Executing}, "executor-1", ""},
		{"gd never started it", After{Executing}, "stranger", "NO_GRANT"},
		{"it is the reviewer", After{Executing}, "reviewer-1", "NO_GRANT"},
		{"it has stopped", After{Executing, Ends(event.Finished)}, "executor-1", "NO_GRANT"},
		{"it has been replaced", After{Executing, Spawn(event.Executor)}, "executor-1", "NO_GRANT"},
		{"it is the replacement", After{Executing, Spawn(event.Executor)}, "executor-2", ""},
		{"its plan was amended", After{Executing, Amended}, "executor-1", "NO_GRANT"},
		{"its plan was deleted", After{Executing, PlanDeleted}, "executor-1", "NO_GRANT"},
		{"its plan was canceled", After{Executing, Canceled}, "executor-1", "NO_GRANT, PLAN_UNBOUND"},
		{"its ledger is damaged", After{Executing, Damaged}, "executor-1", "NO_GRANT, LEDGER_DAMAGED"},
		{"the settings are broken", After{Executing, Misconfigured}, "executor-1", "NO_GRANT, SCHEMA_INVALID"},
		{"shadow mode let it start", After{shadow, unapproved}, "executor-1", ""},
		{"shadow mode let it start, and has ended", After{shadow, unapproved, Set(doc.Settings{})}, "executor-1", "NO_GRANT"},
		{"it had its go, and shadow mode has ended", After{shadow, Executing, Set(doc.Settings{})}, "executor-1", ""},
	} {
		l := Play(c.after...)
		refused(t, c.name, guard.Granted(l.World, l.It, c.agent), c.want)
	}
	refused(t, "it has no plan", guard.Granted(Play().World, nil, "executor-1"), "NO_GRANT")
}

func TestWhatAnExecutorMayEdit(t *testing.T) {
	for _, c := range []struct {
		name       string
		after      After
		path, want string
	}{
		{"the test, before RED", nil, "cart_test.go", ""},
		{"the code, before RED", nil, "cart.go", "RED_FIRST"},
		{"the code, after RED", After{Red}, "cart.go", ""},
		{"the test, after RED", After{Red}, "cart_test.go", "TEST_LOCKED"},
		{"the test, after a verifier's FAIL", After{Red, Verified, Verdict("opus", doc.Fail)}, "cart_test.go", ""},
		{"a file outside the manifest", After{Red}, "pay.go", "OUT_OF_MANIFEST"},
		{"a test outside the manifest", nil, "pay_test.go", "OUT_OF_MANIFEST"},
		{"code that holds its test, before RED", After{Inline}, "cart.go", ""},
		{"a refactor's code, before its tests have run", After{Refactor}, "cart.go", "RED_FIRST"},
		{"code in a folder called spec, before RED", After{Touches("src/spec/parser.ts")}, "src/spec/parser.ts", "RED_FIRST"},
		{"a Cypress test, before RED", After{Touches("fee.cy.ts")}, "fee.cy.ts", ""},
		{"what the settings call a test, before RED", After{Set(doc.Settings{Tests: []string{"qa"}}), Touches("qa/run.go")}, "qa/run.go", ""},
		{"a generated file, before RED", After{generated("gen/**")}, "gen/api.go", ""},
		{"a locked test that is also generated", After{generated("*_test.go"), Red}, "cart_test.go", "TEST_LOCKED"},
		{"the settings, when all is generated", After{generated("**"), Red}, ".planning/gd.json", "OUT_OF_MANIFEST"},
		{"a plan, when .planning is generated", After{generated(".planning"), Red}, ".planning/plans/cart.json", "OUT_OF_MANIFEST"},
		{"a git hook, when all is generated", After{generated("**"), Red}, ".git/hooks/pre-commit", "OUT_OF_MANIFEST"},
		{"the settings, when the manifest is a glob", After{Touches("**"), Red}, ".planning/gd.json", "OUT_OF_MANIFEST"},
	} {
		l := Play(c.after...)
		refused(t, c.name, guard.MayEdit(l.World, l.It, c.path), c.want)
	}
}

func TestTheEditGateWantsAPlanWithAGo(t *testing.T) {
	for _, c := range []struct {
		name            string
		after           After
		dir, path, want string
	}{
		{"a plan with a go covers it", After{UpToExecutor}, ".", "cart.go", ""},
		{"the plan has no go", After{Approved}, ".", "cart.go", "EDIT_UNPLANNED"},
		{"the plan was sent back", After{Approved, SentBack(view.SpendCard)}, ".", "cart.go", "EDIT_UNPLANNED"},
		{"the plan covers other files", After{UpToExecutor}, ".", "pay.go", "EDIT_UNPLANNED"},
		{"the plan lives in another checkout", After{UpToExecutor}, "trees/pay", "cart.go", "EDIT_UNPLANNED"},
		{"the plan's ledger is damaged", After{UpToExecutor, Damaged}, ".", "cart.go", "EDIT_UNPLANNED"},
		{"the person allowed it on the file card", After{UpToExecutor, Logged(event.Excused{Paths: []string{"go.mod"}, Include: true})}, ".", "go.mod", ""},
		{"it is a test of a plan with a go", After{UpToExecutor}, ".", "cart_test.go", ""},
		{"it is prose", nil, ".", "README.md", ""},
		{"it is generated", After{generated("gen")}, ".", "gen/api.go", ""},
		{"the settings call it a test", After{Set(doc.Settings{Tests: []string{"qa"}})}, ".", "qa/expected.md", "EDIT_UNPLANNED"},
		{"the settings say that it is no test", After{Set(doc.Settings{Tests: []string{"!test"}})}, ".", "test/guide.md", ""},
		{"it is gd's own", nil, ".", ".planning/tool.go", ""},
	} {
		refused(t, c.name, guard.Unplanned(Play(c.after...).World, c.dir, c.path), c.want)
	}
}

func TestTheEditGateSeesAllButProse(t *testing.T) {
	for want, paths := range map[string]string{
		"EDIT_UNPLANNED": "pay.go pay_test.go .github/workflows/ci.yml Makefile Dockerfile package.json go.mod .golangci.yml CODEOWNERS " +
			"requirements-dev.txt requirements/test.txt docs/requirements.txt src/CMakeLists.txt docs/conf.py license.go testdata/golden.md",
		"": "README.md README LICENSE CHANGELOG.rst docs/adr/0001-tax.md docs/guide.adoc notes.txt",
	} {
		for path := range strings.FieldsSeq(paths) {
			refused(t, path, guard.Unplanned(Play().World, ".", path), want)
		}
	}
}

func TestARefusalSaysWhatHappenedAndWhatToDo(t *testing.T) {
	amended, stopped, test, refactor := Play(Executing, Amended), Play(Executing, Ends(event.Finished)), Play(Executing), Play(Refactor, Executing)
	for want, findings := range map[string][]rule.Finding{
		"has changed since":       guard.Granted(amended.World, amended.It, "executor-1"),
		"has ended":               guard.Granted(stopped.World, stopped.It, "executor-1"),
		"write the failing tests": guard.MayEdit(test.World, test.It, "cart.go"),
		"leave production code":   guard.MayEdit(refactor.World, refactor.It, "cart.go"),
	} {
		if got := findings[0].Message + findings[0].Fix; !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}
