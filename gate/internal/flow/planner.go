package flow

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// draftable holds a plan that gives a planner nothing to start from, or that an executor is carrying out.
func (w World) draftable(it *Item) *Position {
	switch {
	case !it.Plan.OK():
		return w.planGate(it)
	case doc.IsHint(it.Plan.Value.Request):
		step := w.write(it, PlanFile(it.ID), "fill in the request")
		return blocked(rule.Plan, step, rule.NotReady.At("/request", string(it.ID)+" has no request to plan for", step.Text))
	case w.Grant(it) != nil:
		if p := w.work(it); !p.Stalled {
			return p
		}
	}
	return nil
}

// Planning is the position of a plan that a planner is drafting, or nil.
func (w World) Planning(it *Item) *Position {
	s := event.Last(it.Log, func(s event.Spawned) bool { return s.Role == event.Planner })
	if s == nil || !it.Awaits(s.Data.Spawn) {
		return nil
	}
	return w.atWork(it, rule.Plan, event.Planner, it.Plan.Hash, "drafting")
}

// IsSkeleton reports whether nobody has begun to fill in the plan.
func (it *Item) IsSkeleton() bool { return doc.IsHint(it.Plan.Value.Claim) }

// HeldAgainst lists what the plan gate, a reviewer or the person has against a plan or a feature as it is.
func (w World) HeldAgainst(it *Item) []rule.Finding {
	stages := []stage{w.planGate, w.review, w.NeedsSpendGo, w.unworkable}
	if it.Kind == view.Feature {
		stages = []stage{w.scope}
	}
	if p := firstOf(it, stages...); p != nil && (p.State == view.Blocked || p.Card == view.EscalationCard) {
		return p.Findings
	}
	return nil
}
