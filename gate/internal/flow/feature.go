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
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func share(spec, design doc.Hash, task doc.Task) doc.Hash {
	return doc.HashOf(struct {
		Spec, Design doc.Hash
		Task         doc.Task
	}{spec, design, task})
}

// splitShare digests what one task needs of the split's review, and scopeShare what it needs of the scope go.
func (it *Item) splitShare(task string) doc.Hash {
	entry, _ := it.Decompose.Value.Task(task)
	return share(it.Spec.Hash, "", entry)
}

func (it *Item) scopeShare(task string) doc.Hash {
	entry, _ := it.Decompose.Value.Task(task)
	return share(it.Spec.Hash, it.Design.Hash, entry)
}

// shares digests every task of a feature, for a review or, given the design's hash, for the scope go.
func (it *Item) shares(design doc.Hash) event.Shares {
	if it.Kind != view.Feature {
		return nil
	}
	shares := event.Shares{}
	for _, task := range it.Decompose.Value.Tasks {
		shares[task.ID] = share(it.Spec.Hash, design, task)
	}
	return shares
}

// document makes the stage that holds a feature at one of its three documents.
func (w World) document(station rule.Station) stage {
	return func(it *Item) *Position {
		all := w.JudgeFeature(it)
		result := []rule.Result{all.Spec, all.Decompose, all.Design}[station.Number()]
		if result.Pass() {
			return nil
		}
		if it.untouched() {
			return ready(station, "being written", w.write(it, featureFile(it.ID, station), "fill in the skeleton and the two beside it"), result.Failures...)
		}
		return blocked(station, w.write(it, featureFile(it.ID, station), "mend "+ruleNames(result.Failures)), result.Failures...)
	}
}

// scope holds a feature until its documents pass, its split is approved, and a person has said go.
func (w World) scope(it *Item) *Position {
	if p := firstOf(it, w.document(rule.Spec), w.document(rule.Decompose), w.review, w.document(rule.Design)); p != nil {
		return p
	}
	return w.upFront(it, rule.Design, view.ScopeCard, featureFile(it.ID, rule.Spec))
}

// upstream holds a task whose feature does not pass now. It looks only at this task's share of the review and the
// go, so that an edit to another task lapses nothing here.
func (w World) upstream(it *Item) *Position {
	feature := w.Owner(it)
	if feature == it {
		return nil
	}
	p := firstOf(feature, w.standing, w.document(rule.Spec), w.document(rule.Decompose), w.document(rule.Design))
	if p == nil && !w.covered(feature, it.Plan.Value.TaskID) {
		p = cmp.Or(w.scope(feature), blocked(rule.Decompose, w.write(it, planFile(it.ID), "name a task of the feature")))
	}
	if p == nil {
		return nil
	}
	cause := p.refusal(feature)[0]
	fix := cause.Fix
	step := view.Step{ID: it.ID, Action: view.Wait, Text: "wait for its feature: see `" + command("next", feature.ID) + "`"}
	if Ended(feature.Log) {
		step = w.write(it, planFile(it.ID), "take out `feature` and `task_id`, so that it stands alone")
		fix = step.Text
	}
	message := fmt.Sprintf("feature %s is held at %s by %s: %s", feature.ID, p.Station, cause.Rule, cause.Message)
	return blocked(rule.Plan, step, rule.UpstreamBlocked.At("/feature", message, fix))
}

func (w World) covered(feature *Item, task string) bool {
	split, scope := feature.splitShare(task), feature.scopeShare(task)
	approved := feature.skipsReview() ||
		event.Last(feature.Log, w.stands, func(r event.Reviewed) bool { return r.Review.Verdict == doc.Approve && r.Shares[task] == split }) != nil ||
		event.Last(feature.Log, func(r event.Resolved) bool { return r.Verb == view.Override && r.Shares[task] == split }) != nil
	return approved && event.Last(feature.trusted(), func(g event.Go) bool { return g.Shares[task] == scope }) != nil
}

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

// taskPlans lists the unfinished plans of a feature, in the order of their tasks.
func (w World) taskPlans(feature *Item) []*Item {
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
	for _, plan := range w.taskPlans(feature) {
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
	if finished == len(graph) && len(w.taskPlans(it)) == 0 {
		return w.taskIncident(it)
	}
	p := running(it, rule.Execute, fmt.Sprintf("%d/%d tasks done", finished, len(graph)), "its tasks are under way")
	tasks, unblocked := order(it)
	var steps []view.Step
	for _, t := range tasks {
		if !planned[t.ID] && unblocked(t) {
			create := fmt.Sprintf("%s --feature %s --task %s", command("new plan", w.freeID(string(it.ID), t.ID)), it.ID, t.ID)
			steps = append(steps, run(it, create, "plan "+doc.Quote(t.Title)))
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

// freeID makes an id that no item has yet.
func (w World) freeID(stem, suffix string) doc.ID {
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

// featureVerified holds a feature until its tasks have been seen to work together, on its branch's head.
func (w World) featureVerified(it *Item) *Position {
	v := event.Last[event.Verified](it.Log.After(it.lastWork()))
	switch {
	case v == nil || !w.current(it, v):
		return ready(rule.Verify, "all tasks done", job(it, view.VerifyJob, "check its tasks together"))
	case len(v.Data.Failures) > 0:
		return w.failed(it, v)
	}
	return nil
}

// Reopen sends one of a feature's tasks back to execute with a failure's output: the last whose files the output
// names, or else the last of all.
func Reopen(feature *Item, reopened event.Reopened, output string) []Write {
	standing := DoneTasks(feature.Log)
	done := event.All(feature.Log, func(d event.TaskDone) bool { return standing[d.Task].Plan == d.Plan })
	if len(done) == 0 {
		return nil
	}
	blamed := done[len(done)-1].Data
	for _, d := range done {
		if slices.ContainsFunc(d.Data.Paths, func(p string) bool { return strings.Contains(output, path.Base(p)) }) {
			blamed = d.Data
		}
	}
	reopened.Task, reopened.Plan = blamed.Task, blamed.Plan
	return []Write{{blamed.Plan, reopened}, {feature.ID, reopened}}
}
