package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Plugin is the prefix of the line's agents in the host.
const Plugin = "gated-downshift"

// PlanLine starts the line of a spawn's prompt that names its items.
const PlanLine = "GD-PLAN:"

// CommandLine writes a gd command for some items.
func CommandLine(verb string, ids ...doc.ID) string { return "gd " + verb + " " + plain.Join(ids, " ") }

func run(it *Item, cmd, why string) view.Step {
	return view.Step{ID: it.ID, Action: view.Run, Command: cmd, Text: fmt.Sprintf("run `%s` to %s", cmd, why)}
}

func job(it *Item, kind view.JobKind, why string, others ...*Item) view.Step {
	ids := append([]doc.ID{it.ID}, idsOf(others)...)
	step := run(it, CommandLine(string(kind), ids...), why)
	step.Job = &view.Job{Kind: kind, IDs: ids}
	return step
}

func (w World) write(it *Item, file, why string) view.Step {
	check := CommandLine("check", it.ID)
	return view.Step{ID: it.ID, Action: view.Write, File: w.Abs(file), Command: check, Text: fmt.Sprintf("edit %s to %s, then run `%s`", file, why, check)}
}

// spawn is the step that starts an agent on an item. Only a verifier takes others with it.
func (w World) spawn(it *Item, role event.Role, others ...*Item) view.Step {
	items := append([]*Item{it}, others...)
	step := view.Step{
		ID: it.ID, Action: view.Spawn, Role: string(role), Model: string(ModelFor(role, items...)), Checkout: w.Abs(w.Dir(it)),
		Agent: Plugin + ":" + string(role), Prompt: PlanLine + " " + plain.Join(idsOf(items), " "),
	}
	if role == event.Verifier && it.Route.Visual {
		step.Agent += "-visual"
	}
	step.Text = fmt.Sprintf("spawn %s with the prompt `%s`", step.Agent, step.Prompt)
	if w.Dir(it) != Main && role != event.Reviewer {
		step.Dir = step.Checkout
		step.Text = fmt.Sprintf("run `cd %s`, %s, and cd back: three calls, one after the other", Quoted(step.Dir), step.Text)
	}
	return step
}

func idsOf(items []*Item) []doc.ID { return lists.Map(items, func(it *Item) doc.ID { return it.ID }) }

// Next lists the steps of some items, or of all open ones, in the order in which to take them. A feature brings
// its tasks, by dependency and then priority.
func (w World) Next(ids ...doc.ID) []view.Step {
	if len(ids) == 0 {
		ids = slices.DeleteFunc(slices.Clone(w.Open()), func(id doc.ID) bool {
			it := w.Item(id)
			return w.Owner(it) != it && !Ended(w.Owner(it).Log) && !Ended(it.Log)
		})
	}
	var steps []view.Step
	for _, id := range ids {
		it := w.Item(id)
		if Closed(it.Log) { // after a task comes the rest of its feature
			it = w.Owner(it)
		}
		before, own := len(steps), w.Locate(it).Steps
		if it.Kind == view.Feature && !Ended(it.Log) {
			for _, plan := range w.TaskPlans(it) {
				if w.upstream(plan) == nil {
					steps = append(steps, w.Locate(plan).Steps...)
				}
			}
		}
		if len(steps) == before || len(own) > 0 && own[0].Action != view.Wait { // a feature's wait is for the steps just listed
			steps = append(steps, own...)
		}
	}
	w.queue(steps)
	slices.SortStableFunc(steps, func(a, b view.Step) int { return cmp.Compare(urgency(a.Action), urgency(b.Action)) })
	said := map[string]bool{} // a task can be asked for by itself and with its feature
	return w.batched(slices.DeleteFunc(steps, func(step view.Step) bool {
		again := said[string(step.ID)+" "+step.Text]
		said[string(step.ID)+" "+step.Text] = true
		return again
	}))
}

// queue lets the later of two executors wait, if the earlier one's start would have it refused.
func (w World) queue(steps []view.Step) {
	var starting []*Item
	for i, step := range steps {
		if event.Role(step.Role) != event.Executor {
			continue
		}
		it := w.Item(step.ID)
		first := slices.IndexFunc(starting, func(other *Item) bool {
			_, overlaps := it.Plan.Value.Overlap(other.Plan.Value)
			return overlaps && other != it && w.Dir(other) == w.Dir(it)
		})
		if first < 0 {
			starting = append(starting, it)
			continue
		}
		steps[i] = view.Step{ID: it.ID, Action: view.Wait, Text: queuedBehind(it, starting[first])}
	}
}

// urgency puts what the conductor can do before what it can only wait for.
func urgency(action view.Action) int {
	return slices.Index([]view.Action{view.Decide, view.Wait}, action)
}

// batched joins the verifications of plans that share a checkout, so that the checks run once and one verifier
// reads them all. A verifier gives one verdict, so a plan with doubts gets its own.
func (w World) batched(steps []view.Step) []view.Step {
	type batch struct{ agent, dir string }
	var out []view.Step
	at, members := map[batch]int{}, map[batch][]*Item{}
	for _, step := range steps {
		it, verifies := w.Item(step.ID), step.Job != nil && step.Job.Kind == view.VerifyJob
		if it.Kind != view.Plan || !verifies && (event.Role(step.Role) != event.Verifier || len(it.LastVerified().Doubts) > 0) {
			out = append(out, step)
			continue
		}
		key := batch{step.Agent, w.Dir(it)}
		members[key] = append(members[key], it)
		all := members[key]
		if len(all) == 1 {
			at[key], out = len(out), append(out, step)
			continue
		}
		joined := w.spawn(all[0], event.Verifier, all[1:]...)
		if verifies {
			joined = job(all[0], view.VerifyJob, "check their work together", all[1:]...)
		}
		joined.Findings = out[at[key]].Findings
		out[at[key]] = joined
	}
	return out
}
