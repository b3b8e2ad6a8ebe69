package measure

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// featureBlocks gives a feature's blocks as units: each REVISE of its split, and at each station each unbroken run of
// drafts that the rules blocked.
func featureBlocks(id doc.ID, log event.Log) (units []spc.Unit) {
	var tier doc.Tier
	var before []rule.Station        // those that blocked the last draft
	newest := map[rule.Station]int{} // the unit that a dispute is about
	inRun := map[rule.Station]int{}  // the unit of the last run of drafts
	add := func(e event.Event, hash doc.Hash, station rule.Station) int {
		units = append(units, spc.Unit{
			ID: string(id), SHA256: string(hash), At: e.At, Tier: string(tier), Feature: true, Stations: map[string]spc.Outcome{string(station): spc.Fail},
		})
		return len(units) - 1
	}
	for _, e := range log {
		switch d := e.Data.(type) {
		case event.Checked:
			tier = cmp.Or(d.Tier, tier)
			for _, b := range dispute.Of(d) {
				if !slices.Contains(before, b.Station) {
					inRun[b.Station] = add(e, d.Hash, b.Station)
				}
				newest[b.Station] = inRun[b.Station]
			}
			before = d.Stations
		case event.Reviewed:
			for _, b := range dispute.Of(d) {
				newest[b.Station] = add(e, d.Hash, b.Station)
			}
		case event.Disputed:
			if i, ok := newest[d.Station]; ok {
				units[i].Disputed = true
			}
		}
	}
	return units
}
