package spc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// The limits come from Python, in whole numbers and fractions.Fraction: the greatest k with P(X<k) <= 135/100000
// and the least k with P(X>k) <= 135/100000, summing math.comb(n, k) * p**k * (1-p)**(n-k).
func TestExactLimits(t *testing.T) {
	for _, c := range []struct {
		n         int
		p         float64
		low, high int
	}{
		{1, 0.5, 0, 1},
		{5, 0.1, 0, 3},
		{20, 0, 0, 0},
		{20, 0.02, 0, 3},
		{20, 0.05, 0, 5},
		{20, 0.1, 0, 7},
		{20, 0.3, 1, 12},
		{20, 0.5, 4, 16},
		{20, 0.95, 15, 20},
		{20, 1, 20, 20},
		{50, 0.2, 3, 19},
		{200, 0.05, 2, 20},
		{2000, 0.5, 933, 1067},
	} {
		if low, high := limits(binomial(c.n, c.p)); low != c.low || high != c.high {
			t.Errorf("n=%d p=%v: got %d to %d, want %d to %d", c.n, c.p, low, high, c.low, c.high)
		}
	}
}

// chartOf charts subgroups of the given size with so many failures each.
func chartOf(size int, counts ...int) Chart {
	c, failed := Chart{Subgroup: size}, 0
	for _, count := range counts {
		c.Points = append(c.Points, Point{Count: count, Of: size})
		failed += count
	}
	c.setLimits(failed)
	return c
}

func signals(c Chart) (got []string) {
	for i, p := range c.Points {
		for _, s := range p.Signals {
			got = append(got, fmt.Sprint(i, " ", s))
		}
	}
	return got
}

func TestSignals(t *testing.T) {
	times := func(n int, counts ...int) []int { return slices.Repeat(counts, n) }
	for name, c := range map[string]struct {
		size   int
		counts []int
		want   []string
	}{
		"no failures":             {20, times(30, 0), nil},
		"only failures":           {20, times(30, 20), nil},
		"on the limits":           {20, []int{4, 16}, nil},
		"past the limits":         {20, []int{3, 17}, []string{"0 beyond", "1 beyond"}},
		"seven a side":            {20, slices.Concat(times(7, 9), times(7, 11)), nil},
		"nine a side":             {20, slices.Concat(times(9, 9), times(9, 11)), []string{"7 run", "8 run", "16 run", "17 run"}},
		"the center breaks a run": {20, slices.Concat(times(4, 9), []int{10}, times(4, 9), times(4, 12)), nil},
		"eight tosses of a coin":  {5, slices.Concat(times(8, 2), times(8, 3)), []string{"7 run", "15 run"}},
		// At 2%, a subgroup of 20 is clean with a chance of 0.668, which falls below 1/256 at the 14th power.
		"clean runs are common": {20, slices.Concat(times(14, 0), times(4, 2), []int{0, 0}), []string{"13 run"}},
	} {
		if got := signals(chartOf(c.size, c.counts...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestChartTakesFullSubgroupsInOrderOfVerification(t *testing.T) {
	var units []Unit
	for i, outcomes := range []string{"...+++-", "...++++", "...+++-", "...+++-", "...++++"} {
		u := unit(fmt.Sprint("p", i), i, outcomes)
		u.VerifiedAt = monday.Add(time.Duration(100-i) * time.Hour)
		units = append(units, u)
	}
	c := Compute(append(units, unit("unverified", 0, "...+++")), nil, Options{Subgroup: 2}).Chart
	if len(c.Points) != 2 || c.Partial != 1 || *c.Center != 0.5 || !c.Points[1].At.Equal(units[1].VerifiedAt) {
		t.Fatalf("got %s", marshal(t, c))
	}
	if got := ids(c.Points[0].Units()) + "; " + ids(c.Points[1].Units()); got != "p3 | p4; p2 | p1" {
		t.Errorf("the subgroups are %s", got)
	}
}

func TestSimulatedCharts(t *testing.T) {
	const charts = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	// signaled is the share of 25-point charts with a signal at the point numbered from, or after it.
	signaled := func(before, after float64, from int) float64 {
		n := 0
		for range charts {
			counts := make([]int, 25)
			for i := range 25 * defaultSubgroup {
				point, p := i/defaultSubgroup, before
				if point >= 15 {
					p = after
				}
				if random.Float64() < p {
					counts[point]++
				}
			}
			points := chartOf(defaultSubgroup, counts...).Points[from:]
			if slices.ContainsFunc(points, func(p Point) bool { return len(p.Signals) > 0 }) {
				n++
			}
		}
		t.Logf("%v then %v, from point %d: %.1f%% signal", before, after, from+1, 100*float64(n)/charts)
		return float64(n) / charts
	}
	for _, p := range []float64{0.02, 0.05, 0.10} {
		if share := signaled(p, p, 0); share >= 0.03 {
			t.Errorf("a process stable at %v signals on %v of charts", p, share)
		}
	}
	if share := signaled(0.05, 0.30, 0); share <= 0.90 {
		t.Errorf("a jump is caught on %v of charts", share)
	}
	if share := signaled(0.05, 0.30, 15); share <= 0.75 {
		t.Errorf("a jump is marked on its own points on %v of charts", share)
	}
}
