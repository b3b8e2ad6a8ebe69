package spc

import (
	"maps"
	"slices"
	"time"
)

// A Tally holds the counts from which a board is made. It is immutable, so a caller can keep a tally of the finished
// plans, and add only the open ones for each new board.
type Tally struct {
	options Options

	settled, pending, abandoned, prototypes int

	stations [len(line)]stationTally
	yield    split
	rows     rows
	doubts   doubtTally
	periods  map[time.Time]rows
	verified []verification // in order
}

// NewTally returns an empty tally. Of the options' Now it uses only the zone, and it does not use their Targets.
func NewTally(o Options) Tally {
	if o.Period != Day && o.Period != Month {
		o.Period = Week
	}
	return Tally{options: o, periods: map[time.Time]rows{}}
}

// With returns a tally that also counts units, whose plans must all be new to it. It refers to them: do not change
// them.
func (t Tally) With(units []Unit) Tally {
	more, isFirst := NewTally(t.options), firstUnits(units)
	for i := range units {
		if u := &units[i]; t.options.keeps(u) {
			more.add(u, isFirst(u))
		}
	}
	t.settled += more.settled
	t.pending += more.pending
	t.abandoned += more.abandoned
	t.prototypes += more.prototypes
	for i := range t.stations {
		t.stations[i] = t.stations[i].plus(more.stations[i])
	}
	t.yield, t.rows = t.yield.plus(more.yield), t.rows.plus(more.rows)
	t.doubts = t.doubts.plus(more.doubts.list()...)
	t.periods = maps.Clone(t.periods)
	for day, r := range more.periods {
		t.periods[day] = t.periods[day].plus(r)
	}
	t.verified = merged(t.verified, more.verified, byVerification)
	return t
}

func (t *Tally) add(u *Unit, first bool) {
	if u.Prototype {
		t.prototypes++
		return
	}
	if at := u.blockedAt(); at >= 0 {
		t.stations[at].disputed.add(u, u.Disputed)
	}
	if u.Feature {
		return
	}
	t.doubts = t.doubts.plus(u.Doubts...)
	lastFailure := u.lastFailure()
	settled := lastFailure >= 0 || u.landed()
	switch {
	case settled:
		t.settled++
		if first {
			t.yield.add(u, lastFailure < 0)
		}
	case u.Abandoned:
		t.abandoned++
	default:
		t.pending++
	}
	for i, name := range line {
		t.stations[i].add(u, name, settled, lastFailure > i)
	}
	if u.verified() {
		t.verified = append(t.verified, verification{u, u.Stations[verify] == Fail})
	}
	if u.blocked() || u.verified() {
		day := t.options.Period.firstDay(u.At.In(t.options.Now.Location()))
		t.rows, t.periods[day] = t.rows.add(u), t.periods[day].add(u)
	}
}

// Board gives the figures, with the open work as it stands now.
func (t Tally) Board(work []Work, now time.Time, targets Targets) Board {
	return Board{
		Stations: newStations(&t.stations, work, now), Matrix: t.rows.matrix(targets),
		Period: t.options.Period, Trend: newTrend(t.periods, targets),
		Chart: newChart(t.verified, t.options.Subgroup), Yield: t.yield.rate(), Doubts: t.doubts.list(),
		Units:   t.settled + t.pending + t.abandoned,
		Settled: t.settled, Pending: t.pending, Abandoned: t.abandoned, Prototypes: t.prototypes,
	}
}

// firstUnits tells a plan's first unit by its Version, or else by its time. It sees the units before they are filtered,
// so that a filter cannot make a second try look like a first.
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

// joined is a followed by b. It may share memory with either, and writes to neither.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}

// merged sorts more, and puts it among sorted, to which it does not write.
func merged[T any](sorted, more []T, compare func(a, b T) int) []T {
	slices.SortFunc(more, compare)
	return interleaved(sorted, more, compare)
}

// interleaved joins two sorted lists. It is quickest when b is the shorter, and writes to neither.
func interleaved[T any](a, b []T, compare func(a, b T) int) []T {
	if len(a) == 0 || len(b) == 0 {
		return joined(a, b)
	}
	all := make([]T, 0, len(a)+len(b))
	for _, x := range b {
		i, _ := slices.BinarySearchFunc(a, x, compare)
		all, a = append(append(all, a[:i]...), x), a[i:]
	}
	return append(all, a...)
}
