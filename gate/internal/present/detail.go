package present

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Detail shows all that is known of an item.
func Detail(w flow.World, it *flow.Item) view.Detail {
	d := view.Detail{Item: Row(w, it), History: Entries(it.ID, it.Log), Diff: string(w.Kept(it.LastVerified().Patch))}
	if w.Standing(it) == nil {
		d.Shadow = w.Judge(it).Shadow
	}
	if flow.Ended(it.Log) {
		it = w.AsItEnded(it)
	}
	d.Route, d.Verdicts = stops(it, d.Item), verdicts(it)
	runs := it.Runs()
	if reading := event.Last[event.CI](it.Log); reading != nil && reading.Data.Run != nil {
		runs = append(runs, *reading.Data.Run)
	}
	for _, plan := range w.Plans(it) {
		d.Doubts = append(d.Doubts, plan.LastVerified().Doubts...)
	}
	d.Evidence = Evidence(w, runs)
	if it.Kind == view.Plan {
		d.Prose, d.Files = PlanProse(it), []string{w.Abs(flow.PlanFile(it.ID))}
		return d
	}
	d.Prose, d.Tasks = FeatureProse(it), w.Graph(it)
	if len(d.Steps) > 0 && d.Steps[0].File != "" {
		d.Files = []string{d.Steps[0].File}
	}
	for _, station := range rule.Stations()[:rule.Plan.Number()] {
		d.Files = lists.AppendNew(d.Files, w.Abs(flow.FeatureFile(it.ID, station)))
	}
	return d
}

// Evidence adds each command's kept output.
func Evidence(w flow.World, runs []event.Ran) []view.Evidence {
	return lists.Map(runs, func(ran event.Ran) view.Evidence {
		return view.Evidence{Label: ran.Label, Command: ran.Command, Exit: ran.Exit, OK: ran.OK, Output: string(w.Kept(ran.Output))}
	})
}

// stops marks the stations behind an item by what the ledger shows it to have passed.
func stops(it *flow.Item, row view.Item) []view.Stop {
	upstream := it.Kind == view.Feature || it.IsTask()
	reading := event.Last[event.CI](it.Log)
	passed := map[rule.Station]bool{
		rule.Spec: upstream, rule.Decompose: upstream, rule.Design: upstream,
		rule.Plan:    true,
		rule.Review:  event.Last(it.Log, func(r event.Reviewed) bool { return r.Hash == it.ReviewedHash() && r.Review.Verdict == doc.Approve }) != nil,
		rule.Execute: true,
		rule.Verify:  event.Last[event.Verified](it.Log) != nil,
		rule.CI:      reading != nil && reading.Data.State == event.CIGreen && reading.Data.Content == it.LastVerified().Content(),
		rule.Merge:   true, rule.OnCall: true,
	}
	here := row.Station.Number()
	return lists.Map(rule.Stations(), func(station rule.Station) view.Stop {
		stop := view.Stop{Station: station, Mark: view.Skipped}
		switch n := station.Number(); {
		case n > here && !row.Prototype, station == rule.CI && row.AwaitsCI:
			stop.Mark = view.Ahead
		case n == here && row.State != view.Done:
			stop.Mark = view.Here
		case n <= here && passed[station]:
			stop.Mark = view.Passed
		}
		return stop
	})
}

func verdicts(it *flow.Item) []view.Verdict {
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
			all = append(all, view.Verdict{Title: title, Pass: d.Review.Verdict == doc.Approve, Current: d.Hash == it.ReviewedHash(), Rows: r})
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
