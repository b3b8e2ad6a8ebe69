package brief

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// ForPost writes what a session starts from when it has claimed a staged task. A reviewer gets the task, the diff
// and the command, and nothing that a maker has said.
func ForPost(w flow.World, post view.Post, it *flow.Item) string {
	p := &page{World: w}
	p.standing("stage-" + string(post))
	standing := strings.ReplaceAll(p.String(), " ID", " "+string(it.ID))
	p.Reset()
	p.WriteString(standing)
	p.where(it)
	feature := w.Owner(it)
	task, _ := feature.Decompose.Value.Task(it.Plan.Value.TaskID)
	p.heading("The task " + task.ID)
	p.imported(feature)
	lines := []string{task.Title}
	for _, c := range feature.Spec.Value.Criteria {
		if slices.Contains(task.Covers, c.ID) {
			lines = append(lines, "- "+c.Statement)
		}
	}
	p.quote("", strings.Join(lines, "\n"))
	p.heading("Its command")
	p.quote("sh", task.VerifyCommand)
	if post != view.Coder {
		p.heading("Its diff")
		p.diff(string(w.Kept(it.LastVerified().Patch)))
	}
	p.doubts(it, "What gd found doubtful")
	if post == view.Reviewer {
		return p.String()
	}

	p.plan(it)
	p.advice(it)
	if unproven := it.Unproven(); len(unproven) > 0 {
		p.line("\nWrite the tests first, and run `gd red %s` before you touch production code.", it.ID)
	}
	if m := event.Last(it.Log, func(m event.Moved) bool { return m.Kind != view.ClaimMove }); m != nil && m.Data.Bounce != nil {
		b := m.Data.Bounce
		p.list("Why it has come back", []string{"Wrong: " + b.Wrong, "Evidence: " + b.Evidence, "Change: " + b.Change, "Run again: " + b.Rerun})
	}
	runs := it.Runs()
	if reopened := event.Last[event.Reopened](it.Log); reopened != nil && reopened.Seq > event.Last[event.Verified](it.Log).Order() {
		p.list("Why it was reopened", []string{reopened.Data.Why})
		runs = reopened.Data.Runs
	}
	for _, ran := range runs {
		p.output(ran)
	}
	return p.String()
}
