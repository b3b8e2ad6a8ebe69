package spc

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Run is the work of one agent on one item.
type Run struct {
	ID     string    `json:"id"`   // the item's
	Role   string    `json:"role"` // "executor", or a role that checks: "reviewer", "verifier"
	Model  string    `json:"model"`
	Routed string    `json:"routed"`           // the model that gd asked for, usually as an alias
	Author string    `json:"author,omitempty"` // the model that wrote the plan, if known
	Tier   string    `json:"tier,omitempty"`
	At     time.Time `json:"at,omitzero"`
	Tokens
	Long       Tokens `json:"long,omitzero"`         // the part of Tokens from requests with a prompt over 100K
	LowerBound bool   `json:"lower_bound,omitempty"` // some of its tokens could not be read
}

func (r *Run) executes() bool { return strings.HasPrefix(r.Role, "executor") }

// A PricedRun is a run with what it cost.
type PricedRun struct {
	Run
	USD  *float64 `json:"usd"`  // nil if its model has no price
	Held *bool    `json:"held"` // whether the routed model is the one that ran; nil if either is unknown
}

// A Total adds up runs.
type Total struct {
	Name string `json:"name,omitempty"` // the role, model or item
	Runs int    `json:"runs"`
	Tokens
	USD        *float64 `json:"usd"` // of the priced runs; nil if there are none
	Unpriced   int      `json:"unpriced"`
	NotHeld    int      `json:"not_held"`    // runs on another model than the routed one
	LowerBound bool     `json:"lower_bound"` // some runs are unpriced, or lower bounds themselves
}

func (t *Total) add(r *PricedRun) {
	t.Runs++
	t.Tokens.add(r.Tokens)
	t.LowerBound = t.LowerBound || r.LowerBound || r.USD == nil
	if r.Held != nil && !*r.Held {
		t.NotHeld++
	}
	if r.USD == nil {
		t.Unpriced++
	} else {
		t.USD = new(orZero(t.USD) + *r.USD)
	}
}

// Costs is what a line's agents cost. Its JSON form is `gd cost --json`.
type Costs struct {
	AsOf    string      `json:"prices_as_of"`
	Runs    []PricedRun `json:"runs"` // in the order given
	Total   Total       `json:"total"`
	ByRole  []Total     `json:"by_role"` // dearest first, as are the next two
	ByModel []Total     `json:"by_model"`
	ByItem  []Total     `json:"by_item"`
	Savings Savings     `json:"savings_estimate"`
}

// Cost prices each run by the model that ran it, and adds them up.
func Cost(runs []Run, prices Prices) Costs {
	c := Costs{AsOf: prices.AsOf, Runs: make([]PricedRun, len(runs))}
	for i, r := range runs {
		p := &c.Runs[i]
		p.Run, p.USD = r, prices.usd(&r, r.Model)
		if r.Model != "" && r.Routed != "" {
			p.Held = new(prices.is(r.Model, r.Routed))
		}
		c.Total.add(p)
	}
	c.ByRole = totals(c.Runs, func(r *PricedRun) string { return r.Role })
	c.ByModel = totals(c.Runs, func(r *PricedRun) string { return bareModel(r.Model) })
	c.ByItem = totals(c.Runs, func(r *PricedRun) string { return r.ID })
	c.Savings = estimateSavings(c.Runs, prices)
	return c
}

func totals(runs []PricedRun, nameOf func(*PricedRun) string) []Total {
	out, place := []Total{}, map[string]int{}
	for i := range runs {
		name := nameOf(&runs[i])
		if _, ok := place[name]; !ok {
			place[name] = len(out)
			out = append(out, Total{Name: name})
		}
		out[place[name]].add(&runs[i])
	}
	slices.SortFunc(out, func(a, b Total) int {
		return cmp.Or(cmp.Compare(orZero(b.USD), orZero(a.USD)), strings.Compare(a.Name, b.Name))
	})
	return out
}

func orZero(usd *float64) float64 {
	if usd == nil {
		return 0
	}
	return *usd
}
