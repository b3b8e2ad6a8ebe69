package flow

import (
	"cmp"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func share(spec, design doc.Hash, task doc.Task) doc.Hash {
	return doc.HashOf(struct {
		Spec, Design doc.Hash
		Task         doc.Task
	}{spec, design, doc.Terms(task)})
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
		if it.Untouched() {
			return ready(station, "being written", w.write(it, FeatureFile(it.ID, station), "fill in the skeleton and the two beside it"), result.Failures...)
		}
		return blocked(station, w.write(it, FeatureFile(it.ID, station), "mend "+rule.Names(result.Failures)), result.Failures...)
	}
}

// scope holds a feature until its documents pass, its split is approved, and a person has said go.
func (w World) scope(it *Item) *Position {
	if p := firstOf(it, w.document(rule.Spec), w.document(rule.Decompose), w.review, w.document(rule.Design)); p != nil {
		return p
	}
	return w.requireApproval(it, rule.Design, view.ScopeCard, FeatureFile(it.ID, rule.Spec))
}

// upstream holds a task whose feature does not pass now. It looks only at this task's share of the review and the
// go, so that an edit to another task lapses nothing here.
func (w World) upstream(it *Item) *Position {
	feature := w.Owner(it)
	if feature == it {
		return nil
	}
	p := firstOf(feature, w.Standing, w.document(rule.Spec), w.document(rule.Decompose), w.document(rule.Design))
	if p == nil && !w.covered(feature, it.Plan.Value.TaskID) {
		p = cmp.Or(w.scope(feature), blocked(rule.Decompose, w.write(it, PlanFile(it.ID), "name a task of the feature")))
	}
	if p == nil {
		return nil
	}
	cause := p.Refusal(feature)[0]
	fix := cause.Fix
	step := view.Step{ID: it.ID, Action: view.Wait, Text: "wait for its feature: see `" + CommandLine("next", feature.ID) + "`"}
	if Ended(feature.Log) {
		step = w.write(it, PlanFile(it.ID), "take out `feature` and `task_id`, so that it stands alone")
		fix = step.Text
	}
	message := fmt.Sprintf("feature %s is held at %s by %s: %s", feature.ID, p.Station, cause.Rule, cause.Message)
	return blocked(rule.Plan, step, rule.UpstreamBlocked.At("/feature", message, fix))
}

func (w World) covered(feature *Item, task string) bool {
	split, scope := feature.splitShare(task), feature.scopeShare(task)
	approved := feature.SkipsReview() ||
		event.Last(feature.Log, w.stands, func(r event.Reviewed) bool { return r.Review.Verdict == doc.Approve && r.Shares[task] == split }) != nil ||
		event.Last(feature.Log, func(r event.Resolved) bool { return r.Verb == view.Override && r.Shares[task] == split }) != nil
	return approved && event.Last(feature.trusted(), func(g event.Go) bool { return g.Shares[task] == scope }) != nil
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
