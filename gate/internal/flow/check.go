package flow

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostRecorded caps the findings in one event, so that a wild draft does not bloat the ledger.
const mostRecorded = 20

// Judge applies the document rules to an item. A feature's findings come in the order of its stations.
func (w World) Judge(it *Item) rule.Result {
	if it.Kind == view.Plan {
		return w.JudgePlan(it)
	}
	r := w.JudgeFeature(it)
	return rule.Result{
		Failures: slices.Concat(r.Spec.Failures, r.Decompose.Failures, r.Design.Failures),
		Shadow:   slices.Concat(r.Spec.Shadow, r.Decompose.Shadow, r.Design.Shadow),
	}
}

// Record gives the event that records whether the item's documents pass the gate, unless the ledger has it already.
// Judging one version many times therefore changes nothing.
func (w World) Record(it *Item) []Write {
	if w.Standing(it) != nil || it.Kind == view.Plan && it.Plan.Missing {
		return nil
	}
	result, plan := w.Judge(it), it.Plan.Value
	now := event.Checked{
		Hash: it.Hash(), Docs: it.Docs(), Failures: result.Failures[:min(len(result.Failures), mostRecorded)],
		Title: it.Title(), Tier: it.Route.Tier, Prototype: it.Route.Prototype, GroundedBy: plan.GroundedBy, Dir: w.Dir(it),
	}
	now.Feature, now.Task = it.Feature()
	if it.Kind == view.Feature {
		now.Stations = w.JudgeFeature(it).Stations()[:len(now.Failures)]
	}
	for _, f := range result.Shadow {
		now.Shadow = lists.AppendNew(now.Shadow, f.Rule)
	}
	if feature := w.Owner(it); feature != it && w.upstream(it) == nil {
		now.Upstream = []rule.Station{rule.Spec, rule.Decompose, rule.Design}
	}
	if last := event.Last[event.Checked](it.Log); last != nil && doc.HashOf(last.Data) == doc.HashOf(now) {
		return nil
	}
	return []Write{{it.ID, now}}
}

// Title is the start of the request.
func (it *Item) Title() string { return plain.Clip(it.Plan.Value.Request+it.Spec.Value.Request, 300) }
