package present

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/pushed"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Row shows an item as one row of the work list.
func Row(w flow.World, it *flow.Item) view.Item {
	p := w.Locate(it)
	row := view.Item{
		ID: it.ID, Kind: it.Kind, Station: p.Station, State: p.State, Summary: p.Summary, Stalled: p.Stalled, Steps: p.Steps,
		Title: it.Title(), Tier: it.Route.Tier, Prototype: it.Route.Prototype, Cards: w.Cards(it, p),
	}
	row.Feature, row.Task = it.Feature()
	if c := event.Last(it.Log, func(c event.Checked) bool { return c.Title != "" }); c != nil && row.Title == "" {
		row.Title, row.Tier, row.Prototype = c.Data.Title, c.Data.Tier, c.Data.Prototype
	}
	if row.AwaitsCI = pushed.Awaits(it.Log); p.State == view.Done && pushed.LandedUnseen(it.Log) {
		row.Summary += " · CI " + cmp.Or(string(pushed.Reading(it.Log).State), "not seen yet")
	}
	if p.State == view.Waiting {
		row.WaitingFor = p.Card
	}
	if len(p.Steps) > 0 {
		row.Next, row.Findings = p.Steps[0].Text, p.Steps[0].Findings
	}
	for _, e := range slices.Backward(it.Log) {
		if _, moves := flow.StationOf(e.Data); moves || row.Since.IsZero() {
			if row.Since = e.At; moves {
				break
			}
		}
	}
	if it.Kind == view.Feature && !flow.Ended(it.Log) {
		row.Tasks = w.Graph(it)
	}
	return row
}

// Check answers gd check.
func Check(w flow.World, it *flow.Item) view.Checked {
	checked := view.Checked{Outcome: view.Yes(it.ID), Kind: it.Kind}
	if p := w.Standing(it); p != nil {
		checked.Outcome = view.No(it.ID, p.Refusal(it)...)
		return checked
	}
	result := w.Judge(it)
	checked.Pass = result.Pass()
	checked.Failures = append(checked.Failures, result.Failures...)
	checked.ShadowFailures = append(checked.ShadowFailures, result.Shadow...)
	checked.Hash, checked.Tier, checked.Prototype = it.Hash(), it.Route.Tier, it.Route.Prototype
	if it.Kind == view.Feature || !it.Plan.OK() {
		return checked
	}
	checked.VerifyRequired = w.NeedsVerifier(it)
	checked.Route = view.Route{Executor: string(it.Route.Executor), Verifier: string(it.Route.Verifier(it.Route.Executor))}
	if !it.SkipsReview() {
		checked.Route.Reviewer = string(it.Route.Reviewer(it.Author()))
	}
	if it.Route.Raised {
		checked.Notes = append(checked.Notes, "raised from "+string(it.Plan.Value.Complexity)+" to "+string(it.Route.Tier)+" to fit its production files")
	}
	if it.Route.Bumped {
		checked.Notes = append(checked.Notes, "the weak warrant moves the executor up to "+string(it.Route.Executor))
	}
	if w.IsStaged(it) {
		checked.Route.Executor, checked.Route.Verifier = "", ""
		checked.Notes = append(checked.Notes, "it is staged: a coder, a debugger and a reviewer claim it in turn")
	} else if checked.VerifyRequired {
		checked.Notes = append(checked.Notes, "a model must verify it: "+plain.Join(it.Route.VerifyReasons, "; "))
	}
	return checked
}
