package flow

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// DoneTasks maps each finished task of a feature to how it finished. Nothing that is edited later undoes one.
func DoneTasks(log event.Log) map[string]event.TaskDone {
	done := map[string]event.TaskDone{}
	for _, e := range log {
		switch d := e.Data.(type) {
		case event.TaskDone:
			done[d.Task] = d
		case event.Reopened:
			delete(done, d.Task)
		}
	}
	return done
}

// order sorts a feature's tasks: those whose dependencies are done first, then by priority, then as written.
func order(feature *Item) (tasks []doc.Task, unblocked func(doc.Task) bool) {
	done := DoneTasks(feature.Log)
	unblocked = func(t doc.Task) bool {
		return !slices.ContainsFunc(t.DependsOn, func(dep string) bool { return done[dep].Plan == "" })
	}
	rank := func(t doc.Task) int {
		if unblocked(t) {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(feature.Decompose.Value.Tasks), func(a, b doc.Task) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Priority, b.Priority))
	}), unblocked
}

// TaskPlans lists the unfinished plans of a feature, in the order of their tasks.
func (w World) TaskPlans(feature *Item) []*Item {
	tasks, _ := order(feature)
	place := map[string]int{}
	for i, t := range tasks {
		place[t.ID] = i
	}
	var plans []*Item
	for _, id := range w.Open() {
		it := w.Item(id)
		if of, _ := it.Feature(); of == feature.ID && it.Kind == view.Plan && !Ended(it.Log) && !it.Elsewhere {
			plans = append(plans, it)
		}
	}
	slices.SortStableFunc(plans, func(a, b *Item) int {
		return cmp.Compare(place[a.Plan.Value.TaskID], place[b.Plan.Value.TaskID])
	})
	return plans
}

// Graph lists a feature's tasks with their plans.
func (w World) Graph(feature *Item) []view.Task {
	done, planned := DoneTasks(feature.Log), map[string]doc.ID{}
	for _, plan := range w.TaskPlans(feature) {
		_, task := plan.Feature()
		planned[task] = plan.ID
	}
	var graph []view.Task
	for _, t := range feature.Decompose.Value.Tasks {
		graph = append(graph, view.Task{
			ID: t.ID, Title: t.Title, DependsOn: t.DependsOn,
			Plan: cmp.Or(planned[t.ID], done[t.ID].Plan), Done: done[t.ID].Plan != "" && planned[t.ID] == "",
		})
	}
	return graph
}

// tasks holds a feature until each task is committed on its branch.
func (w World) tasks(it *Item) *Position {
	planned, finished := map[string]bool{}, 0
	graph := w.Graph(it)
	for _, node := range graph {
		planned[node.ID] = node.Plan != ""
		if node.Done {
			finished++
		}
	}
	if finished == len(graph) && len(w.TaskPlans(it)) == 0 {
		return w.taskIncident(it)
	}
	p := running(it, rule.Execute, fmt.Sprintf("%d/%d tasks done", finished, len(graph)), "its tasks are under way")
	tasks, unblocked := order(it)
	var steps []view.Step
	for _, t := range tasks {
		if !planned[t.ID] && unblocked(t) {
			id := w.FreeID(string(it.ID), t.ID)
			step := run(it, fmt.Sprintf("%s --feature %s --task %s", CommandLine("new plan", id), it.ID, t.ID), "plan "+doc.Quote(t.Title))
			step.Task, step.Plan = t.ID, id
			steps = append(steps, step)
		}
	}
	if len(steps) > 0 {
		p.State, p.Steps = view.Ready, steps
	}
	return p
}

// taskIncident holds a feature that is known to carry a broken task.
func (w World) taskIncident(it *Item) *Position {
	for _, id := range w.Open() {
		if task := w.Item(id); task != it && w.Owner(task) == it && len(Incidents(task.Log)) > 0 {
			p := w.onCall(task).saying("incident against " + string(id))
			p.Station = rule.Execute
			return p
		}
	}
	return nil
}

// FreeID makes an id that no item has yet.
func (w World) FreeID(stem, suffix string) doc.ID {
	suffix = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(suffix))
	name := stem[:min(len(stem), 44)] + "-" + suffix[:min(len(suffix), 14)]
	id := doc.ID(name)
	for n := 2; w.Item(id).Kind != ""; n++ {
		id = doc.ID(name + "-" + strconv.Itoa(n))
	}
	return id
}

// StandingTasks lists a feature's finished tasks, in the order in which they finished.
func StandingTasks(feature *Item) (done []event.TaskDone) {
	standing := DoneTasks(feature.Log)
	for _, d := range event.All(feature.Log, func(d event.TaskDone) bool { return standing[d.Task].Plan == d.Plan }) {
		done = append(slices.DeleteFunc(done, func(old event.TaskDone) bool { return old.Plan == d.Data.Plan }), d.Data)
	}
	return done
}

// Blamed is the last of some tasks whose files a text names, or else the last of all.
func Blamed(done []event.TaskDone, text string) event.TaskDone {
	for _, d := range slices.Backward(done) {
		if slices.ContainsFunc(d.Paths, func(p string) bool { return strings.Contains(text, path.Base(p)) }) {
			return d
		}
	}
	return done[len(done)-1]
}

// Reopen sends the task that a failure's output blames back to execute.
func Reopen(feature *Item, reopened event.Reopened, output string) []Write {
	done := StandingTasks(feature)
	if len(done) == 0 {
		return nil
	}
	blamed := Blamed(done, output)
	reopened.Task, reopened.Plan = blamed.Task, blamed.Plan
	return []Write{{blamed.Plan, reopened}, {feature.ID, reopened}}
}

// IsSentBack reports whether a person has reopened a task, and not a failure.
func IsSentBack(r event.Reopened) bool { return r.Station == rule.Merge }

// Plans lists a plan by itself, or the finished plans of a feature.
func (w World) Plans(it *Item) []*Item {
	if it.Kind == view.Plan {
		return []*Item{it}
	}
	var ids []doc.ID
	for _, done := range event.All[event.TaskDone](it.Log) {
		ids = lists.AppendNew(ids, done.Data.Plan)
	}
	return lists.Map(ids, func(id doc.ID) *Item { return w.AsItEnded(w.Item(id)) })
}
