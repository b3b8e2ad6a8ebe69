package flow_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// admits answers with the rules that refuse an agent.
func admits(launch flow.Launch) func(*Line) string {
	launch.Dir = cmp.Or(launch.Dir, flow.Main)
	return func(l *Line) string { return rule.Names(l.Admit(launch, l.It)) }
}

var (
	halfDone = Logged(event.Intent{Dir: flow.Main})
	hinted   = func(p *doc.Plan) { p.Request, p.Claim = hint, hint }
	hint     = "TODO: what the person asked for, in their words"
)

func TestWhenAnExecutorMayStart(t *testing.T) {
	table{
		{"its whole chain holds", After{UpToExecutor}, ""},
		{"it has no review", nil, "REVIEW_MISSING, GO_MISSING"},
		{"it has no go", After{Approved}, "GO_MISSING"},
		{"gd is at work on it", After{UpToExecutor, Busy}, "NOT_READY"},
		{"gd was interrupted", After{UpToExecutor, halfDone}, "NOT_READY"},
		{"it lives in a worktree", After{Branched, UpToExecutor}, "WRONG_TREE"},
		{"its attempts are used", After{UpToExecutor, Times(3, Attempt)}, "ATTEMPTS_SPENT"},
		{"it is staged", After{Feature, Staged, UpToTasks, Task("t1"), UpToExecutor}, "OUT_OF_TURN"},
	}.ask(t, admits(flow.Launch{Role: event.Executor}))
}

func TestWhenAReviewerMayStart(t *testing.T) {
	table{
		{"the plan passes its gate", nil, ""},
		{"it does not", After{Invalid(rule.Plan)}, "SCHEMA_INVALID"},
		{"it is a feature", After{Feature, Invalid(rule.Design)}, ""},
		{"the feature's split is wrong", After{Feature, Invalid(rule.Decompose)}, "SCHEMA_INVALID"},
		{"this version has a verdict", After{Revised}, "VERDICT_STANDS"},
		{"the review is stuck", After{Times(3, Amended, Revised), Amended}, "REVIEW_ESCALATED"},
		{"it is a spike", After{spike}, "NOT_READY"},
		{"the host's model wrote it", After{Logged(event.Drafted{Author: "gpt-6"})}, "REVIEW_SAME_MODEL"},
	}.ask(t, admits(flow.Launch{Role: event.Reviewer, On: "gpt-6"}))
}

func TestWhenAVerifierMayStart(t *testing.T) {
	table{
		{"gd's checks have passed", After{Green}, ""},
		{"the plan has no go", After{Approved}, "GO_MISSING"},
		{"gd has not verified it", After{UpToVerify}, "NOT_READY"},
		{"this content has a verdict", After{Green, Verdict("opus", doc.Pass)}, "VERDICT_STANDS"},
		{"it has a page to look at", After{visual, Green}, "NOT_READY"},
	}.ask(t, admits(flow.Launch{Role: event.Verifier}))
	table{{"the visual verifier looks at a page", After{visual, Green}, ""}}.ask(t, admits(flow.Launch{Role: event.Verifier, Visual: true}))
}

func TestWhenAPlannerMayStart(t *testing.T) {
	table{
		{"there is a request", nil, ""},
		{"the request is still a hint", After{Amend(hinted)}, "NOT_READY"},
		{"the plan cannot be read", After{PlanDeleted}, "DOC_UNREADABLE"},
		{"an executor is at work", After{Executing}, "NOT_READY"},
		{"it has gone silent", After{Executing, silence}, ""},
	}.ask(t, admits(flow.Launch{Role: event.Planner}))
}

func TestWhoHasABriefForAPlanThatTheGateBlocks(t *testing.T) {
	for role, want := range map[event.Role]string{event.Executor: "SCHEMA_INVALID", event.Reviewer: "SCHEMA_INVALID", event.Planner: ""} {
		l := Play(Invalid(rule.Plan))
		same(t, string(role), rule.Names(l.Briefable(role, l.It)), want)
	}
	l := Play(Feature)
	same(t, "a feature's reviewer", rule.Names(l.Briefable(event.Reviewer, l.It)), "")
}

func TestAnAuthorIsNotedOnlyWhenThatIsNews(t *testing.T) {
	known := Logged(event.Drafted{Author: "opus", Session: "s1"})
	table{
		{"nothing is known", nil, "[{cart {opus s1  false}}]"},
		{"both are known", After{known}, "[]"},
		{"another session has spawned since", After{known, Logged(event.Spawned{Session: "s2"})}, "[{cart { s1  false}}]"},
		{"another model has written since", After{known, bySonnet}, "[{cart {opus   false}}]"},
		{"it has ended", After{Canceled}, "[]"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(flow.Authored(l.It, "opus", "s1")) })
}

func TestARefusalIsRecordedOnce(t *testing.T) {
	refuse := func(l *Line, r rule.Rule) []flow.Write { return l.Refuse(l.It, event.Executor, Findings(r), false) }
	refused := func(r rule.Rule) Act { return func(l *Line) { l.Append(refuse(l, r)...) } }
	table{
		{"it is the first", nil, "cart refused"},
		{"it repeats the last event", After{refused(rule.GoMissing)}, ""},
		{"the last was for another rule", After{refused(rule.ReviewMissing)}, "cart refused"},
		{"the item does not exist", After{On("none")}, ""},
		{"its ledger is damaged", After{Damaged}, ""},
		{"the settings are broken", After{Misconfigured}, ""},
	}.ask(t, func(l *Line) string { return written(refuse(l, rule.GoMissing)) })
}

func TestAWordIsQuotedUnlessAShellTakesItAsItIs(t *testing.T) {
	same(t, "plain", flow.Quoted("az/AZ_09"), "az/AZ_09")
	same(t, "a quote", flow.Quoted("it's"), `'it'\''s'`)
	for _, word := range []string{"", "`", "{", "[", "a b", "$", ";"} {
		same(t, word, flow.Quoted(word), "'"+word+"'")
	}
}

func TestWhereAnItemLives(t *testing.T) {
	from := func(dir string) Act { return func(l *Line) { l.From = dir } }
	table{
		{"gd runs in a worktree", After{from("side")}, "side gd/cart"},
		{"it was checked there", After{from("side"), Checked, from("")}, "side gd/cart"},
		{"gd now runs in another", After{from("side"), Checked, from("other")}, "other gd/cart"},
		{"it is a feature", After{Feature, from("side")}, ". gd/shop"},
		{"it has a branch of another name", After{Logged(event.Branched{Dir: "trees/x", Branch: "gd/x"})}, "trees/x gd/x"},
	}.ask(t, func(l *Line) string { return l.Dir(l.It) + " " + l.It.BranchName() })
}
