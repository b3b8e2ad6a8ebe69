package spc

import "slices"

// Savings estimates what the downshift saved, in USD: the executors' tokens priced on the author's model, less
// what they cost, less all review and verification. The author's model might have needed other tokens.
type Savings struct {
	USD      *float64 `json:"usd"` // Gross - Overhead, which may be negative; nil if no run was compared
	Gross    float64  `json:"gross_usd"`
	Overhead float64  `json:"overhead_usd"` // review and verification, also of plans that never ran
	Compared int      `json:"compared"`     // executor runs on the routed model; no other run can add to Gross
	LeftOut  int      `json:"left_out"`     // items with an unpriced run, or an unknown or unpriced author
}

func estimateSavings(runs []PricedRun, prices Prices) Savings {
	// An item is left out whole, since its overhead alone, or its saving alone, would bias the estimate.
	leftOut := map[string]bool{}
	for i := range runs {
		if r := &runs[i]; r.USD == nil || r.executes() && prices.usd(&r.Run, r.Author) == nil {
			leftOut[r.ID] = true
		}
	}
	s := Savings{LeftOut: len(leftOut)}
	for i := range runs {
		switch r := &runs[i]; {
		case leftOut[r.ID]:
		case !r.executes():
			s.Overhead += *r.USD
		case r.Held != nil && *r.Held:
			s.Compared++
			s.Gross += *prices.usd(&r.Run, r.Author) - *r.USD
		default: // not known to be the routed model: count a loss, but no saving
			s.Gross += min(0, *prices.usd(&r.Run, r.Author)-*r.USD)
		}
	}
	return s.net()
}

func (s Savings) plus(more Savings) Savings {
	return Savings{
		Gross: s.Gross + more.Gross, Overhead: s.Overhead + more.Overhead,
		Compared: s.Compared + more.Compared, LeftOut: s.LeftOut + more.LeftOut,
	}.net()
}

func (s Savings) net() Savings {
	if s.Compared > 0 {
		s.USD = new(s.Gross - s.Overhead)
	}
	return s
}

// A Range is what executing some plans cost, in USD for each.
type Range struct {
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Plans int     `json:"plans"`
}

// Similar is what it cost to execute a plan of this tier on this model (an id or an alias), all attempts together,
// without the cheapest and the most expensive tenth of plans. It is false if no such plan has a known cost.
func Similar(runs []Run, prices Prices, tier, model string) (Range, bool) {
	spent, unknown := map[string]float64{}, map[string]bool{}
	for i := range runs {
		r := &runs[i]
		if !r.executes() || r.Tier != tier || !prices.is(r.Model, model) {
			continue
		}
		usd := prices.usd(r, r.Model)
		spent[r.ID] += orZero(usd)
		if usd == nil || r.LowerBound {
			unknown[r.ID] = true
		}
	}
	var costs []float64
	for id, usd := range spent {
		if !unknown[id] {
			costs = append(costs, usd)
		}
	}
	n := len(costs)
	if n == 0 {
		return Range{}, false
	}
	slices.Sort(costs)
	return Range{Low: costs[n/10], High: costs[n-1-n/10], Plans: n}, true
}
