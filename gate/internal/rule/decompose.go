package rule

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

var decomposeRules = []Rule{
	dagCycle, dagUnknownDep, dagOrder, criterionUncovered, criterionUnknown, specCriteriaDrift, tooManyTasks, taskTooLarge,
	taskIncomplete,
}

var criterionUncovered = Rule{
	Name: "CRITERION_UNCOVERED", Station: Decompose,
	Why: "A criterion that no task covers will not be built.",
	check: func(p *pass) {
		if p.spec == nil {
			return
		}
		covered := map[string]bool{}
		for _, t := range p.decompose.Tasks {
			for _, id := range t.Covers {
				covered[id] = true
			}
		}
		for _, c := range p.spec.Criteria {
			if !covered[c.ID] {
				p.report("/tasks", fmt.Sprintf("no task covers %q: %s", c.ID, doc.Quote(c.Statement)),
					fmt.Sprintf(`add %q to the "covers" of a task, or add a task for it`, c.ID))
			}
		}
	},
}

var criterionUnknown = Rule{
	Name: "CRITERION_UNKNOWN", Station: Decompose,
	Why: "A task that covers a criterion which the spec lacks is work that nobody asked for, or a typo.",
	check: func(p *pass) {
		if p.spec == nil {
			return
		}
		known := statements(p.spec.Criteria)
		for i, t := range p.decompose.Tasks {
			for j, id := range t.Covers {
				if _, ok := known[id]; !ok {
					p.report(at("tasks", i, "covers", j), fmt.Sprintf("task %q covers %s, which the spec does not have", t.ID, doc.Quote(id)),
						"remove it, or use one of "+firstIDs(p.spec.Criteria, func(c doc.SpecCriterion) string { return c.ID }))
				}
			}
		}
	},
}

var specCriteriaDrift = Rule{
	Name: "SPEC_CRITERIA_DRIFT", Station: Decompose,
	Why: "The tasks were written for the spec's criteria, so they must be checked again when those change.",
	check: func(p *pass) {
		if p.spec == nil {
			return
		}
		const fix = `copy the spec's "criteria" into "spec_criteria", and see that the tasks still fit`
		inSpec, copied := statements(p.spec.Criteria), statements(p.decompose.SpecCriteria)
		for i, c := range p.decompose.SpecCriteria {
			if now, ok := inSpec[c.ID]; !ok {
				p.report(at("spec_criteria", i, "id"), fmt.Sprintf("the spec has no criterion %q", c.ID), fix)
			} else if now != c.Statement {
				p.report(at("spec_criteria", i, "statement"),
					fmt.Sprintf("%q reads %s here, but %s in the spec", c.ID, doc.Quote(c.Statement), doc.Quote(now)), fix)
			}
		}
		for _, c := range p.spec.Criteria {
			if _, ok := copied[c.ID]; !ok {
				p.report("/spec_criteria", fmt.Sprintf("the spec's criterion %q is missing here", c.ID), fix)
			}
		}
	},
}

var tooManyTasks = Rule{
	Name: "TOO_MANY_TASKS", Station: Decompose,
	Why: "A feature with more tasks than its tier allows is larger than the person was told.",
	check: func(p *pass) {
		if n, most := len(p.decompose.Tasks), p.budget().MaxTasks; most > 0 && n > most {
			fix := `merge tasks, split the feature, or raise the spec's "complexity"`
			if p.spec.Complexity == doc.Architectural {
				fix = "merge tasks, or split the feature"
			}
			p.report("/tasks", fmt.Sprintf("a feature of tier %s may have %d tasks, and this one has %d", p.spec.Complexity, most, n), fix)
		}
	},
}

var taskTooLarge = Rule{
	Name: "TASK_TOO_LARGE", Station: Decompose, Shadow: true,
	Why: "A task that covers many criteria makes a plan too large for a cheap model to carry out.",
	check: func(p *pass) {
		most := p.budget().MaxCriteriaPerTask
		for i, t := range p.decompose.Tasks {
			if most > 0 && len(t.Covers) > most {
				p.report(at("tasks", i, "covers"),
					fmt.Sprintf("task %q covers %d criteria, and tier %s allows %d", t.ID, len(t.Covers), p.spec.Complexity, most), "split the task")
			}
		}
	},
}

var taskIncomplete = Rule{
	Name: "TASK_INCOMPLETE", Station: Decompose,
	Why: "A staged task goes to a session that knows nothing else, so it states its command, priority and dependencies.",
	check: func(p *pass) {
		if p.spec == nil || p.spec.Profile != doc.Staged {
			return
		}
		// 0 is a valid priority, so what counts is whether the field is written.
		written, _ := doc.Trusted[struct {
			Tasks []struct {
				Priority *int `json:"priority"`
			} `json:"tasks"`
		}](p.canonical)
		for i, t := range p.decompose.Tasks {
			lacks := func(field, fix string) {
				p.report(at("tasks", i, field), fmt.Sprintf("staged task %q has no %q", t.ID, field), fix)
			}
			if t.VerifyCommand == "" {
				lacks("verify_command", "give the command that shows it is done")
			}
			if written.Tasks[i].Priority == nil {
				lacks("priority", "give it a number")
			}
			if t.DependsOn == nil {
				lacks("depends_on", "list the tasks that it needs, or [] for none")
			}
		}
	},
}

// budget is the row of the spec's tier. It sets no limit while the spec is invalid.
func (p *pass) budget() doc.TierRoute {
	if p.spec == nil {
		return doc.TierRoute{}
	}
	return p.routing.Tiers[p.spec.Complexity]
}

func statements(criteria []doc.SpecCriterion) map[string]string {
	byID := make(map[string]string, len(criteria))
	for _, c := range criteria {
		byID[c.ID] = c.Statement
	}
	return byID
}
