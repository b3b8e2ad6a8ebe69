// Package dispatch decides which of the line's next steps gd run takes, in what order, and why it leaves the others.
// It is pure.
package dispatch

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Task is a step that gd run can take. One of Role, Job and Draft is set.
type Task struct {
	ID   doc.ID
	Role event.Role
	// Post is set for an agent that is to hold a staged task.
	Post  view.Post
	Job   *view.Job
	Draft *flow.Draft
	// Step is the step in words, and Dir its checkout.
	Step, Dir string
}

// Writes reports whether the task may change its checkout, or runs commands there. It must then have it to itself:
// another's tests would meet its half-made change, and a reader would meet its mutants.
func (t Task) Writes() bool {
	return t.Job != nil || t.Role == event.Executor || t.Role == event.Verifier
}

// A Hold says why gd run takes no step on an item.
type Hold struct {
	Need view.Need
	Next string
	// Soon says that gd itself is at work on the item, in some process.
	Soon bool
}

// A Desk is the line as one runner sees it.
type Desk struct {
	flow.World
	// Scope lists the items to work on. With none, all are.
	Scope []doc.ID
	// HasSession reports whether a session that has not ended wrote an item.
	HasSession func(*flow.Item) bool
	// Watching says that the runner stays, so that a session may be in the middle of an edit.
	Watching bool
}

// Due lists the tasks that can be taken now, in the order in which to take them, and what holds each other item.
func (d Desk) Due() (tasks []Task, holds map[doc.ID]Hold) {
	holds = map[doc.ID]Hold{}
	steps := d.Next(d.Scope...)
	for _, step := range steps {
		if task, hold := d.Take(step); task != nil {
			tasks = append(tasks, *task)
		} else if old, held := holds[step.ID]; !held || hold.Need == view.NeedsPerson && old.Need != view.NeedsPerson {
			holds[step.ID] = hold
		}
	}
	for _, step := range steps {
		if task := d.makeRoom(step, tasks); task != nil {
			tasks = append(tasks, *task)
		}
	}
	for _, task := range tasks {
		delete(holds, task.ID)
	}
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(d.rank(a), d.rank(b)) })
	return tasks, holds
}

// rank has what is begun finished first, so that no plan's failing tests lie in another's way for long. Reading comes
// before a new executor, since a person can then give the gos together.
func (d Desk) rank(t Task) int {
	switch {
	case t.Job != nil, t.Draft != nil:
		return 0
	case t.Writes() && d.Item(t.ID).Base() != nil:
		return 1
	case t.Role == event.Reviewer:
		return 2
	case t.Role == event.Planner:
		return 3
	}
	return 4
}

// Take gives the task for one step, or else what holds it.
func (d Desk) Take(step view.Step) (*Task, Hold) {
	it := d.Item(step.ID)
	task := &Task{ID: it.ID, Role: event.Role(step.Role), Post: step.Post, Step: step.Text, Dir: d.Dir(it)}
	hold := func(need view.Need) (*Task, Hold) {
		next := step.Text
		if len(step.Findings) > 0 && need != view.NeedsPerson {
			next = step.Findings[0].Message + ": " + next
		}
		return nil, Hold{Need: need, Next: next}
	}
	if post := d.deserted(it); post != "" && step.Action == view.Wait {
		task.Post = post
	}
	switch {
	case d.Taken(it) != nil || d.Doing(it.ID) != "":
		if step.Action == view.Decide {
			return nil, Hold{Need: view.NeedsPerson, Next: step.Text, Soon: true}
		}
		return nil, Hold{Need: view.NeedsTime, Next: "wait: gd is at work on it", Soon: true}
	case task.Post == view.Reviewer:
		task.Role = event.Verifier
	case task.Post != "":
		task.Role = event.Executor
	case step.Action == view.Decide && (it.Damage != nil || len(d.Problems) > 0):
		return hold(view.NeedsHelp)
	case step.Action == view.Decide:
		return hold(view.NeedsPerson)
	case step.Action == view.Wait:
		return hold(view.NeedsTime)
	case step.Job != nil:
		task.Job = &view.Job{Kind: step.Job.Kind, IDs: step.Job.IDs, Wait: step.Job.Wait, IfDue: true}
	case step.Plan != "" && !d.HasSession(it):
		task.Draft = &flow.Draft{Kind: view.Plan, ID: step.Plan, Feature: it.ID, Task: step.Task}
	case step.Action == view.Write && isRequested(it) && len(d.Briefable(event.Planner, it)) == 0:
		task.Role = event.Planner
	case step.Action != view.Spawn:
		return hold(view.NeedsAuthor)
	case task.Role == event.Verifier && it.Route.Visual:
		return nil, Hold{Need: view.NeedsAuthor, Next: "its verifier has to look at the running app, which takes a session: " + step.Text}
	case d.Watching && len(d.Record(it)) > 0 && task.Role == event.Reviewer && d.HasSession(it):
		return nil, Hold{Need: view.NeedsAuthor, Next: "run `" + flow.CommandLine("check", it.ID) + "` once it is written"}
	}
	if why := parked(it, *task); why != "" {
		return nil, Hold{Need: view.NeedsHelp, Next: why}
	}
	return task, Hold{}
}

// isRequested reports whether gd run is the plan's author: it was asked to be, and no session or person has taken over.
func isRequested(it *flow.Item) bool {
	asked := event.Last(it.Log, func(d event.Drafted) bool { return d.Requested })
	since := it.Log.After(asked.Order())
	return asked != nil && event.Last(since, func(r event.Resolved) bool { return r.Verb == view.Revise }) == nil
}

// deserted is the post of a staged task that gd run holds, and whose agent has ended without handing it on.
func (d Desk) deserted(it *flow.Item) view.Post {
	if move := it.LastMove(); move != nil && move.Data.Who.Name == guard.RunnerAs(move.Data.Post) && flow.IsHeld(d.Stage(it)) && d.Locate(it).State == view.Running {
		return move.Data.Post
	}
	return ""
}

// makeRoom moves a plan to a worktree of its own, if its failing tests hold up another plan and it cannot go on.
func (d Desk) makeRoom(step view.Step, tasks []Task) *Task {
	if step.Behind == "" {
		return nil
	}
	other := d.Item(step.Behind)
	due := func(t Task) bool { return t.ID == other.ID || t.Job != nil && slices.Contains(t.Job.IDs, other.ID) }
	if other.IsTask() || !measure.InScope(d.World, other, d.Scope) || slices.ContainsFunc(tasks, due) || d.Locate(other).State == view.Running {
		return nil
	}
	return &Task{ID: other.ID, Job: &view.Job{Kind: view.BranchJob, IDs: []doc.ID{other.ID}}, Step: flow.CommandLine("branch", other.ID), Dir: d.Dir(other)}
}

// IsDue reports whether an agent of some role is an item's next step, with none at work that it would replace.
func IsDue(w flow.World, it *flow.Item, role event.Role) bool {
	return slices.ContainsFunc(w.Locate(it).Steps, func(step view.Step) bool {
		return event.Role(step.Role) == role || role == event.Planner && step.Action == view.Write
	})
}

// IsJobDue reports whether a job is an item's next step.
func IsJobDue(w flow.World, it *flow.Item, kind view.JobKind) bool {
	return slices.ContainsFunc(w.Locate(it).Steps, func(step view.Step) bool { return step.Job != nil && step.Job.Kind == kind })
}

// MeetsSession reports whether an agent that writes would meet an executor that a session has at work in its checkout.
func MeetsSession(w flow.World, t Task) bool {
	return t.Role != "" && t.Writes() && slices.ContainsFunc(w.Neighbours(w.Item(t.ID)), func(other *flow.Item) bool {
		return w.Grant(other) != nil && !w.IsStaged(other) && w.Taken(other) == nil && w.Locate(other).State == view.Running
	})
}
