package dispatch_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// due lists the tasks in their order, and then what each other item needs.
func due(d dispatch.Desk) string {
	tasks, holds := d.Due()
	var parts []string
	for _, t := range tasks {
		what := cmp.Or(string(t.Post), string(t.Role))
		if t.Job != nil {
			what = string(t.Job.Kind)
		} else if t.Draft != nil {
			what = "draft " + t.Draft.Task
		}
		parts = append(parts, fmt.Sprint(t.ID, " ", what))
	}
	for _, id := range slices.Sorted(maps.Keys(holds)) {
		parts = append(parts, fmt.Sprint(id, " needs ", holds[id].Need))
	}
	return strings.Join(parts, ", ")
}

func byRunner(s *event.Spawned) { s.Unattended = &event.Unattended{Budget: "b"} }

// ran is an agent of gd run's that ends with no result.
func ran(role event.Role, ending event.Ending) Act { return All(Spawn(role, byRunner), Ends(ending)) }

var (
	requested = Logged(event.Drafted{Requested: true})
	failed    = All(Attempt, Red, Fails(rule.CriterionFailed))
)

func TestWhatIsDue(t *testing.T) {
	for name, c := range map[string]struct {
		after After
		want  string
	}{
		"a new plan":                    {nil, "cart reviewer"},
		"a reviewed plan":               {After{Approved}, "cart needs person"},
		"an open question":              {After{Asks("Q1"), Approved}, "cart needs person"},
		"a go":                          {After{UpToExecutor}, "cart executor"},
		"a finished executor":           {After{UpToVerify}, "cart verify"},
		"verified work":                 {After{Green}, "cart needs person"},
		"verified complex work":         {After{Tier(doc.Complex), Green}, "cart verifier"},
		"a merge go":                    {After{Green, Go(view.MergeCard)}, "cart merge"},
		"a session's executor":          {After{Executing}, "cart needs time"},
		"another runner's executor":     {After{UpToExecutor, Spawn(event.Executor, byRunner)}, "cart needs time"},
		"a job at work":                 {After{UpToVerify, Busy}, "cart needs time"},
		"a damaged ledger":              {After{Damaged}, "cart needs help"},
		"broken settings":               {After{Misconfigured}, "cart needs help"},
		"findings on a session's plan":  {After{Invalid(rule.Plan)}, "cart needs author"},
		"findings on a requested plan":  {After{requested, Invalid(rule.Plan)}, "cart planner"},
		"a REVISE of a session's plan":  {After{Revised}, "cart needs author"},
		"a REVISE of a requested plan":  {After{requested, Revised}, "cart planner"},
		"begun work comes first":        {After{UpToExecutor, Plan("new"), Plan("old"), Green, Edited}, "old verify, new reviewer, cart executor"},
		"a feature's tasks need a plan": {After{Canceled, Feature, UpToTasks}, "shop draft t1, shop draft t2"},
		"a staged task":                 {After{Canceled, Feature, Staged, UpToTasks, Task("t2"), Task("t1"), UpToExecutor}, "t2 reviewer, t1 coder"},

		"one failed attempt":            {After{UpToExecutor, failed}, "cart executor"},
		"the same failure twice":        {After{UpToExecutor, failed, failed}, "cart needs help"},
		"the same failure, a new diff":  {After{UpToExecutor, failed, Edited, failed}, "cart executor"},
		"the same diff, a new failure":  {After{UpToExecutor, failed, Attempt, Fails(rule.CheckFailed)}, "cart executor"},
		"a go frees what is parked":     {After{UpToExecutor, failed, failed, Go(view.SpendCard)}, "cart executor"},
		"interruptions use no attempt":  {After{UpToExecutor, Times(4, ran(event.Executor, event.Interrupted))}, "cart executor"},
		"one reviewer with no verdict":  {After{ran(event.Reviewer, event.Finished)}, "cart reviewer"},
		"two reviewers with no verdict": {After{Times(2, ran(event.Reviewer, event.Finished))}, "cart needs help"},
		"and then a new version":        {After{Times(2, ran(event.Reviewer, event.Finished)), Amended}, "cart reviewer"},
		"interrupted reviewers":         {After{Times(3, ran(event.Reviewer, event.Interrupted))}, "cart reviewer"},
		"two verifiers with no verdict": {After{Tier(doc.Complex), Green, Times(2, ran(event.Verifier, event.Finished))}, "cart needs help"},
		"two bad drafts":                {After{requested, Invalid(rule.Plan), Times(2, ran(event.Planner, event.Finished), Amended)}, "cart planner"},
		"three bad drafts":              {After{requested, Invalid(rule.Plan), Times(3, ran(event.Planner, event.Finished), Amended)}, "cart needs help"},
	} {
		if got := due(dispatch.Desk{World: Play(c.after...).World, HasSession: func(*flow.Item) bool { return false }}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASessionKeepsWhatItIsWriting(t *testing.T) {
	for name, c := range map[string]struct {
		after    After
		watching bool
		want     string
	}{
		"an unchecked plan, under a watch": {nil, true, "cart needs author"},
		"a checked plan, under a watch":    {After{Checked}, true, "cart reviewer"},
		"an unchecked plan, run once":      {nil, false, "cart reviewer"},
		"the plans of its feature":         {After{Canceled, Feature, UpToTasks}, false, "shop needs author"},
	} {
		if got := due(dispatch.Desk{World: Play(c.after...).World, Watching: c.watching, HasSession: func(*flow.Item) bool { return true }}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyWritersMeetASessionsExecutor(t *testing.T) {
	for name, c := range map[string]struct {
		after After
		role  event.Role
		want  bool
	}{
		"an executor":             {After{Executing}, event.Executor, true},
		"a verifier":              {After{Executing}, event.Verifier, true},
		"a reviewer":              {After{Executing}, event.Reviewer, false},
		"once it has finished":    {After{UpToVerify}, event.Executor, false},
		"if it is in a worktree":  {After{UpToExecutor, Branched, Spawn(event.Executor)}, event.Executor, false},
		"if a runner has started": {After{UpToExecutor, Spawn(event.Executor, byRunner)}, event.Executor, false},
	} {
		if got := dispatch.MeetsSession(Play(c.after...).Then(Plan("tax")).World, dispatch.Task{ID: "tax", Role: c.role}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
