package brief

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

func (p *page) executor(it *flow.Item) {
	p.standing("executor")
	p.where(it)
	p.heading("Your steps")
	for i, step := range steps(it) {
		p.line("%d. %s", i+1, step)
	}
	p.plan(it)
	p.cited(it)
	if it.Interrupted() != nil {
		p.line("\nAn executor before you was interrupted. Its work is in the files: see how far it got, and go on from there.")
	}
	p.amended(it)
	p.advice(it)
	p.setbacks(it)
}

func steps(it *flow.Item) []string {
	var steps, tests []string
	red := "`gd red " + string(it.ID) + "`"
	if event.First[event.Inherited](it.Log) != nil && len(it.Locks()) == 0 { // the spike's code is there already
		red = "`gd red " + string(it.ID) + " --replay`"
	}
	for _, c := range it.Unproven() {
		if c.FailingTest != nil {
			tests = append(tests, c.FailingTest.Files...)
		}
	}
	slices.Sort(tests)
	switch {
	case len(tests) > 0:
		steps = []string{
			"Write the failing tests, in " + strings.Join(slices.Compact(tests), ", ") + ". Leave production code as it is for now.",
			"Run " + red + ". It passes once each test fails as the plan predicts, and then locks the tests.",
		}
	case len(it.Unproven()) > 0:
		steps = []string{"Before you install anything or change any file but a test, run " + red + ". It shows that the plan's commands pass as things are."}
	}
	change := "Make every change in the manifest."
	if locks := slices.Sorted(maps.Keys(it.Locks())); len(locks) > 0 {
		change = fmt.Sprintf("Finish the changes in the manifest. These tests are proven RED and locked: %s.", strings.Join(locks, ", "))
	}
	if len(it.Locks()) > 0 && it.MayAddToTests() {
		change += " This time you may add tests and assertions to them. Change and remove nothing that is there."
	}
	steps = append(steps, change)
	if len(it.Plan.Value.Commands()) > 0 {
		steps = append(steps, "Run each criterion's `verify_command` until it passes. Do not run `gd verify`: that follows your report.")
	}
	return append(steps, "Report.")
}

// setbacks tells a later executor what went wrong, with the output that shows it.
func (p *page) setbacks(it *flow.Item) {
	reasons := lists.Map(p.Setbacks(it), rule.Finding.Cause)
	if back := event.Last[event.Rejected](it.Log); back != nil && len(reasons) > 0 && !strings.Contains(strings.Join(reasons, "\n"), back.Data.Note) && back.Seq > event.Last[event.Verified](it.Log).Order() {
		reasons = append(reasons, "The person says: "+back.Data.Note)
	}
	p.list("Why the last attempt was not enough", reasons)
	if len(reasons) == 0 {
		return
	}
	p.doubts(it, "What gd found doubtful")
	if v := it.LastVerified(); len(v.Drift) > 0 {
		p.line("\nTo undo a change outside the manifest: `git cat-file blob %s:PATH > PATH`, or delete a file that is new.", it.Base().Tree.Short())
	}
	for _, ran := range it.Failing() {
		p.output(ran)
	}
}
