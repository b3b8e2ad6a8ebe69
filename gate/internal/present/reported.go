package present

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// The functions in this file show what another clone has landed. r is nil if it has no receipt that can be read.

// Unreadable is the finding against a receipt, or a record of an incident, that cannot be read.
func Unreadable(path string, cause error) rule.Finding {
	fix := "it counts for nothing; `git log -- " + flow.Quoted(path) + "` shows the commit from which to bring it back"
	if errors.Is(cause, event.ErrNewer) {
		fix = "upgrade gd"
	}
	return rule.DocUnreadable.At(path, cause.Error(), fix)
}

// ReportedRow fills a row in from its receipt.
func ReportedRow(row view.Item, r *receipt.Receipt) view.Item {
	graph := row.Tasks
	if row.Tasks = nil; r == nil {
		if row.State.Finished() {
			row.Summary += "; its evidence is not known"
		}
		return row
	}
	row.Kind, row.Title, row.Tier, row.Feature, row.Task = r.Kind, r.Title, r.Tier, r.Feature, r.Task
	for _, task := range graph {
		if i := slices.IndexFunc(r.Tasks, func(t receipt.Task) bool { return t.ID == task.ID }); i >= 0 {
			task.Plan, task.Done = r.Tasks[i].Plan, true
			row.Tasks = append(row.Tasks, task)
		}
	}
	if row.Since = cmp.Or(row.Since, r.At); row.State.Finished() {
		if row.Summary += ", as its receipt reports"; r.Feature != "" {
			row.Station = rule.Merge
		}
	}
	return row
}

// ReportedDetail shows the item's documents as they are now, and what its receipt says. fault is why that cannot be read.
func ReportedDetail(w flow.World, it *flow.Item, r *receipt.Receipt, fault error) view.Detail {
	d := view.Detail{Item: ReportedRow(Row(w, it), r), History: Entries(it.ID, it.Log)}
	d.Route = reportedStops(d.Item, r)
	if d.Files = []string{w.Abs(flow.PlanFile(it.ID))}; it.Kind == view.Feature {
		d.Prose, d.Files = FeatureProse(it), lists.Map(flow.DocumentsOf(it.ID)[1:], w.Abs)
	} else if it.Plan.OK() {
		d.Prose = PlanProse(it)
	}
	if fault != nil {
		d.Findings = append(d.Findings, Unreadable(receipt.Path(it.ID), fault))
	}
	if r == nil {
		return d
	}
	var told rows
	told.say("Receipt", view.Warning, receipt.Path(it.ID)+" is its author's word; `gd recheck` proves the tests again")
	d.Prose = slices.Concat(told, Reported(r), d.Prose)
	for _, v := range slices.Backward(r.Verdicts) {
		d.Verdicts = append(d.Verdicts, view.Verdict{
			Title: "reported: " + verdictWords(v), Pass: v.Verdict == string(doc.Approve) || v.Verdict == string(doc.Pass), Current: v.Current, Rows: []view.Row{}, Reported: true,
		})
	}
	d.Evidence = lists.Map(r.Commands, func(c receipt.Command) view.Evidence {
		return view.Evidence{Label: "reported: " + c.Label, Command: c.Command, Exit: c.Exit, OK: c.OK, Reported: true}
	})
	for _, doubt := range lists.Filter(r.Doubts, func(d receipt.Doubt) bool { return d.Ending != receipt.Changed }) {
		d.Doubts = append(d.Doubts, doubt.Doubt)
	}
	return d
}

func reportedStops(row view.Item, r *receipt.Receipt) []view.Stop {
	return lists.Map(rule.Stations(), func(station rule.Station) view.Stop {
		mark := view.Reported
		switch {
		case station == rule.OnCall && !row.State.Finished():
			mark = view.Here
		case station == rule.Merge, station == rule.OnCall: // git shows that much
			mark = view.Passed
		case r == nil, station == rule.CI && r.CI != event.CIGreen && r.CI != event.CISkipped:
			mark = view.NotKnown
		case station.Number() < rule.Plan.Number() && r.Kind == view.Plan && r.Feature == "",
			station == rule.Review && (r.Verdict(event.Reviewer) == nil || r.Verdict(event.Reviewer).Verdict != string(doc.Approve)),
			station == rule.CI && r.CI == event.CISkipped:
			mark = view.Skipped
		}
		return view.Stop{Station: station, Mark: mark}
	})
}

// Reported gives what only a receipt can say: who decided, which model did what, and the cost.
func Reported(r *receipt.Receipt) []view.Row {
	var told rows
	models := []string{"planned by " + cmp.Or(r.Author, "a model that is not known")}
	if r.Executor != "" {
		models = append(models, "typed by "+r.Executor)
	}
	told.say("Models", view.Plain, strings.Join(models, ", "))
	told.say("Verdicts", view.Plain, lists.Map(r.Verdicts, verdictWords)...)
	told.say("A person", view.Plain, decisionWords(r)...)
	told.say("Doubts", view.Warning, lists.Map(r.Doubts, func(d receipt.Doubt) string {
		return d.String() + " (" + cmp.Or(map[receipt.Ending]string{receipt.Changed: "gone after a change", receipt.Cleared: "a verifier passed it"}[d.Ending], "it stands") + ")"
	})...)
	told.say("Tasks", view.Plain, lists.Map(r.Tasks, func(t receipt.Task) string { return t.ID + " in " + string(t.Plan) })...)
	cost := "not known"
	if r.USD != nil {
		if cost = plain.Dollars(*r.USD, 2) + " until it was committed"; r.LowerBound {
			cost = "at least " + cost
		}
		if r.Kind == view.Feature {
			cost += ", without its tasks"
		}
	}
	told.say("Cost", view.Plain, cost)
	return told
}

func verdictWords(v receipt.Verdict) string {
	words := fmt.Sprintf("%s %s by %s", strings.Replace(string(v.Role), "reviewer", "review", 1), v.Verdict, v.Model)
	if !v.Current {
		words += ", on an earlier version"
	}
	return words
}

func decisionWords(r *receipt.Receipt) []string {
	said := lists.Map(r.Decisions, func(d receipt.Decision) string {
		return fmt.Sprintf("%s on the %s card, %s UTC (%s)", d.Verb, d.Card, d.At.UTC().Format(time.DateTime[:16]), d.Channel)
	})
	for _, f := range lists.Filter(r.Files, func(f receipt.File) bool { return f.Included }) {
		said = append(said, "took in "+f.Path+", which is outside the plan")
	}
	if r.Feature == "" && !slices.ContainsFunc(r.Decisions, func(d receipt.Decision) bool { return d.Card == view.MergeCard && d.Verb == view.Go }) {
		said = append(said, "the merge go was still to come when this was committed")
	}
	return said
}
