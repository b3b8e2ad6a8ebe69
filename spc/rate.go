package spc

import (
	"fmt"
	"math"
)

const (
	z95    = 1.959963984540054 // the normal distribution's 97.5th percentile
	noData = "–"
)

// A Rate is a proportion with its counts and its 95% Wilson score interval.
// Rate, Low and High run from 0 to 1, and are nil when Of is 0.
type Rate struct {
	Count int      `json:"count"`
	Of    int      `json:"of"`
	Rate  *float64 `json:"rate"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`

	units split
}

// NewRate is the rate of count in of, where 0 <= count <= of.
func NewRate(count, of int) Rate {
	r := Rate{Count: count, Of: of}
	if of <= 0 {
		return r
	}
	n, p := float64(of), float64(count)/float64(of)
	middle := p + z95*z95/(2*n)
	half := z95 * math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
	low, high := (middle-half)/(1+z95*z95/n), (middle+half)/(1+z95*z95/n)
	// Rounding must not move these ends, or no failure at all could miss a target of 0.
	if count == 0 {
		low = 0
	}
	if count == of {
		high = 1
	}
	r.Rate, r.Low, r.High = &p, &low, &high
	return r
}

// Units lists the units behind a rate on a [Board]: those in Count, and the rest of those in Of, oldest first.
func (r Rate) Units() (counted, rest []Unit) {
	return oldestFirst(r.units.counted), oldestFirst(r.units.rest)
}

// Percent is "11%", or "–" with no data. It is "0%" or "100%" only when that is exact: see [Percent].
func (r Rate) Percent() string {
	if r.Rate == nil {
		return noData
	}
	return Percent(*r.Rate)
}

// Counts is "6/54", or "–" with no data.
func (r Rate) Counts() string {
	if r.Rate == nil {
		return noData
	}
	return fmt.Sprintf("%d/%d", r.Count, r.Of)
}

// Interval is "5–22%", or "–" with no data.
func (r Rate) Interval() string {
	if r.Low == nil || r.High == nil {
		return noData
	}
	return hundredths(*r.Low) + "–" + Percent(*r.High)
}

// String is "11% (6/54, 5–22%)", or "–" with no data.
func (r Rate) String() string {
	if r.Rate == nil {
		return noData
	}
	return fmt.Sprintf("%s (%s, %s)", r.Percent(), r.Counts(), r.Interval())
}

// Percent writes a proportion in whole percent. What would round to none or all without being so
// reads "<1%" or ">99%".
func Percent(p float64) string { return hundredths(p) + "%" }

func hundredths(p float64) string {
	switch whole := math.Round(100 * p); {
	case whole == 0 && p > 0:
		return "<1"
	case whole == 100 && p < 1:
		return ">99"
	default:
		return fmt.Sprintf("%.0f", whole)
	}
}

// A split gathers the units of a rate, so that a figure and the list behind it cannot disagree.
type split struct{ counted, rest []*Unit }

func (s *split) add(u *Unit, counts bool) {
	if counts {
		s.counted = append(s.counted, u)
	} else {
		s.rest = append(s.rest, u)
	}
}

func (s *split) plus(more split) split {
	return split{joined(s.counted, more.counted), joined(s.rest, more.rest)}
}

func (s *split) rate() Rate {
	r := NewRate(len(s.counted), len(s.counted)+len(s.rest))
	r.units = *s
	return r
}
