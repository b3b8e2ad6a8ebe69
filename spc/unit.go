// Package spc measures a gd line: leak rates, the plan gate's confusion matrix, a control chart, and cost.
//
// It computes over plain values and never touches the clock or the disk, so the lines that `gd export` prints
// give the same board anywhere.
package spc

import (
	"slices"
	"time"
)

// An Outcome is what first happened to a unit at a station.
type Outcome string

// The outcomes. A station that was skipped or not reached has none.
const (
	Pass Outcome = "pass"
	Fail Outcome = "fail"
)

// The stations that have a meaning of their own in the statistics.
const (
	planGate = "plan"
	verify   = "verify"
	merge    = "merge"
)

var line = [...]string{"spec", "decompose", "design", planGate, "review", "execute", verify, "ci", merge, "oncall"}

// beforeWork counts the stations that judge documents: spec to review.
const beforeWork = 5

// A Unit is one version of a plan that passed the plan gate, or one unbroken run of its blocked drafts.
// Its JSON form is a line of `gd export`.
type Unit struct {
	ID       string    `json:"id"`
	SHA256   string    `json:"sha256"`
	At       time.Time `json:"at"` // when the plan gate first judged it
	Tier     string    `json:"tier"`
	Disputed bool      `json:"disputed"` // its block, at whichever station that was
	// Stations holds the first outcome at each station, by name. Blocked drafts fail "plan", a unit that
	// has landed passes "merge", and "oncall" is only ever failed.
	Stations map[string]Outcome `json:"stations"`

	Model      string          `json:"model,omitempty"` // the executor that ran
	Prototype  bool            `json:"prototype,omitempty"`
	Abandoned  bool            `json:"abandoned,omitempty"`  // canceled, or replaced by a newer version
	VerifiedAt time.Time       `json:"verified_at,omitzero"` // of the outcome at "verify"; At stands in when zero
	Version    int             `json:"version,omitempty"`    // its place among its plan's units, from 1
	Times      map[string]Span `json:"times,omitempty"`      // by station
	Doubts     []DoubtCount    `json:"doubts,omitempty"`
	// Feature marks a block of a feature's documents or split. It is no plan, and counts only in [Station.Disputed].
	Feature bool `json:"feature,omitempty"`
}

// A Span is the time that a unit spent at a station.
type Span struct {
	Seconds float64 `json:"seconds"`
	Waiting float64 `json:"waiting,omitempty"` // the part of Seconds spent waiting for a person
}

// lastFailure is the place on the line of the last station that u failed, or -1.
func (u *Unit) lastFailure() int {
	for i := len(line) - 1; i >= 0; i-- {
		if u.Stations[line[i]] == Fail {
			return i
		}
	}
	return -1
}

// blockedAt is the place on the line of the station that blocked u before any work on it, or -1.
func (u *Unit) blockedAt() int {
	return slices.IndexFunc(line[:beforeWork], func(name string) bool { return u.Stations[name] == Fail })
}

func (u *Unit) landed() bool  { return u.Stations[merge] == Pass }
func (u *Unit) blocked() bool { return u.Stations[planGate] == Fail }

func (u *Unit) verified() bool { return u.Stations[planGate] == Pass && u.Stations[verify] != "" }

func (u *Unit) verifiedAt() time.Time {
	if u.VerifiedAt.IsZero() {
		return u.At
	}
	return u.VerifiedAt
}

func oldestFirst(units []*Unit) []Unit {
	return values(slices.SortedStableFunc(slices.Values(units), byTime))
}

func values(units []*Unit) []Unit {
	out := make([]Unit, len(units))
	for i, u := range units {
		out[i] = *u
	}
	return out
}
