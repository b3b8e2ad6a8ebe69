package spc

import (
	"encoding/json"
	"math"
	"testing"
)

// The intervals come from Python, without the closed form that NewRate uses: each end is where the score test
// n(p-q)² = z²q(1-q) changes sign, found by 60 bisections in fractions.Fraction, with z from
// statistics.NormalDist().inv_cdf(0.975).
func TestWilsonInterval(t *testing.T) {
	for _, c := range []struct {
		count, of int
		low, high float64
	}{
		{0, 1, 0, 0.793450685623},
		{1, 1, 0.206549314377, 1},
		{0, 11, 0, 0.258832966968},
		{1, 12, 0.014865094405, 0.353879911141},
		{6, 54, 0.051930224970, 0.221947010212},
		{2, 23, 0.024180004484, 0.267959810757},
		{81, 263, 0.255288519878, 0.366209576983},
		{20, 20, 0.838874841947, 1},
		{1, 10000, 0.000017652674, 0.000566268897},
	} {
		if r := NewRate(c.count, c.of); !near(*r.Low, c.low) || !near(*r.High, c.high) {
			t.Errorf("%d/%d: got %v to %v, want %v to %v", c.count, c.of, *r.Low, *r.High, c.low, c.high)
		}
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-11 }

func TestIntervalEndsAreExact(t *testing.T) {
	for n := 1; n <= 500; n++ {
		if low, high := *NewRate(0, n).Low, *NewRate(n, n).High; low != 0 || high != 1 {
			t.Fatalf("of %d: got %v and %v", n, low, high)
		}
	}
}

func TestRateText(t *testing.T) {
	for want, r := range map[string]Rate{
		"–":                        NewRate(0, 0),
		"0% (0/11, 0–26%)":         NewRate(0, 11),
		"11% (6/54, 5–22%)":        NewRate(6, 54),
		"100% (20/20, 84–100%)":    NewRate(20, 20),
		"<1% (1/1000, <1–1%)":      NewRate(1, 1000),
		">99% (999/1000, 99–>99%)": NewRate(999, 1000),
	} {
		if got := r.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if r := NewRate(0, 0); r.Percent()+r.Counts()+r.Interval() != "–––" {
		t.Errorf("no data reads %q, %q and %q", r.Percent(), r.Counts(), r.Interval())
	}
	if got := marshal(t, NewRate(0, 0)); got != `{"count":0,"of":0,"rate":null,"low":null,"high":null}` {
		t.Errorf("no data is %s", got)
	}
}

func marshal(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
