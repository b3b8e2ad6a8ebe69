package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Detail shows all that is known of an item.
func (w World) Detail(it *Item) view.Detail {
	d := view.Detail{Item: w.Row(it), History: Entries(it.ID, it.Log), Diff: string(w.Kept(it.LastVerified().Patch))}
	if w.standing(it) == nil {
		d.Shadow = w.Judge(it).Shadow
	}
	if Ended(it.Log) {
		it = w.asItEnded(it)
	}
	d.Route, d.Verdicts = w.stops(it, d.Item), verdicts(it)
	runs := it.Runs()
	if reading := event.Last[event.CI](it.Log); reading != nil && reading.Data.Run != nil {
		runs = append(runs, *reading.Data.Run)
	}
	d.Evidence = w.Evidence(runs)
	if it.Kind == view.Plan {
		d.Prose, d.Files = PlanProse(it), []string{w.Abs(planFile(it.ID))}
		return d
	}
	d.Prose, d.Tasks = FeatureProse(it), w.Graph(it)
	if len(d.Steps) > 0 && d.Steps[0].File != "" {
		d.Files = []string{d.Steps[0].File}
	}
	for _, station := range rule.Stations()[:rule.Plan.Number()] {
		d.Files = appendNew(d.Files, w.Abs(featureFile(it.ID, station)))
	}
	return d
}

// Evidence adds each command's kept output.
func (w World) Evidence(runs []event.Ran) []view.Evidence {
	return each(runs, func(ran event.Ran) view.Evidence {
		return view.Evidence{Label: ran.Label, Command: ran.Command, Exit: ran.Exit, OK: ran.OK, Output: string(w.Kept(ran.Output))}
	})
}

// asItEnded gives a finished item the documents with which it was last judged.
func (w World) asItEnded(it *Item) *Item {
	ended := *it
	c := event.Last(it.Log, func(c event.Checked) bool { return c.Title != "" })
	switch {
	case c == nil:
	case c.Data.Docs == nil:
		ended.Plan = keptFile[doc.Plan](w, c.Data.Hash)
	default:
		ended.Spec = keptFile[doc.Spec](w, c.Data.Docs.Spec)
		ended.Decompose = keptFile[doc.Decompose](w, c.Data.Docs.Decompose)
		ended.Design = keptFile[doc.Design](w, c.Data.Docs.Design)
	}
	return &ended
}

func keptFile[T any](w World, hash doc.Hash) doc.File[T] {
	value, _ := doc.Trusted[T](w.Kept(hash)) // a lost document shows as an empty one
	return doc.File[T]{Hash: hash, Value: value}
}

// stops marks the stations behind an item by what the ledger shows it to have passed.
func (w World) stops(it *Item, row view.Item) []view.Stop {
	upstream := it.Kind == view.Feature || it.IsTask()
	reading := event.Last[event.CI](it.Log)
	passed := map[rule.Station]bool{
		rule.Spec: upstream, rule.Decompose: upstream, rule.Design: upstream,
		rule.Plan:    true,
		rule.Review:  event.Last(it.Log, func(r event.Reviewed) bool { return r.Hash == it.reviewed() && r.Review.Verdict == doc.Approve }) != nil,
		rule.Execute: true,
		rule.Verify:  event.Last[event.Verified](it.Log) != nil,
		rule.CI:      reading != nil && reading.Data.State == event.CIGreen && reading.Data.Content == it.LastVerified().Content(),
		rule.Merge:   true, rule.OnCall: true,
	}
	here := row.Station.Number()
	return each(rule.Stations(), func(station rule.Station) view.Stop {
		stop := view.Stop{Station: station, Mark: view.Skipped}
		switch n := station.Number(); {
		case n > here && !row.Prototype:
			stop.Mark = view.Ahead
		case n == here && row.State != view.Done:
			stop.Mark = view.Here
		case n <= here && passed[station]:
			stop.Mark = view.Passed
		}
		return stop
	})
}

func verdicts(it *Item) []view.Verdict {
	var all []view.Verdict
	for _, e := range slices.Backward(it.Log) {
		var r rows
		switch d := e.Data.(type) {
		case event.Reviewed:
			checks := d.Review.Checks
			r.add("Findings", each(d.Review.Findings, remarkWords)...)
			r.add("Feasibility", checkWords(checks.Feasibility))
			r.add("Completeness", checkWords(checks.Completeness))
			r.add("Scope", checkWords(checks.Scope))
			title := judgeWords("review "+string(d.Review.Verdict), d.Model, "author", d.Author).Text + " · " + d.Hash.Short()
			all = append(all, view.Verdict{Title: title, Pass: d.Review.Verdict == doc.Approve, Current: d.Hash == it.reviewed(), Rows: r})
		case event.Judged:
			r.add("Findings", each(d.Verification.Findings, remarkWords)...)
			r.say("Evidence", view.Plain, d.Verification.Evidence)
			title := judgeWords("verifier "+string(d.Verification.Verdict), d.Model, "executor", d.Executor).Text
			all = append(all, view.Verdict{Title: title, Pass: d.Verification.Verdict == doc.Pass, Current: d.Content == it.LastVerified().Content(), Rows: r})
		}
	}
	return all
}

func checkWords(c doc.ReviewCheck) view.Text {
	if c.Pass {
		return view.Text{Text: "holds: " + c.Evidence}
	}
	return view.Text{Text: "fails: " + c.Evidence, Tone: view.Bad}
}

// PlanProse sets a plan out for reading.
func PlanProse(it *Item) []view.Row {
	var r rows
	p := it.Plan.Value
	r.say("Request", view.Plain, p.Request)
	r.say("Claim", view.Plain, p.Claim)
	r.say("Grounds", view.Plain, each(p.Grounds, func(g doc.Ground) string { return g.Fact + " (" + cmp.Or(g.Source, "inferred") + ")" })...)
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
	r.say("Patterns", view.Plain, join(p.DesignPatterns, ", "))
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
	return join(words, ", then ")
}

// FeatureProse sets a feature's documents out for reading.
func FeatureProse(it *Item) []view.Row {
	var r rows
	spec, design := it.Spec.Value, it.Design.Value
	r.say("Request", view.Plain, spec.Request)
	r.say("Goal", view.Plain, spec.Goal)
	for _, c := range spec.Criteria {
		r.say(c.ID, view.Plain, c.Statement)
	}
	r.say("Invariants", view.Plain, each(spec.Invariants, invariantWords)...)
	r.say("Questions", view.Warning, each(spec.Questions, func(q doc.Question) string { return q.Question })...)
	r.say("Not in it", view.Muted, spec.OutOfScope...)
	r.say("Tasks", view.Plain, each(it.Decompose.Value.Tasks, taskWords)...)
	r.say("Decisions", view.Code, design.ADRs...)
	r.say("Terms", view.Plain, join(design.DomainTerms, ", "))
	return r
}

// OtherWork says what the other open items claim, since one request may have been split among them.
func (w World) OtherWork(it *Item) []string {
	const most = 8
	var claims []string
	for _, id := range w.Open() {
		if other := w.Item(id); other != it && other != w.Owner(it) && other.title() != "" && !other.untouched() && len(claims) < most {
			claims = append(claims, string(id)+": "+clip(other.Plan.Value.Claim+other.Spec.Value.Goal, 200))
		}
	}
	return claims
}
