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
	Role   string    `json:"role"` // "author", "planner", "reviewer", "executor" or "verifier"
	Model  string    `json:"model"`
	Routed string    `json:"routed"`           // the model that gd asked for, usually as an alias
	Author string    `json:"author,omitempty"` // the model that wrote the plan, if known
	Tier   string    `json:"tier,omitempty"`
	At     time.Time `json:"at,omitzero"`
	Tokens
	Long       Tokens `json:"long,omitzero"`         // the part of Tokens from requests with a prompt over 100K
	LowerBound bool   `json:"lower_bound,omitempty"` // some of its tokens could not be read
	// Requests counts its calls of the model, if that is known. First is the part of Tokens from the first call.
	Requests int    `json:"requests,omitempty"`
	First    Tokens `json:"first,omitzero"`
}

// RoleAuthor is the role of whoever writes an item's documents and conducts it: a session, or a headless author.
const RoleAuthor = "author"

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

func (r *PricedRun) total() Total {
	t := Total{Runs: 1, Tokens: r.Tokens, USD: r.USD, LowerBound: r.LowerBound || r.USD == nil}
	if r.Held != nil && !*r.Held {
		t.NotHeld = 1
	}
	if r.USD == nil {
		t.Unpriced = 1
	}
	return t
}

func (t Total) plus(more Total) Total {
	t.Runs += more.Runs
	t.Tokens = t.Plus(more.Tokens)
	t.Unpriced += more.Unpriced
	t.NotHeld += more.NotHeld
	t.LowerBound = t.LowerBound || more.LowerBound
	if more.USD != nil {
		t.USD = new(orZero(t.USD) + *more.USD)
	}
	return t
}

// Costs is what a line's agents cost. Its JSON form is `gd cost --json`.
type Costs struct {
	AsOf    string      `json:"prices_as_of"`
	Runs    []PricedRun `json:"runs"` // in the order given
	Total   Total       `json:"total"`
	ByRole  []Total     `json:"by_role"` // most expensive first, as are the next two
	ByModel []Total     `json:"by_model"`
	ByItem  []Total     `json:"by_item"`
	Savings Savings     `json:"savings_estimate"`
	// Apart is what sessions used for no item. It is in no other figure.
	Apart Total `json:"apart"`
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
		c.Total = c.Total.plus(p.total())
	}
	c.ByRole = totals(c.Runs, func(r *PricedRun) string { return r.Role })
	c.ByModel = totals(c.Runs, func(r *PricedRun) string { return bareModel(r.Model) })
	c.ByItem = totals(c.Runs, func(r *PricedRun) string { return r.ID })
	c.Savings = estimateSavings(c.Runs, prices)
	return c
}

// Plus adds the costs of other items, at the same prices. If the runs of both are in order of time, so are the sum's.
func (c Costs) Plus(more Costs) Costs {
	if len(more.Runs) == 0 {
		return c
	}
	return Costs{
		AsOf: c.AsOf, Total: c.Total.plus(more.Total), Savings: c.Savings.plus(more.Savings),
		Runs:   interleaved(c.Runs, more.Runs, func(a, b PricedRun) int { return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID)) }),
		ByRole: byName(c.ByRole, more.ByRole), ByModel: byName(c.ByModel, more.ByModel),
		ByItem: interleaved(c.ByItem, more.ByItem, costliestFirst),
	}
}

// byName adds up two short lists of totals.
func byName(a, b []Total) []Total {
	sum := slices.Clone(a)
	for _, more := range b {
		if i := slices.IndexFunc(sum, func(t Total) bool { return t.Name == more.Name }); i >= 0 {
			sum[i] = sum[i].plus(more)
		} else {
			sum = append(sum, more)
		}
	}
	slices.SortFunc(sum, costliestFirst)
	return sum
}

func costliestFirst(a, b Total) int {
	return cmp.Or(cmp.Compare(orZero(b.USD), orZero(a.USD)), strings.Compare(a.Name, b.Name))
}

func totals(runs []PricedRun, nameOf func(*PricedRun) string) []Total {
	out, place := []Total{}, map[string]int{}
	for i := range runs {
		name := nameOf(&runs[i])
		if _, ok := place[name]; !ok {
			place[name] = len(out)
			out = append(out, Total{Name: name})
		}
		out[place[name]] = out[place[name]].plus(runs[i].total())
	}
	slices.SortFunc(out, costliestFirst)
	return out
}

func orZero(usd *float64) float64 {
	if usd == nil {
		return 0
	}
	return *usd
}
