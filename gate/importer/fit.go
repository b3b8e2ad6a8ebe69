package importer

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/plain"
)

// fit lists tasks as a decomposition must: each after those that it depends on, and no more than a complex feature may
// have. The source's order becomes their priority. The tier is medium if that holds them.
func fit(stated []doc.Task, routing doc.Routing) (doc.Tier, []doc.Task) {
	tasks := slices.Clone(stated)
	for i := range tasks {
		tasks[i].Priority = i + 1
	}
	tasks = ordered(tasks)
	holds := func(tier doc.Tier) bool {
		most := routing.Tiers[tier].MaxTasks
		return most == 0 || len(tasks) <= most
	}
	if holds(doc.Medium) {
		return doc.Medium, tasks
	}
	for !holds(doc.Complex) {
		tasks = joinSmallest(tasks)
	}
	return doc.Complex, tasks
}

// ordered moves a task down only as far as its dependencies need. Tasks in a cycle stay, for the gate to report.
func ordered(waiting []doc.Task) []doc.Task {
	var placed []doc.Task
	for len(waiting) > 0 {
		i := max(0, slices.IndexFunc(waiting, func(t doc.Task) bool {
			return !slices.ContainsFunc(waiting, func(other doc.Task) bool { return slices.Contains(t.DependsOn, other.ID) })
		}))
		placed = append(placed, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return placed
}

// joinSmallest makes one task of the two neighbours that have the fewest steps. Joining neighbours makes no cycle.
func joinSmallest(tasks []doc.Task) []doc.Task {
	size := func(i int) int { return len(tasks[i].Steps) + len(tasks[i+1].Steps) }
	at := 0
	for i := range len(tasks) - 1 {
		if size(i) < size(at) {
			at = i
		}
	}
	a, b := &tasks[at], tasks[at+1]
	a.Title = plain.Clip(a.Title+"; "+b.Title, 200)
	a.Steps = slices.Concat(a.Steps, b.Steps)
	a.Covers = lists.AppendNew(slices.Clone(a.Covers), b.Covers...)
	a.DependsOn = slices.Concat(a.DependsOn, b.DependsOn)
	a.VerifyCommand = specs.InTurn(lists.Filter([]string{a.VerifyCommand, b.VerifyCommand}, func(command string) bool { return command != "" }))
	kept := a.ID
	tasks = slices.Delete(tasks, at+1, at+2)
	for i, t := range tasks {
		tasks[i].DependsOn = nil
		for _, id := range t.DependsOn {
			if id == b.ID {
				id = kept
			}
			if id != t.ID {
				tasks[i].DependsOn = lists.AppendNew(tasks[i].DependsOn, id)
			}
		}
	}
	return tasks
}
