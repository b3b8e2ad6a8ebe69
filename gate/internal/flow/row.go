package flow

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Row shows an item as one row of the work list.
func (w World) Row(it *Item) view.Item {
	p := w.Locate(it)
	row := view.Item{
		ID: it.ID, Kind: it.Kind, Station: p.Station, State: p.State, Summary: p.Summary, Stalled: p.Stalled, Steps: p.Steps,
		Title: it.title(), Tier: it.Route.Tier, Prototype: it.Route.Prototype, Cards: w.cards(it, p),
	}
	row.Feature, row.Task = it.Feature()
	if c := event.Last(it.Log, func(c event.Checked) bool { return c.Title != "" }); c != nil && row.Title == "" {
		row.Title, row.Tier, row.Prototype = c.Data.Title, c.Data.Tier, c.Data.Prototype
	}
	if p.State == view.Waiting {
		row.WaitingFor = p.Card
	}
	if len(p.Steps) > 0 {
		row.Next, row.Findings = p.Steps[0].Text, p.Steps[0].Findings
	}
	for _, e := range slices.Backward(it.Log) {
		if _, moves := stationOf(e.Data); moves || row.Since.IsZero() {
			if row.Since = e.At; moves {
				break
			}
		}
	}
	if it.Kind == view.Feature && !Ended(it.Log) {
		row.Tasks = w.Graph(it)
	}
	return row
}

// stationOf says at which station the time before an event was spent. It is false for one that moves nothing.
func stationOf(data event.Data) (rule.Station, bool) {
	switch d := data.(type) {
	case event.Checked:
		if d.Docs != nil {
			return rule.Spec, true
		}
		return rule.Plan, true
	case event.Spawned:
		return roleStation(d.Role), true
	case event.Reviewed, event.Resolved:
		return rule.Review, true
	case event.Go:
		return cardStation(d.Card), true
	case event.Rejected:
		return cardStation(d.Card), true
	case event.Answered, event.Red, event.Branched, event.Reopened, event.TaskDone:
		return rule.Execute, true
	case event.Stopped:
		return rule.Execute, d.Report != ""
	case event.Verified, event.Judged, event.Moved, event.Excused, event.Rebased:
		return rule.Verify, true
	case event.CI:
		return rule.CI, true
	case event.Landed:
		return rule.Merge, true
	case event.Incident:
		return rule.OnCall, true
	}
	return "", false
}

func roleStation(role event.Role) rule.Station {
	switch role {
	case event.Planner:
		return rule.Plan
	case event.Reviewer:
		return rule.Review
	case event.Verifier:
		return rule.Verify
	}
	return rule.Execute
}

func cardStation(card view.CardKind) rule.Station {
	switch card {
	case view.ScopeCard:
		return rule.Design
	case view.MergeCard:
		return rule.Merge
	case view.DriftCard:
		return rule.Verify
	}
	return rule.Execute
}

// reached is the station at which an item last moved.
func reached(log event.Log) rule.Station {
	var last rule.Station
	for _, e := range log {
		if station, moves := stationOf(e.Data); moves {
			last = station
		}
	}
	return cmp.Or(last, rule.Plan)
}
