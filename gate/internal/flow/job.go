package flow

import (
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// May says why a job cannot run on an item now, or gives nothing if it can.
func (w World) May(kind view.JobKind, it *Item) []rule.Finding {
	var stages []stage
	switch {
	case kind == view.BranchJob || kind == view.RebaseJob:
		stages = []stage{w.Standing}
		if kind == view.BranchJob {
			stages = append(stages, branchable)
		}
	case it.Kind == view.Feature && kind != view.RedJob:
		stages = []stage{w.Standing, w.scope, w.worktree, w.tasks}
		if kind != view.VerifyJob {
			stages = append(stages, w.featureVerified)
		}
	default:
		if findings := w.runnable(it); len(findings) > 0 {
			return findings
		}
		stages = []stage{w.worktree, w.begun}
		if kind == view.CIJob || kind == view.MergeJob {
			stages = append(stages, w.stagedTask, w.work, w.verifier)
		}
	}
	switch kind {
	case view.MergeJob:
		stages = append(stages, w.ci, w.mergeGo)
	case view.CIJob:
		stages = append(stages, w.noRedNeighbour)
	}
	if p := firstOf(it, stages...); p != nil {
		return p.Refusal(it)
	}
	return nil
}

// runnable says why a plan's commands may not run. Shadow mode waives the review, and never the person's go.
func (w World) runnable(it *Item) []rule.Finding {
	if p := firstOf(it, w.Standing, planOnly, w.planGate); p == nil && it.Route.Prototype {
		return []rule.Finding{cannotMerge(it)}
	} else if p == nil && w.Shadow() && w.NeedsSpendGo(it) == nil {
		return nil
	}
	return w.Chain(it)
}

func (w World) begun(it *Item) *Position {
	switch {
	case it.Base() == nil:
		return ready(rule.Execute, "no executor has started on it", w.spawn(it, event.Executor))
	case it.lastRun() == nil: // amended, perhaps into another plan's files
		return w.overlap(it)
	}
	return nil
}

func (w World) mergeGo(it *Item) *Position {
	if p := w.merge(it); len(p.Findings) > 0 {
		return p
	}
	return nil
}

// branchable holds a task, which has its feature's worktree and can have no other.
func branchable(it *Item) *Position {
	feature, _ := it.Feature()
	if feature == "" {
		return nil
	}
	step := run(it, CommandLine("next", feature), "see which of its tasks goes first; `"+CommandLine("branch", feature)+"` runs the setup again")
	return blocked(rule.Execute, step, rule.WrongTree.At("", string(it.ID)+" is a task, so it shares the worktree of "+string(feature)+" and cannot have its own", step.Text))
}
