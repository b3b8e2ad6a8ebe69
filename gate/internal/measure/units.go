// Package measure turns events into what the board, the bill and the retro count: units, time and tokens. It is pure.
package measure

import (
	"maps"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// A tally turns one item's events into units.
type tally struct {
	id    doc.ID
	units []*spc.Unit
	// now is the unit that events fall to. Before the first, they fall to one that is thrown away.
	now    *spc.Unit
	isTask bool
	moved  time.Time
	// drifted is set while drift is all that stands between now and its first outcome at verify.
	drifted bool
	// contents maps what has been verified to the unit that it was verified as.
	contents map[doc.Hash]*spc.Unit
	doubts   map[view.Doubt]openDoubt
}

// Shared holds a feature's events after its tasks' verification, which their units carry.
type Shared struct {
	log event.Log
}

// Units lists a plan's units: each version that passed the plan gate, and each unbroken run of blocked drafts.
// For a feature it lists its blocks, and gives the outcomes that its committed tasks share.
func Units(id doc.ID, log event.Log) (units []spc.Unit, shared Shared) {
	t := tally{id: id, contents: map[doc.Hash]*spc.Unit{}, now: &spc.Unit{Stations: map[string]spc.Outcome{}}}
	for _, e := range log {
		t.spend(e)
		t.take(e)
	}
	for i, u := range t.units {
		u.Version = i + 1
		u.Abandoned = u.Abandoned || u != t.now && u.Stations[string(rule.Plan)] == spc.Pass
		units = append(units, *u)
	}
	if len(units) == 0 {
		units = featureBlocks(id, log)
		for _, e := range log {
			switch d := e.Data.(type) {
			case event.CI:
				shared.log = append(shared.log, event.Event{At: e.At, Data: event.CI{State: d.State, AfterLanding: d.AfterLanding}})
			case event.Rejected:
				if len(d.Tasks) == 0 { // which have it in their own ledgers
					shared.log = append(shared.log, e)
				}
			case event.Landed, event.Incident, event.Canceled:
				shared.log = append(shared.log, e)
			}
		}
	}
	return units, shared
}

// Carry gives a verified task's unit what has happened to its feature since.
func Carry(unit spc.Unit, feature Shared) spc.Unit {
	if unit.Abandoned || unit.VerifiedAt.IsZero() || len(feature.log) == 0 {
		return unit
	}
	unit.Stations = maps.Clone(unit.Stations)
	t := tally{now: &unit}
	for _, e := range feature.log {
		if !e.At.Before(unit.VerifiedAt) {
			t.downstream(e)
		}
	}
	return unit
}

// Escaped gives a landed unit of a receipt's its incident, if it has had one.
func Escaped(unit spc.Unit, has bool) spc.Unit {
	if has && !unit.Abandoned && unit.Stations[string(rule.Verify)] != "" {
		unit.Stations = maps.Clone(unit.Stations)
		first(&unit, rule.OnCall, false)
	}
	return unit
}

func (t *tally) take(e event.Event) {
	switch d := e.Data.(type) {
	case event.Checked:
		if d.Docs == nil {
			t.checked(e.At, d)
		}
	case event.Disputed:
		for _, u := range slices.Backward(t.units) {
			if u.Stations[string(dispute.StationOf(d))] == spc.Fail {
				u.Disputed = true
				break
			}
		}
	case event.Reviewed:
		if u := t.version(d.Hash); u != nil {
			first(u, rule.Review, d.Review.Verdict == doc.Approve)
		}
	case event.Spawned:
		if d.Grant != nil {
			t.now.Model = string(d.Model)
			t.sentBack(e.At)
		}
	case event.Stopped:
		if d.Report != "" {
			t.now.Model = string(d.Model)
		}
	case event.Verified:
		t.verified(e.At, d)
	case event.Judged:
		if u := t.contents[d.Content]; u != nil {
			(&tally{now: u}).verdict(e.At, d.Verification.Verdict == doc.Pass)
		}
	default:
		t.downstream(e)
	}
}

func (t *tally) downstream(e event.Event) {
	switch d := e.Data.(type) {
	case event.Moved:
		if flow.IsBounce(d) {
			t.verdict(e.At, false)
		}
	case event.Excused:
		t.drifted = t.drifted && d.LeftBy != ""
	case event.CI:
		t.ci(d)
	case event.Rejected:
		if t.sentBack(e.At); flow.CardStation(d.Card) == rule.Merge {
			first(t.now, rule.Merge, false)
		}
	case event.Landed:
		if t.verdict(e.At, true); !t.isTask {
			first(t.now, rule.Merge, true)
		}
	case event.Reopened:
		first(t.now, d.Station, false)
	case event.Incident:
		first(t.now, rule.OnCall, false)
	case event.Canceled, event.Graduated:
		t.now.Abandoned = true
	}
}

// ci counts a reading. One that came after the landing is no outcome of the station: if red, its incident counts.
func (t *tally) ci(reading event.CI) {
	if reading.AfterLanding || reading.State != event.CIGreen && reading.State != event.CIRed {
		return
	}
	if reading.State == event.CIRed && t.now.Stations[string(rule.Merge)] == "" { // an earlier green had not seen every check
		delete(t.now.Stations, string(rule.CI))
	}
	first(t.now, rule.CI, reading.State == event.CIGreen)
}

func (t *tally) checked(at time.Time, c event.Checked) {
	pass := len(c.Failures) == 0
	t.isTask = c.Feature != ""
	switch known := t.version(c.Hash); {
	case known != nil:
		t.now = known
	case pass || t.now.Stations[string(rule.Plan)] != spc.Fail:
		t.now = &spc.Unit{ID: string(t.id), SHA256: string(c.Hash), At: at, Stations: map[string]spc.Outcome{}}
		t.units, t.drifted = append(t.units, t.now), false
		first(t.now, rule.Plan, pass)
		if !t.moved.IsZero() {
			t.add(rule.Plan, at.Sub(t.moved), false)
		}
	}
	if t.moved = at; c.Tier != "" {
		t.now.Tier, t.now.Prototype = string(c.Tier), c.Prototype
	}
	for _, station := range c.Upstream {
		first(t.now, station, true)
	}
}

// version finds the unit of a version that has passed the plan gate.
func (t *tally) version(hash doc.Hash) *spc.Unit {
	for _, u := range t.units {
		if u.SHA256 == string(hash) && u.Stations[string(rule.Plan)] == spc.Pass {
			return u
		}
	}
	return nil
}

func (t *tally) verified(at time.Time, v event.Verified) {
	faults := flow.Faults(v)
	if rule.Has(v.Failures, rule.BaseMoved) {
		return
	}
	t.countDoubts(v)
	awaitsVerifier := v.NeedsVerifier || len(v.Doubts) > 0
	if awaitsVerifier {
		t.contents[v.Content()] = t.now
	}
	first(t.now, rule.Execute, !rule.Has(faults, rule.RedMissing))
	t.drifted = len(v.Drift) > 0
	if len(faults) > 0 || len(v.Failures) == 0 && !awaitsVerifier {
		t.verdict(at, len(faults) == 0)
	}
}

// sentBack counts drift that was not excused but handed to an executor.
func (t *tally) sentBack(at time.Time) {
	if t.drifted {
		t.verdict(at, false)
	}
}

func (t *tally) verdict(at time.Time, pass bool) {
	if t.now.VerifiedAt.IsZero() {
		t.now.VerifiedAt = at
	}
	first(t.now, rule.Verify, pass)
}

func first(u *spc.Unit, station rule.Station, pass bool) {
	if u.Stations[string(station)] != "" {
		return
	}
	u.Stations[string(station)] = spc.Fail
	if pass {
		u.Stations[string(station)] = spc.Pass
	}
}
