package rule

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// task finds the task that the plan delivers.
func (p *pass) task() (doc.Task, bool) {
	if p.plan.Feature == "" || p.decompose == nil {
		return doc.Task{}, false
	}
	return p.decompose.Task(p.plan.TaskID)
}

var taskUnknown = Rule{
	Name: "TASK_UNKNOWN", Station: Plan,
	Why: "A feature's plan delivers one of the tasks that were reviewed and approved.",
	check: func(p *pass) {
		_, known := p.task()
		switch feature, id := p.plan.Feature, doc.Quote(p.plan.TaskID); {
		case known || feature == "" && p.plan.TaskID == "":
		case feature == "":
			p.report("/feature", "the plan names task "+id+" but no feature", `add "feature", or remove "task_id"`)
		case p.decompose == nil:
			p.report("/feature", fmt.Sprintf("feature %q has no valid decompose.json", feature),
				fmt.Sprintf("correct the feature's name, or fix what `gd check %s` reports", feature))
		default:
			p.report("/task_id", fmt.Sprintf("feature %q has no task %s", feature, id),
				`set "task_id" to one of `+firstIDs(p.decompose.Tasks, func(t doc.Task) string { return t.ID }))
		}
	},
}

var taskCriteriaUncovered = Rule{
	Name: "TASK_CRITERIA_UNCOVERED", Station: Plan,
	Why: "A spec's criterion is met only if some plan's criterion proves it.",
	check: func(p *pass) {
		task, _ := p.task()
		covered := map[string]bool{}
		for _, c := range p.plan.Criteria {
			for _, id := range c.Covers {
				covered[id] = true
			}
		}
		for _, id := range task.Covers {
			if !covered[id] {
				p.report("/acceptance_criteria", fmt.Sprintf("task %q covers %s, but no criterion of the plan does", task.ID, doc.Quote(id)),
					fmt.Sprintf(`add %s to the "covers" of the criterion that proves it`, doc.Quote(id)))
			}
		}
	},
}

var depIncomplete = Rule{
	Name: "DEP_INCOMPLETE", Station: Plan, Shadow: true,
	Why: "A plan written before the tasks it depends on are done argues about code that does not exist yet.",
	check: func(p *pass) {
		task, _ := p.task()
		for _, dep := range task.DependsOn {
			if p.done == nil || !p.done(dep) {
				p.report("/task_id", fmt.Sprintf("task %q depends on %s, which is not done", task.ID, doc.Quote(dep)),
					fmt.Sprintf("finish %s first, then check this plan again", doc.Quote(dep)))
			}
		}
	},
}

// firstIDs lists the first few ids, so that a message stays short however long the list is.
func firstIDs[T any](items []T, id func(T) string) string {
	const most = 12
	var ids []string
	for _, item := range items[:min(len(items), most)] {
		ids = append(ids, id(item))
	}
	if len(items) > most {
		ids = append(ids, "…")
	}
	return strings.Join(ids, ", ")
}
