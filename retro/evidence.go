package retro

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A Reading says what two rates show when they are set side by side.
type Reading string

// The readings. Rates differ only once their 95% intervals do not overlap.
const (
	NoData    Reading = "no data"
	TooEarly  Reading = "too early"
	FailsMore Reading = "flagged plans fail more"
	FailsLess Reading = "flagged plans fail less"
)

// A ShadowRule is the evidence on whether the plans that a shadow rule flags fail more often.
type ShadowRule struct {
	Rule string `json:"rule"`
	// With and Without are the plan gate's leak rate among the units that the rule flagged, and among the rest.
	With    spc.Rate `json:"with"`
	Without spc.Rate `json:"without"`
	Reading Reading  `json:"reading"`
}

func shadowRules(h gate.History) []ShadowRule {
	rules := []ShadowRule{}
	for _, name := range slices.Sorted(slices.Values(h.Shadow)) {
		flagged := func(s gate.Story) bool { return slices.Contains(s.Shadow, name) }
		with, without := leak(where(h.Plans, flagged)), leak(slices.DeleteFunc(slices.Clone(h.Plans), flagged))
		rules = append(rules, ShadowRule{name, with, without, compare(with, without)})
	}
	return rules
}

func compare(with, without spc.Rate) Reading {
	switch {
	case with.Of == 0 || without.Of == 0:
		return NoData
	case *with.Low > *without.High:
		return FailsMore
	case *with.High < *without.Low:
		return FailsLess
	}
	return TooEarly
}

// A Provider is the record of the plans that name one tool in grounded_by. Each rate is over the units that have an
// outcome at its station.
type Provider struct {
	// Name is in lower case, and empty for the plans that name none.
	Name    string   `json:"name"`
	Blocked spc.Rate `json:"blocked"`
	Revised spc.Rate `json:"revised"`
	Failed  spc.Rate `json:"failed"`
}

func providers(stories []gate.Story) []Provider {
	groups := map[string][]gate.Story{}
	for _, s := range stories {
		// A draft that broke the schema says nothing of what grounded it, so it must not count against "none".
		if s.Tier != "" {
			name := strings.ToLower(strings.TrimSpace(s.GroundedBy))
			groups[name] = append(groups[name], s)
		}
	}
	byName := map[string]Provider{}
	for name, group := range groups {
		byName[name] = Provider{name, failing(group, gate.StationPlan), failing(group, gate.StationReview), failing(group, gate.StationVerify)}
	}
	return ranked(byName, func(p Provider) float64 { return float64(p.Blocked.Of) })
}

func failing(stories []gate.Story, station gate.Station) spc.Rate {
	outcomes := map[spc.Outcome]int{}
	for _, s := range stories {
		outcomes[outcome(s, station)]++
	}
	return spc.NewRate(outcomes[spc.Fail], outcomes[spc.Fail]+outcomes[spc.Pass])
}
