package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

var dagCycle = Rule{
	Name: "DAG_CYCLE", Station: Decompose,
	Why: "Tasks that wait for each other never start.",
	check: func(p *pass) {
		index := positions(p.decompose.Tasks)
		if path := cycle(p.decompose.Tasks, index); path != nil {
			p.report(at("tasks", index[path[0]], "depends_on"), "these tasks wait for each other: "+strings.Join(path, " -> "),
				`remove one of these dependencies from "depends_on", or merge the tasks`)
		}
	},
}

var dagUnknownDep = Rule{
	Name: "DAG_UNKNOWN_DEP", Station: Decompose,
	Why: "A task that waits for one that does not exist never starts.",
	check: func(p *pass) {
		index := positions(p.decompose.Tasks)
		for i, t := range p.decompose.Tasks {
			for j, dep := range t.DependsOn {
				if _, ok := index[dep]; !ok {
					p.report(at("tasks", i, "depends_on", j), fmt.Sprintf("task %q depends on %s, which is not a task", t.ID, doc.Quote(dep)),
						"remove it, or use one of "+firstIDs(p.decompose.Tasks, func(t doc.Task) string { return t.ID }))
				}
			}
		}
	},
}

var dagOrder = Rule{
	Name: "DAG_ORDER", Station: Decompose,
	Why: "A person approves the tasks as a list, so the list reads in an order in which they can be done.",
	check: func(p *pass) {
		index := positions(p.decompose.Tasks)
		if cycle(p.decompose.Tasks, index) != nil {
			return // No order would do, and DAG_CYCLE says why.
		}
		for i, t := range p.decompose.Tasks {
			for j, dep := range t.DependsOn {
				if index[dep] > i {
					p.report(at("tasks", i, "depends_on", j), fmt.Sprintf("task %q is listed before %q, which it depends on", t.ID, dep),
						fmt.Sprintf("move %q above %q", dep, t.ID))
				}
			}
		}
	},
}

// positions maps each id to its first task.
func positions(tasks []doc.Task) map[string]int {
	index := make(map[string]int, len(tasks))
	for i, t := range slices.Backward(tasks) {
		index[t.ID] = i
	}
	return index
}

// cycle returns the ids along one cycle, with the first again at the end, or nil. It visits each edge once.
func cycle(tasks []doc.Task, index map[string]int) []string {
	entered, cleared := make([]bool, len(tasks)), make([]bool, len(tasks))
	var trail []string
	var visit func(i int) []string
	visit = func(i int) []string {
		id := tasks[i].ID
		switch {
		case cleared[i]:
			return nil
		case entered[i]:
			return append(trail[slices.Index(trail, id):], id)
		}
		entered[i], trail = true, append(trail, id)
		for _, dep := range tasks[i].DependsOn {
			if j, ok := index[dep]; ok {
				if path := visit(j); path != nil {
					return path
				}
			}
		}
		cleared[i], trail = true, trail[:len(trail)-1]
		return nil
	}
	for _, t := range tasks {
		if path := visit(index[t.ID]); path != nil {
			return path
		}
	}
	return nil
}
