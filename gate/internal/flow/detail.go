package flow

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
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
		d.Files = lists.AppendNew(d.Files, w.Abs(featureFile(it.ID, station)))
	}
	return d
}

// Evidence adds each command's kept output.
func (w World) Evidence(runs []event.Ran) []view.Evidence {
	return lists.Map(runs, func(ran event.Ran) view.Evidence {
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
	return lists.Map(rule.Stations(), func(station rule.Station) view.Stop {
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
			r.add("Findings", lists.Map(d.Review.Findings, remarkWords)...)
			r.add("Feasibility", checkWords(checks.Feasibility))
			r.add("Completeness", checkWords(checks.Completeness))
			r.add("Scope", checkWords(checks.Scope))
			title := judgeWords("review "+string(d.Review.Verdict), d.Model, "author", d.Author).Text + " · " + d.Hash.Short()
			all = append(all, view.Verdict{Title: title, Pass: d.Review.Verdict == doc.Approve, Current: d.Hash == it.reviewed(), Rows: r})
		case event.Judged:
			r.add("Findings", lists.Map(d.Verification.Findings, remarkWords)...)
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
