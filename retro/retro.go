// Package retro learns from a line's ledgers: which rules block most, what reviewers and verifiers keep finding, where
// the plan gate was wrong, and what a change of rule or routing would have done.
//
// It only reports. Nothing here changes a rule, a setting or a ledger.
package retro

import (
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A Report is everything that retro finds in the ledgers. Its JSON form is `gd retro --json`. Every list has its most
// important entry first, and any text in it may be a model's: pass it through [gate.Visible] before printing.
type Report struct {
	// Units counts the versions of plans that were studied. Prototypes are left out of every figure.
	Units int `json:"units"`
	// Blocks are the rules that have blocked drafts.
	Blocks []Block `json:"blocks"`
	// Themes are the findings of review, verification and on-call, by kind.
	Themes []Theme `json:"themes"`
	// WeakSpots are the files whose plans have failed at verification or later.
	WeakSpots []WeakSpot `json:"weak_spots"`
	// Surprises are the plan gate's false positives and false negatives, newest first.
	Surprises []Surprise `json:"surprises"`
	// Shadow has the evidence for each shadow rule, by name.
	Shadow []ShadowRule `json:"shadow_rules"`
	// Providers has the evidence for each value of grounded_by.
	Providers []Provider `json:"grounded_by"`
	// Edits are the edit gate's findings, by file.
	Edits []Edited `json:"edits"`
	// Damaged lists the items of which only the valid part of the ledger was studied.
	Damaged []gate.ID `json:"damaged"`
}

// Study reads a line's ledgers. It writes nothing, starts no process, and gives the same report for the same
// ledgers and settings.
func Study(ctx context.Context, line *gate.Line) (Report, error) {
	h, err := history(ctx, line)
	if err != nil {
		return Report{}, err
	}
	return study(h, line.Strays()), nil
}

func history(ctx context.Context, line *gate.Line) (gate.History, error) {
	h, err := line.History(ctx)
	h.Plans = slices.DeleteFunc(h.Plans, func(s gate.Story) bool { return s.Prototype })
	return h, err
}

func study(h gate.History, strays []gate.Stray) Report {
	all := slices.Concat(h.Features, h.Plans)
	return Report{
		Units: len(h.Plans), Blocks: blocks(all), Themes: themes(all), WeakSpots: weakSpots(h.Plans),
		Surprises: surprises(h.Plans), Shadow: shadowRules(h), Providers: providers(h.Plans), Edits: edits(strays),
		Damaged: append([]gate.ID{}, h.Damaged...),
	}
}

// board measures some stories as the dashboard would, so that no rate is defined twice.
func board(stories []gate.Story) spc.Board {
	units := make([]spc.Unit, len(stories))
	for i, s := range stories {
		units[i] = s.Unit
	}
	return spc.Compute(units, nil, spc.Options{})
}

// leak is the plan gate's leak rate: of the settled units that passed it, those that failed a later station.
func leak(stories []gate.Story) spc.Rate {
	return board(stories).Stations[gate.StationPlan.Number()].Leak
}

func outcome(s gate.Story, station gate.Station) spc.Outcome { return s.Stations[string(station)] }

func where[T any](list []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(value T) bool { return !holds(value) })
}
