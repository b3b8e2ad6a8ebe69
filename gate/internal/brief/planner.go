package brief

import (
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// planner writes what a read-only planner starts from: the request, the plan so far, and the author's advice.
func (p *page) planner(it *flow.Item) {
	p.standing("planner")
	p.where(it)
	p.heading("The request")
	p.imported(it)
	p.quote("", it.Plan.Value.Request)
	p.steps(it)
	p.list("The project's checks, which gd runs on every change", lists.Map(p.Settings.Checks, func(c doc.Check) string { return "`" + c.Run + "`" }))
	p.plan(withoutImported(it))
	if !it.IsSkeleton() {
		p.held(it)
	}
	p.fromSkill(advice)
	p.fromSkill(catalogue)
	p.heading("Your report")
	p.standing("planner-report")
}

// ForLane writes what all of Codex's write passes on a plan start from. LanePass gives the rest.
func ForLane(w flow.World, it *flow.Item) string {
	p := &page{World: w}
	p.standing("executor")
	p.where(it)
	p.plan(it)
	p.setbacks(it)
	// Codex never sees gd red's answer, as an executor that runs it does.
	if red := event.Last[event.Red](it.Log); red != nil && len(red.Data.Failures) > 0 && len(it.Unproven()) > 0 {
		var reasons []string
		for _, f := range red.Data.Failures {
			reasons = append(reasons, f.Message)
		}
		p.list("Why the tests that are there were not RED", reasons)
		for _, ran := range red.Data.Runs {
			p.output(ran)
		}
	}
	return p.String()
}

// LanePass says what the next write pass is for: the tests while some are unproven, and then the code.
func LanePass(it *flow.Item) string {
	p := &page{}
	p.heading("This pass")
	if len(it.Unproven()) > 0 {
		p.standing("codex-tests")
		p.line("The tests go in %s.", strings.Join(draft.TestsToWrite(it), ", "))
		return p.String()
	}
	p.standing("codex-code")
	if locks := slices.Sorted(maps.Keys(it.Locks())); len(locks) > 0 && it.MayAddToTests() {
		p.line("You may add to these locked tests, but change and remove nothing that is there: %s.", strings.Join(locks, ", "))
	} else if len(locks) > 0 {
		p.line("These tests are proven RED and locked, so leave them as they are: %s.", strings.Join(locks, ", "))
	}
	return p.String()
}

// LaneReply ends a planner's or a reviewer's brief when Codex reads it.
func LaneReply() string {
	p := &page{}
	p.heading("In this runtime")
	p.standing("codex-reply")
	return p.String()
}

// Mend is all that a planner needs who is asked again in the conversation in which it wrote the plan.
func Mend(w flow.World, it *flow.Item) string {
	p := &page{World: w}
	p.held(it)
	p.line("\nCheck each against the code. Mend those that are right, and answer one that is wrong with a cited ground.")
	p.standing("planner-report")
	return strings.TrimSpace(p.String())
}

func (p *page) held(it *flow.Item) {
	p.list("What is held against that version", lists.Map(p.HeldAgainst(it), func(f rule.Finding) string {
		if strings.HasPrefix(f.Path, "/") {
			return f.String()
		}
		return f.Cause()
	}))
}
