package spc

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// everything is a board's figures, and the units behind them.
func everything(t *testing.T, b Board) string {
	lines := []string{marshal(t, b), ids(b.Yield.Units()), ids(b.Matrix.FalsePositiveRate.Units())}
	for _, s := range b.Stations {
		lines = append(lines, ids(s.Leak.Units()), ids(s.Units()))
	}
	for _, p := range b.Chart.Points {
		lines = append(lines, ids(p.Units()))
	}
	return strings.Join(lines, "\n")
}

func TestATallyInPartsGivesTheSameBoard(t *testing.T) {
	units, o := history(), Options{Now: monday, Subgroup: 2}
	for i := range units {
		units[i].Times = map[string]Span{planGate: {Seconds: float64(20 + i*i*7%31), Waiting: float64(i * 5 % 11)}}
	}
	want := everything(t, Compute(units, nil, o))
	for _, apart := range units {
		isApart := func(u Unit) bool { return u.ID == apart.ID }
		most := NewTally(o).With(slices.DeleteFunc(slices.Clone(units), isApart))
		before := everything(t, most.Board(nil, monday, Targets{}))
		whole := most.With(slices.DeleteFunc(slices.Clone(units), func(u Unit) bool { return !isApart(u) }))
		most.With([]Unit{unit("stranger", 1, "...++++.+"), unit("other", 1, "...+++-")})
		if got := everything(t, whole.Board(nil, monday, Targets{})); got != want {
			t.Errorf("with %s counted last:\n got %s\nwant %s", apart.ID, got, want)
		}
		if everything(t, most.Board(nil, monday, Targets{})) != before {
			t.Errorf("counting %s changed the tally under it", apart.ID)
		}
	}
}

func TestCostsInPartsAreTheSame(t *testing.T) {
	runs := []Run{
		run("a", "reviewer", "sonnet", sonnet), run("b", "executor", "haiku", opus), run("a", "executor", "haiku", haiku),
		run("c", "verifier", "opus", "unpriced"), run("d", "executor", "haiku", haiku), run("b", "reviewer", "opus", opus),
	}
	for i := range runs {
		runs[i].At = monday.Add(time.Duration(i) * time.Hour)
	}
	want := marshal(t, Cost(runs, prices))
	for _, id := range []string{"a", "b", "c", "d", "none"} {
		most := Cost(slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.ID == id }), prices)
		rest := Cost(slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.ID != id }), prices)
		for _, sum := range []Costs{most.Plus(rest), rest.Plus(most)} {
			if got := marshal(t, sum); got != want {
				t.Errorf("with %s apart:\n got %s\nwant %s", id, got, want)
			}
		}
	}
}
