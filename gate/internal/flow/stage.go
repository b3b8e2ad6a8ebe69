package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// MostBounces is the number of bounces at which a person decides.
const MostBounces = 3

// IsStaged reports whether an item is a staged feature, or one of its tasks.
func (w World) IsStaged(it *Item) bool { return w.Owner(it).Spec.Value.Profile == doc.Staged }

// TaskCommand is what a staged task's feature says must pass. It is empty for any other plan.
func (w World) TaskCommand(it *Item) string {
	if it.Kind != view.Plan || !w.IsStaged(it) {
		return ""
	}
	task, _ := w.Owner(it).Decompose.Value.Task(it.Plan.Value.TaskID)
	return task.VerifyCommand
}

// LastMove is the newest move on the plan as it is now, or nil. An amended or reopened plan starts again.
func (it *Item) LastMove() *event.Record[event.Moved] {
	log := it.trusted().After(event.Last[event.Reopened](it.Log).Order())
	if m := event.Last[event.Moved](log); m != nil && m.Data.Hash == it.Plan.Hash {
		return m
	}
	return nil
}

// Stage says where a staged task's plan stands.
func (w World) Stage(it *Item) view.Stage {
	switch move := it.LastMove(); {
	case Landed(it.Log) != nil:
		return view.StageDone
	case Ended(it.Log):
		return view.StageCanceled
	case len(w.Chain(it)) > 0:
		return view.Planned
	case move == nil:
		return view.AgentReady
	default:
		return move.Data.To
	}
}

// postFor is the post that takes a task up at a stage, or holds it there.
func postFor(stage view.Stage) (post view.Post, ready, held view.Stage) {
	switch stage {
	case view.AgentReady, view.Coding:
		return view.Coder, view.AgentReady, view.Coding
	case view.DebuggerReady, view.Debugging:
		return view.Debugger, view.DebuggerReady, view.Debugging
	case view.ReviewReady, view.Reviewing:
		return view.Reviewer, view.ReviewReady, view.Reviewing
	}
	return "", "", ""
}

// PostModel is the model on which gd run starts a post.
func (w World) PostModel(it *Item, post view.Post) route.Model {
	r := it.Route
	routed := map[view.Post]route.Model{view.Debugger: r.Stronger, view.Reviewer: r.Verifier(r.Executor)}
	return cmp.Or(route.Model(w.Settings.Run.Posts[string(post)]), routed[post], r.Executor)
}

// IsHeld reports whether a task at this stage has been claimed by a session.
func IsHeld(stage view.Stage) bool {
	_, _, held := postFor(stage)
	return stage == held
}

// IsBounce reports whether a move sends a task back.
func IsBounce(m event.Moved) bool { return m.Kind == view.BounceMove }

// Bounces lists those since a person last stepped in.
func (it *Item) Bounces() []event.Record[event.Moved] {
	return event.All(it.Log.After(event.Last[event.Resolved](it.Log).Order()), IsBounce)
}

// BouncedOut holds a staged task that has come back too often, whatever has been done to its plan since.
func (w World) BouncedOut(it *Item) *Position {
	if n := len(it.Bounces()); n >= MostBounces {
		return waiting(it, rule.Verify, view.EscalationCard, rule.ReviewEscalated, fmt.Sprintf("%s has been bounced %d times", it.ID, n))
	}
	return nil
}

// stagedTask places a staged task, until its reviewer has passed it. The stations after the spend go are the same as for
// any plan; only who moves it on differs.
func (w World) stagedTask(it *Item) *Position {
	if !w.IsStaged(it) {
		return nil
	}
	stage, move := w.Stage(it), it.LastMove()
	if move != nil && move.Data.To == view.Planned {
		step := w.write(it, PlanFile(it.ID), "make it buildable: "+move.Data.Bounce.Change)
		return blocked(rule.Plan, step, rule.VerifierFailed.At("", move.Data.Bounce.Wrong, step.Text)).saying("bounced as unbuildable")
	}
	post, free, _ := postFor(stage)
	station := rule.Verify
	if post == view.Coder {
		station = rule.Execute
	}
	claim := fmt.Sprintf("gd stage claim %s --as %s", it.ID, post)
	switch waits := w.dependent(it); {
	case post == "":
		return nil
	case waits != nil:
		return waits
	case stage == free:
		if p := w.turn(it); post == view.Coder && p != nil {
			return p
		}
		step := run(it, claim, "take it as "+string(post))
		step.Text, step.Post = "in a session of its own, "+step.Text, post
		return ready(station, string(stage), step)
	}
	if v := event.Last[event.Verified](it.Log.After(move.Seq)); v != nil && len(v.Data.Failures) > 0 && len(Faults(v.Data)) == 0 && w.current(it, v) {
		if p := w.failed(it, v); p.Station == rule.Verify && p.State != view.Ready {
			return p
		}
	}
	return running(it, station, fmt.Sprintf("%s · %s", stage, move.Data.Who),
		fmt.Sprintf("%s holds it until `gd stage done %s`; if that session is gone, `%s` takes over", move.Data.Who, it.ID, claim))
}

func outOfTurn(it *Item, why, fix string) *Position {
	step := view.Step{ID: it.ID, Action: view.Wait, Text: fix}
	return blocked(rule.Execute, step, rule.OutOfTurn.At("", why, fix)).saying(why)
}

// dependent holds a task whose dependency is not Done, at any stage, since it can gain one in flight.
func (w World) dependent(it *Item) *Position {
	if dep := w.Owner(it).waitsFor(it.Plan.Value.TaskID); dep != "" {
		return outOfTurn(it, "it depends on "+dep, "wait until "+dep+" is Done")
	}
	return nil
}

// turn holds a task that no coder may take yet. A task that waits for a dependency holds up no other.
func (w World) turn(it *Item) *Position {
	feature := w.Owner(it)
	place := func(plan *Item) int {
		return slices.IndexFunc(feature.Decompose.Value.Tasks, func(t doc.Task) bool { return t.ID == plan.Plan.Value.TaskID })
	}
	for _, other := range w.TaskPlans(feature) {
		switch {
		case other == it || it.inFlight() || w.together(it, other) || w.dependent(other) != nil:
		case other.inFlight():
			return outOfTurn(it, string(other.ID)+" is in flight", "wait until "+string(other.ID)+" is Done; only tasks that got one spend go together are a batch")
		case place(other) < place(it) && w.Stage(other) == view.AgentReady:
			return outOfTurn(it, string(other.ID)+" is older, and goes first", "take "+string(other.ID)+" first")
		}
	}
	return w.canStartExecutor(it)
}

func (it *Item) inFlight() bool { return event.Last[event.Moved](it.Log) != nil }

// waitsFor names a dependency of one of the feature's tasks that is not done.
func (it *Item) waitsFor(task string) string {
	entry, _ := it.Decompose.Value.Task(task)
	done := DoneTasks(it.Log)
	for _, dep := range entry.DependsOn {
		if done[dep].Plan == "" {
			return dep
		}
	}
	return ""
}

// together reports whether a person has given one go for both plans.
func (w World) together(it, other *Item) bool {
	return event.Last(it.trusted(), func(g event.Go) bool { return slices.Contains(g.Batch, other.ID) }) != nil
}

// unstaged holds a staged task against the agents that run the line for other plans.
func (w World) unstaged(it *Item) *Position {
	if !w.IsStaged(it) {
		return nil
	}
	step := run(it, "gd stage status", "see which session takes it next")
	return blocked(rule.Execute, step, rule.OutOfTurn.At("", string(it.ID)+" is staged, so sessions claim it and no agent is spawned on it", step.Text))
}

// Mirror is what gd last read back of a task from the GitHub Project, or nil.
func Mirror(feature *Item, task string) *event.Mirrored {
	if m := event.Last(feature.Log, func(m event.Mirrored) bool { return m.Task == task }); m != nil {
		return &m.Data
	}
	return nil
}

// Mirrorable says why a feature may not be shown on a GitHub Project. Only a scope card announces that.
func (w World) Mirrorable(feature *Item) []rule.Finding {
	switch {
	case w.Settings.Project == nil:
		return []rule.Finding{rule.MirrorFailed.At("/project", "gd.json names no GitHub Project", "have a person add `project` to it")}
	case Ended(feature.Log) && event.Last[event.Mirrored](feature.Log) != nil:
		return nil
	case !w.IsStaged(feature):
		return []rule.Finding{rule.MirrorFailed.At("", string(feature.ID)+" is no staged feature", "see `gd stage status` for those that are")}
	}
	if p := firstOf(feature, w.Standing, w.scope); p != nil {
		return p.Refusal(feature)
	}
	return nil
}

// Mirrors names the Project on which a feature's tasks are shown, or is empty.
func (w World) Mirrors(it *Item) string {
	if p := w.Settings.Project; p != nil && w.IsStaged(it) {
		return fmt.Sprintf("each task's title and stage, to the GitHub Project %d of %s", p.Number, p.Owner)
	}
	return ""
}
