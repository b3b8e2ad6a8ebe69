package spc

import (
	"maps"
	"slices"
	"time"
)

// Targets are the highest error rates, from 0 to 1, that the plan gate should have. Nil sets none.
type Targets struct {
	FalsePositiveMax *float64 `json:"false_positive_rate_max"`
	FalseNegativeMax *float64 `json:"false_negative_rate_max"`
}

// A Verdict is how a rate stands against its target.
type Verdict string

// A rate meets or misses its target only when its interval excludes the target.
const (
	Meets    Verdict = "meets"
	Misses   Verdict = "misses"
	TooEarly Verdict = "too early"
	NoTarget Verdict = "no target"
)

func judge(r Rate, target *float64) Verdict {
	switch {
	case target == nil:
		return NoTarget
	case r.Of > 0 && *r.High < *target:
		return Meets
	case r.Of > 0 && *r.Low > *target:
		return Misses
	default:
		return TooEarly
	}
}

// A Matrix is the confusion matrix of the plan gate. Each rate is over its own row, so [Rate.Units]
// lists that row's false cell and its true one.
type Matrix struct {
	TruePositive  int `json:"true_positive"`  // passed the gate, and passed verification
	FalsePositive int `json:"false_positive"` // passed the gate, and failed verification
	TrueNegative  int `json:"true_negative"`  // blocked, and not disputed
	FalseNegative int `json:"false_negative"` // blocked, and disputed

	FalsePositiveRate Rate `json:"false_positive_rate"` // of passed plans that reached verification
	FalseNegativeRate Rate `json:"false_negative_rate"` // of blocked plans

	Targets              Targets `json:"targets"`
	FalsePositiveVerdict Verdict `json:"false_positive_verdict"`
	FalseNegativeVerdict Verdict `json:"false_negative_verdict"`
}

// rows are the units of a matrix.
type rows struct{ passed, blocked split }

// add takes a unit that was blocked or verified.
func (r rows) add(u *Unit) rows {
	if u.blocked() {
		r.blocked.add(u, u.Disputed)
	} else {
		r.passed.add(u, u.Stations[verify] == Fail)
	}
	return r
}

func (r rows) plus(more rows) rows {
	return rows{r.passed.plus(more.passed), r.blocked.plus(more.blocked)}
}

func (r rows) matrix(targets Targets) Matrix {
	fp, fn := r.passed.rate(), r.blocked.rate()
	return Matrix{
		TruePositive: fp.Of - fp.Count, FalsePositive: fp.Count,
		TrueNegative: fn.Of - fn.Count, FalseNegative: fn.Count,
		FalsePositiveRate: fp, FalseNegativeRate: fn,
		Targets:              targets,
		FalsePositiveVerdict: judge(fp, targets.FalsePositiveMax),
		FalseNegativeVerdict: judge(fn, targets.FalseNegativeMax),
	}
}

// A Period is the step of a trend.
type Period string

// The periods. A week begins on Monday.
const (
	Day   Period = "day"
	Week  Period = "week"
	Month Period = "month"
)

// firstDay is the date on which t's period begins. It is in UTC, where every day has a midnight.
func (p Period) firstDay(t time.Time) time.Time {
	year, month, day := t.Date()
	switch p {
	case Week:
		day -= (int(t.Weekday()) + 6) % 7
	case Month:
		day = 1
	case Day:
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// A Trend is the matrix of the units that the plan gate judged in one period.
type Trend struct {
	Start string `json:"start"` // the period's first day, as 2006-01-02
	Matrix
}

func newTrend(periods map[time.Time]rows, targets Targets) []Trend {
	trend := make([]Trend, 0, len(periods))
	for _, day := range slices.SortedFunc(maps.Keys(periods), time.Time.Compare) {
		trend = append(trend, Trend{day.Format(time.DateOnly), periods[day].matrix(targets)})
	}
	return trend
}
