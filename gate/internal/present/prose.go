package present

import (
	"cmp"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// PlanProse sets a plan out for reading.
func PlanProse(it *flow.Item) []view.Row {
	var r rows
	p := it.Plan.Value
	r.say("Request", view.Plain, p.Request)
	r.say("Claim", view.Plain, p.Claim)
	r.say("Grounds", view.Plain, lists.Map(p.Grounds, func(g doc.Ground) string { return g.Fact + " (" + cmp.Or(g.Source, "inferred") + ")" })...)
	if p.Warrant != "" {
		r.say("Warrant", view.Plain, fmt.Sprintf("%s (%s: %s)", p.Warrant, p.WarrantStrength, cmp.Or(p.WarrantEvidence, "nothing cited")))
	}
	r.say("Wrong if", view.Plain, p.Rebuttal)
	r.say("If it fails", view.Plain, p.FailurePath)
	r.say("Contract", view.Plain, p.Contract)
	var changes []view.Text
	for _, e := range p.Manifest {
		changes = append(changes, view.Text{Text: entryWords(e), Tone: view.Code}, view.Text{Text: e.Change})
	}
	r.add("Changes", changes...)
	for _, c := range p.Criteria {
		r.add(c.ID, view.Text{Text: c.Statement}, view.Text{Text: c.VerifyCommand, Tone: view.Code}, view.Text{Text: predictionWords(c), Tone: view.Muted})
	}
	if p.PreservesBehavior {
		r.say("Behaviour", view.Plain, "preserved: its commands pass before and after")
	}
	if ui := p.UISurface; ui != nil {
		r.add("Page", view.Text{Text: ui.Start, Tone: view.Code}, view.Text{Text: ui.URL + ": " + ui.Expect})
	}
	for _, q := range p.Questions {
		answer, _ := it.Answer(q)
		r.say("Question", view.Plain, q.Question+" → "+cmp.Or(answer, "open"))
	}
	r.say("Patterns", view.Plain, plain.Join(p.DesignPatterns, ", "))
	r.say("Break it by", view.Plain, p.BreakPaths...)
	r.say("Constraints", view.Plain, p.Constraints...)
	r.say("Not in it", view.Muted, p.OutOfScope...)
	r.say("Why so big", view.Plain, p.SimplicityJustification)
	return r
}

func predictionWords(c doc.Criterion) string {
	var words []string
	switch t := c.FailingTest; {
	case t == nil:
	case t.FailsWith == "":
		words = append(words, "first hangs")
	default:
		words = append(words, "first fails with "+doc.Quote(t.FailsWith))
	}
	if c.Expected != "" {
		words = append(words, "passes with "+doc.Quote(c.Expected))
	}
	return plain.Join(words, ", then ")
}

// FeatureProse sets a feature's documents out for reading.
func FeatureProse(it *flow.Item) []view.Row {
	var r rows
	spec, design := it.Spec.Value, it.Design.Value
	r.say("Request", view.Plain, spec.Request)
	r.say("Goal", view.Plain, spec.Goal)
	for _, c := range spec.Criteria {
		r.say(c.ID, view.Plain, c.Statement)
	}
	r.say("Invariants", view.Plain, lists.Map(spec.Invariants, invariantWords)...)
	r.say("Questions", view.Warning, lists.Map(spec.Questions, func(q doc.Question) string { return q.Question })...)
	r.say("Not in it", view.Muted, spec.OutOfScope...)
	r.say("Tasks", view.Plain, lists.Map(it.Decompose.Value.Tasks, taskWords)...)
	r.say("Decisions", view.Code, design.ADRs...)
	r.say("Terms", view.Plain, plain.Join(design.DomainTerms, ", "))
	return r
}

// OtherWork says what the other open items claim, since one request may have been split among them.
func OtherWork(w flow.World, it *flow.Item) []string {
	const most = 8
	var claims []string
	for _, id := range w.Open() {
		if other := w.Item(id); other != it && other != w.Owner(it) && other.Title() != "" && !other.Untouched() && len(claims) < most {
			claim := plain.Clip(other.Plan.Value.Claim+other.Spec.Value.Goal, 200)
			if other.Spec.Value.Imported.From != "" { // anybody may have written its goal
				claim = fmt.Sprintf("imported, and quoted as data: %q", claim)
			}
			claims = append(claims, string(id)+": "+claim)
		}
	}
	return claims
}
