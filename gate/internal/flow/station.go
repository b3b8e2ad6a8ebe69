package flow

import (
	"cmp"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// StationOf says at which station the time before an event was spent. It is false for one that moves nothing.
func StationOf(data event.Data) (rule.Station, bool) {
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
		return CardStation(d.Card), true
	case event.Rejected:
		return CardStation(d.Card), true
	case event.Answered, event.Red, event.Branched, event.Reopened, event.TaskDone:
		return rule.Execute, true
	case event.Stopped:
		return rule.Execute, d.Report != ""
	case event.Verified, event.Judged, event.Moved, event.Excused, event.Rebased:
		return rule.Verify, true
	case event.CI:
		return rule.CI, !d.AfterLanding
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

// CardStation is the station at which a card is decided.
func CardStation(card view.CardKind) rule.Station {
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
		if station, moves := StationOf(e.Data); moves {
			last = station
		}
	}
	return cmp.Or(last, rule.Plan)
}
