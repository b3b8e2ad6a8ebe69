package screen

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// maxItems is how many of the most expensive items are shown.
const maxItems = 10

// Costs prints what the agents cost, and if asked every run. Runs on another model than the routed one always show.
func (s *Screen) Costs(c spc.Costs, everyRun bool) {
	if len(c.Runs) == 0 && c.Apart.Runs == 0 {
		s.Line(Plain("no agent has run yet"))
		return
	}
	c.Total.Name = "total"
	var rows [][]gate.Text
	add := func(indent string, t spc.Total) {
		rows = append(rows, slices.Concat([]gate.Text{Plain("%s%s", indent, t.Name), Plain("%d", t.Runs)}, tokens(t.Tokens), []gate.Text{price(t.USD, t.LowerBound)}))
	}
	block := func(title string, totals []spc.Total) {
		rows = append(rows, []gate.Text{In(Strong, "%s", title)})
		for _, t := range totals {
			add("  ", t)
		}
		rows = append(rows, nil)
	}
	block("By role", c.ByRole)
	block("By model", c.ByModel)
	block("By item", c.ByItem[:min(len(c.ByItem), maxItems)])
	add("", c.Total)
	if c.Apart.Name = "sessions, for no item"; c.Apart.Runs > 0 {
		add("", c.Apart)
	}
	rows = append(rows, nil)
	s.Table([]string{"", ">RUNS", ">INPUT", ">OUTPUT", ">CACHE READ", ">CACHE WRITE", ">USD"}, rows)
	if len(c.ByItem) > maxItems {
		s.Line(In(gate.ToneMuted, "only the %d most expensive of %d items are listed", maxItems, len(c.ByItem)))
	}
	s.Line(In(gate.ToneMuted, "a feature's row leaves out its tasks, which have their own rows"))
	if c.Total.Unpriced > 0 {
		s.Line(In(gate.ToneWarning, "no price for the model of %s; add it to .planning/pricing.json", plain.Count(c.Total.Unpriced, "run")))
	}
	s.savings(c.Savings)
	s.Line(In(gate.ToneMuted, "list prices as of %s", c.AsOf))
	if everyRun {
		s.runs("Runs", c.Runs)
	} else if c.Total.NotHeld > 0 {
		s.runs("Runs that were not on the routed model", slices.DeleteFunc(slices.Clone(c.Runs), func(r spc.PricedRun) bool { return r.Held == nil || *r.Held }))
	}
}

func (s *Screen) savings(e spc.Savings) {
	dollars := func(usd float64) string { return plain.Dollars(usd, costPlaces) }
	if e.USD == nil {
		s.Line(Plain("no savings estimate: no executor's run can be compared with its author's model"))
	} else {
		s.Line(Plain("against the author's model alone, the line %s (an estimate): %s from cheaper executors, minus %s for the author, review and verification",
			e.Words(dollars), dollars(e.Gross), dollars(e.Overhead)))
	}
	if e.NoAuthor > 0 {
		s.Line(In(gate.ToneWarning, "the author is not counted for %s, so the total is too low, and no saving is claimed there", plain.Count(e.NoAuthor, "item")))
	}
	if e.LeftOut > e.NoAuthor {
		s.Line(In(gate.ToneMuted, "the estimate leaves out %s with an unpriced run or an unknown author", plain.Count(e.LeftOut-e.NoAuthor, "item")))
	}
}

func (s *Screen) runs(title string, runs []spc.PricedRun) {
	var rows [][]gate.Text
	for _, r := range runs {
		ran := Plain("%s", r.Model)
		if r.Held != nil && !*r.Held {
			ran.Tone = gate.ToneBad
		}
		rows = append(rows, slices.Concat([]gate.Text{Plain("%s", r.ID), Plain("%s", r.Role), Plain("%s", r.Routed), ran}, tokens(r.Tokens), []gate.Text{price(r.USD, r.LowerBound)}))
	}
	s.Heading(title)
	s.Table([]string{"ID", "ROLE", "ROUTED", "RAN", ">INPUT", ">OUTPUT", ">CACHE READ", ">CACHE WRITE", ">USD"}, rows)
}

func tokens(t spc.Tokens) []gate.Text {
	return []gate.Text{Plain("%d", t.Input), Plain("%d", t.Output), Plain("%d", t.CacheRead), Plain("%d", t.CacheWrite)}
}

func price(usd *float64, lowerBound bool) gate.Text {
	switch {
	case usd == nil:
		return figure(None)
	case lowerBound:
		return Plain("≥ %s", plain.Dollars(*usd, costPlaces))
	}
	return Plain("%s", plain.Dollars(*usd, costPlaces))
}

// costPlaces is four, because a cheap model's whole run can cost less than a cent.
const costPlaces = 4
