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
	// Doubts counts what verification found suspicious, with the most common kind first.
	Doubts []DoubtCount `json:"doubts,omitempty"`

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
	return NewTally(o).With(units).Board(work, o.Now, o.Targets)
}
