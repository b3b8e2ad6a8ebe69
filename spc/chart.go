package spc

import (
	"math"
	"time"
)

const (
	defaultSubgroup = 20
	tailChance      = 0.00135 // what lies past three sigma of a normal distribution
	shortestRun     = 8
	runChance       = 1.0 / 256 // eight tosses of a fair coin
)

// A Signal is evidence that the false-positive rate has changed.
type Signal string

// The signals.
const (
	// SignalBeyond marks a point strictly outside its limits.
	SignalBeyond Signal = "beyond"
	// SignalRun marks a point that ends eight or more on one side of the center, when so long a run on
	// that side has a chance of 1/256 or less.
	SignalRun Signal = "run"
)

// A Chart is a p-chart of the false-positive rate, over full subgroups in order of verification.
type Chart struct {
	Center   *float64 `json:"center"` // the rate over all points; nil with none
	Subgroup int      `json:"subgroup"`
	Points   []Point  `json:"points"`
	Partial  int      `json:"partial"` // verified units that do not fill the next subgroup yet
}

// A Point is one subgroup. Its limits are exact binomial ones and, like Rate, run from 0 to 1.
type Point struct {
	Count   int       `json:"count"`
	Of      int       `json:"of"`
	Rate    float64   `json:"rate"`
	LCL     float64   `json:"lcl"`
	UCL     float64   `json:"ucl"`
	Signals []Signal  `json:"signals"`
	At      time.Time `json:"at"` // when its last unit was verified

	group []verification
}

// Units lists the subgroup: the units that failed verification, and the rest.
func (p Point) Units() (counted, rest []Unit) {
	var s split
	for _, v := range p.group {
		s.add(v.Unit, v.failed)
	}
	return values(s.counted), values(s.rest)
}

// A verification is a unit's first outcome at "verify".
type verification struct {
	*Unit
	failed bool
}

func byVerification(a, b verification) int {
	if c := a.verifiedAt().Compare(b.verifiedAt()); c != 0 {
		return c
	}
	return byTime(a.Unit, b.Unit)
}

func newChart(verified []verification, size int) Chart {
	if size <= 0 {
		size = defaultSubgroup
	}
	c := Chart{Subgroup: size, Points: make([]Point, len(verified)/size), Partial: len(verified) % size}
	failed := 0
	for i := range c.Points {
		p, group := &c.Points[i], verified[i*size:(i+1)*size]
		for _, v := range group {
			if v.failed {
				p.Count++
			}
		}
		p.group, p.Of, p.At = group, size, group[size-1].verifiedAt()
		p.Rate = float64(p.Count) / float64(size)
		failed += p.Count
	}
	if len(c.Points) > 0 {
		c.setLimits(failed)
	}
	return c
}

// setLimits sets the center, the limits and the signals, given the failures over all points.
func (c *Chart) setLimits(failed int) {
	n := float64(c.Subgroup)
	c.Center = new(float64(failed) / (n * float64(len(c.Points))))
	chances := binomial(c.Subgroup, *c.Center)
	low, high := limits(chances)

	// side is 0 below the center, 1 on it and 2 above. It compares whole numbers, so "on it" is exact.
	side := func(count int) int { return 1 + max(-1, min(1, count*len(c.Points)-failed)) }
	var sideChance [3]float64
	for count, chance := range chances {
		sideChance[side(count)] += chance
	}

	run, last := 0, 1
	for i := range c.Points {
		p := &c.Points[i]
		p.LCL, p.UCL, p.Signals = float64(low)/n, float64(high)/n, []Signal{}
		if p.Count < low || p.Count > high {
			p.Signals = append(p.Signals, SignalBeyond)
		}
		if s := side(p.Count); s != last {
			run, last = 0, s
		}
		run++
		// The margin keeps a side whose chance is exactly a half from missing 1/256 by a rounding error.
		if last != 1 && run >= shortestRun && math.Pow(sideChance[last], float64(run)) <= runChance*(1+1e-9) {
			p.Signals = append(p.Signals, SignalRun)
		}
	}
}

// binomial gives the chance of each count from 0 to n. It works in logarithms, so a large n cannot overflow.
func binomial(n int, p float64) []float64 {
	chances := make([]float64, n+1)
	if p == 0 || p == 1 {
		chances[n*int(p)] = 1
		return chances
	}
	logFactorial := func(k int) float64 {
		v, _ := math.Lgamma(float64(k + 1))
		return v
	}
	for k := range chances {
		ways := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
		chances[k] = math.Exp(ways + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	}
	return chances
}

// limits are the tightest counts that leave no more than tailChance strictly outside, on each side.
func limits(chances []float64) (low, high int) {
	for tail := chances[0]; tail <= tailChance; tail += chances[low] {
		low++
	}
	high = len(chances) - 1
	for tail := chances[high]; tail <= tailChance; tail += chances[high] {
		high--
	}
	return low, high
}
