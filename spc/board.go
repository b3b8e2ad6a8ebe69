package spc

import "time"

// Options choose the units that a board covers, and how it groups them. The zero value covers all of them.
type Options struct {
	Now      time.Time // ages are measured to it, and periods begin at midnight in its zone
	Since    time.Time // keeps units whose At is no earlier
	Until    time.Time // keeps units whose At is earlier
	Tier     string
	Model    string // the executor that ran: an id, or a family such as "haiku"
	Subgroup int    // units to a point of the chart; 20 if not positive
	Period   Period // of the trend; Week if empty
	Targets  Targets
}

func (o *Options) keeps(u *Unit) bool {
	return (o.Since.IsZero() || !u.At.Before(o.Since)) &&
		(o.Until.IsZero() || u.At.Before(o.Until)) &&
		(o.Tier == "" || u.Tier == o.Tier) &&
		(o.Model == "" || isModel(u.Model, o.Model))
}

// A Board is the state of the line in figures. Its JSON form is `gd board --json`.
// The Units methods of its parts list the units behind each figure.
type Board struct {
	Stations []Station `json:"stations"` // all ten, in order
	Matrix   Matrix    `json:"matrix"`
	Period   Period    `json:"period"`
	Trend    []Trend   `json:"trend"` // oldest first, without the periods that have no data
	Chart    Chart     `json:"chart"`
	// Yield is first-pass yield: of the plans whose first unit is settled, those where it landed and
	// failed nowhere.
	Yield Rate `json:"first_pass_yield"`

	// Units is Settled + Pending + Abandoned. Prototypes are in no other figure.
	Units      int `json:"units"`
	Settled    int `json:"settled"`
	Pending    int `json:"pending"`
	Abandoned  int `json:"abandoned"`
	Prototypes int `json:"prototypes"`
}

// Missed reports whether either of the plan gate's error rates is shown to be over its target.
func (b Board) Missed() bool {
	return b.Matrix.FalsePositiveVerdict == Misses || b.Matrix.FalseNegativeVerdict == Misses
}

// Compute makes the board of units and of the open work, which the options do not filter.
// It counts every unit given, so [Pool] lists that may overlap. The board refers to units: do not change them.
func Compute(units []Unit, work []Work, o Options) Board {
	b := Board{Period: o.Period}
	if b.Period != Day && b.Period != Month {
		b.Period = Week
	}
	var (
		kept    = make([]*Unit, 0, len(units))
		tallies stationTallies
		yield   split
		isFirst = firstUnits(units)
	)
	for i := range units {
		u := &units[i]
		if !o.keeps(u) {
			continue
		}
		if u.Prototype {
			b.Prototypes++
			continue
		}
		kept = append(kept, u)
		lastFailure := u.lastFailure()
		settled := lastFailure >= 0 || u.landed()
		tallies.add(u, settled, lastFailure)
		switch {
		case settled:
			b.Settled++
			if isFirst(u) {
				yield.add(u, lastFailure < 0)
			}
		case u.Abandoned:
			b.Abandoned++
		default:
			b.Pending++
		}
	}
	b.Units = len(kept)
	b.Stations = tallies.stations(work, o.Now)
	b.Matrix = newMatrix(kept, o.Targets)
	b.Trend = newTrend(kept, b.Period, o.Now.Location(), o.Targets)
	b.Chart = newChart(kept, o.Subgroup)
	b.Yield = yield.rate()
	return b
}

// firstUnits tells a plan's first unit by its Version, or else by its time. It sees the units before they
// are filtered, so that a filter cannot pass off a second try as a first.
func firstUnits(units []Unit) func(*Unit) bool {
	earliest := make(map[string]*Unit, len(units))
	for i := range units {
		u := &units[i]
		if e := earliest[u.ID]; e == nil || byTime(u, e) < 0 {
			earliest[u.ID] = u
		}
	}
	return func(u *Unit) bool { return u.Version == 1 || u.Version == 0 && earliest[u.ID] == u }
}
