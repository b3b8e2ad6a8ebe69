package present

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// The functions in this file give what people and agents have said of a change.

// ofEachPlan gathers lines about a plan, or about each of a feature's.
func ofEachPlan(w flow.World, it *flow.Item, about func(plan *flow.Item) []view.Text) (texts []view.Text) {
	for _, plan := range w.Plans(it) {
		for _, text := range about(plan) {
			text.Text = ofPlan(it, plan, text.Text)
			texts = append(texts, text)
		}
	}
	return texts
}

// Advice lists what the reviewer found in a plan or a split that it has approved.
func Advice(w flow.World, it *flow.Item) []doc.Remark {
	if verdict := w.ReviewVerdict(it); verdict != nil && verdict.Data.Review.Verdict == doc.Approve {
		return verdict.Data.Review.Findings
	}
	return nil
}

// verifierSays gives a verifier's evidence whole, since that is where it says what it did not check.
func verifierSays(w flow.World, plan *flow.Item) []view.Text {
	j := w.VerifierVerdict(plan, plan.LastVerified().Content())
	if j == nil || j.Data.Model == "" {
		return nil
	}
	return append(lists.Map(j.Data.Verification.Findings, remarkWords), view.Text{Text: j.Data.Verification.Evidence, Tone: view.Muted})
}

// reports gives the word of each of a plan's executors, which holds what it decided by itself.
func reports(plan *flow.Item) (texts []view.Text) {
	stops := event.All(plan.Log, func(s event.Stopped) bool { return s.Report != "" })
	for i, stop := range stops {
		text := stop.Data.Report
		if len(stops) > 1 {
			text = fmt.Sprintf("%d of %d: %s", i+1, len(stops), text)
		}
		texts = append(texts, view.Text{Text: text, Tone: view.Muted})
	}
	return texts
}

// remarks adds the person's last note, each remark that went with it beside what came of it, and those not sent yet.
func (r *rows) remarks(w flow.World, it *flow.Item, files []view.ChangedFile) {
	back := event.Last(it.Log, func(r event.Rejected) bool { return r.Card == view.MergeCard })
	if back != nil && back.Data.Note != review.NoteFor("", back.Data.Remarks) {
		r.say("Your note", view.Plain, back.Data.Note)
	}
	for _, a := range review.Answers(w, it, files) {
		r.add("Remark "+a.Name(), slices.Concat(toned(view.Code, a.Place()), a.Texts())...)
	}
	r.say("Not sent", view.Warning, lists.Map(w.Remarks(it.ID), func(remark view.Remark) string { return remark.Place() + ": " + plain.Clip(remark.Text, 200) })...)
}
