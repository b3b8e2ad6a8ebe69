package screen

import (
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
)

// Run prints what each item needs and what it has cost.
func (s *Screen) Run(state gate.RunState) {
	if len(state.Items) == 0 {
		s.Line(Plain("nothing is open"))
		return
	}
	for _, it := range state.Items {
		tone := gate.TonePlain
		if it.Needs.IsStuck() {
			tone = gate.ToneBad
		} else if it.Needs == gate.NeedsNothing {
			tone = gate.ToneGood
		}
		s.Line(In(Strong, "%s", it.ID), In(tone, "%s", it.Summary), In(gate.ToneMuted, "· %s", price(&it.USD, it.LowerBound).Text))
		if it.Next != "" {
			s.Line(In(gate.ToneMuted, "  next:"), Plain("%s", it.Next))
		}
	}
	s.Line(In(gate.ToneMuted, "spent %s of a budget of %s, at list prices", plain.Dollars(state.Budget.Spent, costPlaces), plain.Dollars(state.Budget.Limit, costPlaces)))
}
