package flow

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// mostRounds is the number of REVISE verdicts after which a person decides.
const mostRounds = 3

const sameModelFix = "unset CLAUDE_CODE_SUBAGENT_MODEL_FORCE and any ANTHROPIC_DEFAULT_*_MODEL and spawn it again, or have a person set allow_same_model in gd.json"

// ReviewedHash is what a reviewer is handed: a plan, or a feature's spec and split without its design.
func (it *Item) ReviewedHash() doc.Hash {
	if it.Kind == view.Feature {
		return doc.HashOf(event.Docs{Spec: it.Spec.Hash, Decompose: it.Decompose.Hash})
	}
	return it.Plan.Hash
}

// SkipsReview reports whether the item needs no reviewer.
func (it *Item) SkipsReview() bool {
	return it.Route.Prototype || it.Route.SkipReview || len(it.Route.Reviewers) == 0
}

// independent reports whether a judge's approval of a maker's work counts.
func (w World) independent(judge, maker route.Model) bool {
	return w.Settings.AllowSameModel || !route.Same(judge, maker)
}

func (w World) stands(r event.Reviewed) bool {
	return r.Review.Verdict != doc.Approve || w.independent(r.Model, r.Author)
}

// ReviewVerdict is the verdict that counts for the item's current version, or nil.
func (w World) ReviewVerdict(it *Item) *event.Record[event.Reviewed] {
	return w.reviewOn(it, it.ReviewedHash())
}

func (w World) reviewOn(it *Item, hash doc.Hash) *event.Record[event.Reviewed] {
	return event.First(it.Log, w.stands, func(r event.Reviewed) bool { return r.Hash == hash })
}

// Override is the person's decision to go on with this version despite its review, or nil.
func (it *Item) Override() *event.Record[event.Resolved] {
	hash := it.ReviewedHash()
	return event.Last(it.Log, func(r event.Resolved) bool { return r.Verb == view.Override && r.Hash == hash })
}

// Rounds lists the REVISE verdicts since the item was last approved or a person last stepped in.
func (w World) Rounds(it *Item) []event.Record[event.Reviewed] {
	approved := event.Last(it.Log, w.stands, func(r event.Reviewed) bool { return r.Review.Verdict == doc.Approve })
	since := max(approved.Order(), event.Last[event.Resolved](it.Log).Order())
	return event.All(it.Log.After(since), func(r event.Reviewed) bool { return r.Review.Verdict == doc.Revise })
}

// NeedsVerifier reports whether a model must verify the plan, on top of gd's own checks.
func (w World) NeedsVerifier(it *Item) bool {
	if it.Kind != view.Plan {
		return false
	}
	verdict := w.ReviewVerdict(it)
	return w.IsStaged(it) || it.Route.VerifyRequired(verdict != nil && verdict.Data.Review.Verdict == doc.Approve && verdict.Data.Review.Waiver)
}

func (w World) review(it *Item) *Position {
	station, file := rule.Review, PlanFile(it.ID)
	if it.Kind == view.Feature {
		station, file = rule.Decompose, FeatureFile(it.ID, rule.Decompose)
	}
	verdict, rounds := w.ReviewVerdict(it), len(w.Rounds(it))
	switch {
	case it.SkipsReview(), it.Override() != nil, verdict != nil && verdict.Data.Review.Verdict == doc.Approve:
		return nil
	case rounds >= mostRounds:
		return waiting(it, station, view.EscalationCard, rule.ReviewEscalated, fmt.Sprintf("the reviewer has sent %s back %d times", it.ID, rounds))
	case verdict != nil:
		return w.revise(it, station, file, verdict.Data)
	}

	hash, step := it.ReviewedHash(), w.spawn(it, event.Reviewer)
	missing := rule.ReviewMissing.At("", fmt.Sprintf("no reviewer has approved %s at %s", it.ID, hash.Short()), step.Text)
	round := fmt.Sprintf("round %d of %d", rounds+1, mostRounds)
	if p := w.atWork(it, station, event.Reviewer, hash, round); p != nil {
		p.Findings = []rule.Finding{missing}
		return p
	}
	if same := event.Last(it.Log, func(r event.Reviewed) bool { return r.Hash == hash }); same != nil {
		return blocked(station, step, rule.ReviewSameModel.At("",
			fmt.Sprintf("the reviewer ran on %s, as the author did", same.Data.Model), sameModelFix))
	}
	return ready(station, "ready for review, "+round, step, missing)
}

func (w World) revise(it *Item, station rule.Station, file string, verdict event.Reviewed) *Position {
	why := "answer the reviewer's findings"
	if r := event.Last[event.Resolved](it.Log); r != nil && len(w.Rounds(it)) == 0 {
		why = "revise it with the person"
		if r.Data.Verb == view.Simplify {
			why = "cut its scope, as the person decided"
		}
		if r.Data.Note != "" {
			why += " (" + doc.Quote(r.Data.Note) + ")"
		}
	}
	step := w.write(it, file, why)
	return blocked(station, step, rule.Revised(verdict.Review, "amend "+file+", and have it reviewed again")...).saying("REVISE by " + verdict.Model.Family())
}

// Asked is what the person had last typed when the item was first reviewed, and before later reviews.
func (it *Item) Asked() []string {
	var typed []string
	for _, s := range event.All[event.Spawned](it.Log) {
		typed = lists.AppendNew(typed, s.Data.Asked...)
	}
	return typed
}
