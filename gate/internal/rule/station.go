package rule

import "slices"

// A Station is one of the ten stops on the line.
type Station string

// The stations, in the order in which work meets them.
const (
	Spec      Station = "spec"
	Decompose Station = "decompose"
	Design    Station = "design"
	Plan      Station = "plan"
	Review    Station = "review"
	Execute   Station = "execute"
	Verify    Station = "verify"
	CI        Station = "ci"
	Merge     Station = "merge"
	OnCall    Station = "oncall"
)

var stations = []Station{Spec, Decompose, Design, Plan, Review, Execute, Verify, CI, Merge, OnCall}

// Stations lists the ten stations in order.
func Stations() []Station { return slices.Clone(stations) }

// Number is the station's place on the line, from 0 to 9, or -1 if it is no station.
func (s Station) Number() int { return slices.Index(stations, s) }
