package spc

import (
	"fmt"
	"strings"
	"testing"
)

const (
	haiku  = "claude-haiku-5-5"
	sonnet = "claude-sonnet-5-5"
	opus   = "claude-opus-5-5"
)

// Round figures, so that each expected cost can be worked out at sight.
var prices = Prices{
	AsOf: "2026-11",
	Models: map[string]Price{
		haiku:              {Input: 1, Output: 10, CacheRead: 100, CacheWrite: 1000, CacheWriteHour: 10000, LongFactor: 5},
		sonnet:             {Input: 2},
		opus:               {Input: 10},
		opus + "-20260101": {Input: 11},
		"own-model":        {},
	},
	Aliases: map[string]string{"haiku": haiku, "opus": opus, "cheap": haiku},
}

// run reads a million tokens for a plan that opus wrote.
func run(id, role, routed, model string, edits ...func(*Run)) Run {
	r := Run{ID: id, Role: role, Routed: routed, Model: model, Author: opus, Tier: "medium", Tokens: Tokens{Input: 1e6}}
	for _, edit := range edits {
		edit(&r)
	}
	return r
}

func TestPriceOfARun(t *testing.T) {
	million := Tokens{Input: 1e6}
	for name, c := range map[string]struct {
		model        string
		tokens, long Tokens
		want         string
	}{
		"every kind":         {haiku, Tokens{1e6, 2e6, 3e6, 9e6, 5e6}, Tokens{}, "54321"},
		"long prompts":       {haiku, Tokens{Input: 3e6}, million, "7"},
		"no long factor":     {sonnet, million, million, "2"},
		"date":               {sonnet + "-20260315", million, Tokens{}, "2"},
		"date after @":       {sonnet + "@20260315", million, Tokens{}, "2"},
		"date and [1m]":      {sonnet + "-20260315[1m]", million, Tokens{}, "2"},
		"a date's own price": {opus + "-20260101", million, Tokens{}, "11"},
		"the same with [1m]": {opus + "-20260101[1m]", million, Tokens{}, "11"},
		"alias":              {"opus[1m]", million, Tokens{}, "10"},
		"free":               {"own-model", million, Tokens{}, "0"},
		"a newer model":      {opus + "-1", million, Tokens{}, "null"},
		"no model":           {"", million, Tokens{}, "null"},
	} {
		if got := marshal(t, Cost([]Run{{Model: c.model, Tokens: c.tokens, Long: c.long}}, prices).Runs[0].USD); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestHeld(t *testing.T) {
	for _, c := range [][3]string{
		{"haiku", haiku, "true"},
		{"haiku", "claude-haiku-4-5-20251001", "true"},
		{"haiku", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "true"},
		{"cheap", haiku + "[1m]", "true"},
		{haiku, haiku + "-20260315", "true"},
		{"haiku", opus, "false"},
		{"claude-sonnet-5", sonnet, "false"},
		{"", haiku, "null"},
		{"haiku", "", "null"},
	} {
		if got := marshal(t, Cost([]Run{run("a", "executor", c[0], c[1])}, prices).Runs[0].Held); got != c[2] {
			t.Errorf("routed %q, ran %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestTotals(t *testing.T) {
	c := Cost([]Run{
		run("a", "executor", "haiku", haiku),
		run("a", "reviewer", "sonnet", sonnet, func(r *Run) { r.LowerBound = true }),
		run("b", "executor", "haiku", haiku+"-20260315"),
		run("b", "executor", "haiku", opus),
		run("c", "verifier", "", "unheard-of"),
	}, prices)
	for want, totals := range map[string][]Total{
		" 5 5M $14 1 1 true": {c.Total},
		"executor 3 3M $12 0 1 false, reviewer 1 1M $2 0 0 true, verifier 1 1M $null 1 0 true": c.ByRole,
		"b 2 2M $11 0 1 false, a 2 2M $3 0 0 true, c 1 1M $null 1 0 true":                      c.ByItem,
		opus + " 1 1M $10 0 1 false, " + haiku + " 2 2M $2 0 0 false, " +
			sonnet + " 1 1M $2 0 0 true, unheard-of 1 1M $null 1 0 true": c.ByModel,
	} {
		var rows []string
		for _, s := range totals {
			rows = append(rows, fmt.Sprintf("%s %d %dM $%s %d %d %t",
				s.Name, s.Runs, s.Input/1e6, marshal(t, s.USD), s.Unpriced, s.NotHeld, s.LowerBound))
		}
		if got := strings.Join(rows, ", "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	want := `"runs":[{"id":"a","role":"executor","model":"claude-haiku-5-5","routed":"haiku","author":"claude-opus-5-5",` +
		`"tier":"medium","input":1000000,"output":0,"cache_read":0,"cache_write":0,"usd":1,"held":true}`
	if got := marshal(t, c); !strings.Contains(got, want) {
		t.Errorf("no %s in %s", want, got)
	}
}

func TestSavings(t *testing.T) {
	by := func(author string) func(*Run) { return func(r *Run) { r.Author = author } }
	wrote := func(id string) Run { return run(id, RoleAuthor, "", opus, func(r *Run) { r.Input = 1e5 }) }
	a, b := wrote("a"), wrote("b")
	held, review := run("a", "executor", "haiku", haiku), run("a", "reviewer", "sonnet", sonnet)
	otherReview := run("b", "reviewer", "sonnet", sonnet)
	for name, c := range map[string]struct {
		runs []Run
		want string // usd, gross, overhead, compared, left out, with no author
	}{
		"nothing":                      {nil, "[null,0,0,0,0,0]"},
		"net of the author and review": {[]Run{a, held, review}, "[6,9,3,1,0,0]"},
		"negative":                     {[]Run{a, held, review, run("a", "verifier", "opus", opus)}, "[-4,9,13,1,0,0]"},
		"a second attempt":             {[]Run{a, held, held}, "[7,8,1,1,0,0]"},
		"a plan that never ran":        {[]Run{a, held, b, otherReview}, "[5,9,4,1,0,0]"},
		"did not hold":                 {[]Run{a, run("a", "executor", "haiku", sonnet), review}, "[null,0,3,0,0,0]"},
		"ran on a dearer model":        {[]Run{a, held, b, run("b", "executor", "haiku", opus, by(sonnet))}, "[-1,1,2,1,0,0]"},
		"unknown author":               {[]Run{a, held, b, run("b", "executor", "haiku", haiku, by("")), otherReview}, "[8,9,1,1,1,0]"},
		"author not counted":           {[]Run{held, review}, "[null,0,0,0,1,1]"},
		"unpriced review":              {[]Run{a, held, run("a", "reviewer", "", "unheard-of")}, "[null,0,0,0,1,0]"},
	} {
		s := Cost(c.runs, prices).Savings
		if got := marshal(t, []any{s.USD, s.Gross, s.Overhead, s.Compared, s.LeftOut, s.NoAuthor}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// The executor's three requests start from a brief of 7,000 tokens, and add 1,000 and then 500.
func TestWorkAloneStartsFromASessionsPrompt(t *testing.T) {
	executor := Run{Requests: 3, First: Tokens{CacheRead: 4000, CacheWrite: 3000}, Tokens: Tokens{Output: 200, CacheRead: 19000, CacheWrite: 4500}}
	for name, c := range map[string]struct {
		author Run
		want   Tokens
	}{
		"headless, cold":     {Run{Routed: "opus", First: Tokens{CacheWrite: 3000}}, Tokens{Output: 200, CacheRead: 26000, CacheWrite: 14000}},
		"headless, warm":     {Run{Routed: "opus", First: Tokens{CacheRead: 1000}}, Tokens{Output: 200, CacheRead: 35700, CacheWrite: 4300}},
		"a new session":      {Run{First: Tokens{CacheWrite: 20700}}, Tokens{Output: 200, CacheRead: 41000, CacheWrite: 21500}},
		"a later turn":       {Run{First: Tokens{CacheRead: 50000, CacheWrite: 30}}, Tokens{Output: 200, CacheRead: 151000, CacheWrite: 1500}},
		"cached for an hour": {Run{First: Tokens{CacheWrite: 20700, CacheWriteHour: 20700}}, Tokens{Output: 200, CacheRead: 41000, CacheWrite: 21500, CacheWriteHour: 20000}},
	} {
		if got := alone(executor, c.author).Tokens; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestSimilar(t *testing.T) {
	runs := []Run{
		run("reviewed", "reviewer", "haiku", haiku),
		run("big", "executor", "haiku", haiku, func(r *Run) { r.Tier = "complex" }),
		run("strayed", "executor", "haiku", opus),
		run("unpriced", "executor", "haiku", "claude-haiku-9"),
		run("cut", "executor", "haiku", haiku),
		run("cut", "executor", "haiku", haiku, func(r *Run) { r.LowerBound = true }),
	}
	want := map[int]Range{1: {1, 1, 1}, 9: {1, 9, 9}, 10: {2, 9, 10}}
	if got, ok := Similar(runs, prices, "medium", "haiku"); ok {
		t.Errorf("with no similar plan: %+v", got)
	}
	for n := 1; n <= 10; n++ { // plan n takes n attempts at $1
		for range n {
			runs = append(runs, run(fmt.Sprint("p", n), "executor", "haiku", haiku))
		}
		if got, ok := Similar(runs, prices, "medium", "haiku"); !ok || want[n].Plans > 0 && got != want[n] {
			t.Errorf("of %d plans: got %+v, want %+v", n, got, want[n])
		}
	}
}

func TestAnEstimateWithinItsErrorClaimsNoSign(t *testing.T) {
	for usd, want := range map[float64]string{-0.2: "cost more by 0.2", -0.09: "roughly broke even", 0.09: "roughly broke even", 0.2: "saved 0.2"} {
		if got := (Savings{USD: &usd, Overhead: 1}).Words(func(f float64) string { return fmt.Sprint(f) }); got != want {
			t.Errorf("%v: got %q", usd, got)
		}
	}
}
