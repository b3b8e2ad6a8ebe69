package spc

import (
	"cmp"
	"slices"
	"time"
)

// Work is an open item.
type Work struct {
	Station string
	Since   time.Time // when it came to the station
	Waiting bool      // for a person
}

// A Station is one stop on the line, in figures. Times are in seconds, and nil with no data.
type Station struct {
	Name    string   `json:"name"`
	WIP     int      `json:"wip"`
	Waiting int      `json:"waiting"` // the part of WIP that waits for a person
	Oldest  *float64 `json:"oldest_seconds"`

	// Leak is, of the settled units that passed here, those that failed a later station.
	// Pending and Abandoned units passed here too, but are not in it.
	Leak      Rate `json:"leak"`
	Pending   int  `json:"pending"`
	Abandoned int  `json:"abandoned"`

	// Disputed is, of the station's blocks, those that someone called wrong. It has no data after review.
	Disputed Rate `json:"disputed"`

	Timed         int      `json:"timed"`          // the units behind the medians
	MedianTime    *float64 `json:"median_seconds"` // without the time spent waiting for a person
	MedianWaiting *float64 `json:"median_waiting_seconds"`

	pending, abandoned, timed []*Unit
}

// Units lists the units behind Pending, Abandoned and Timed. For the leak rate's, see [Rate.Units].
func (s Station) Units() (pending, abandoned, timed []Unit) {
	return oldestFirst(s.pending), oldestFirst(s.abandoned), oldestFirst(s.timed)
}

type stationTally struct {
	leak, disputed            split
	pending, abandoned, timed []*Unit
	working, waiting          []float64 // sorted by plus
}

func (t *stationTally) add(u *Unit, station string, settled, failedLater bool) {
	if span, ok := u.Times[station]; ok {
		t.timed = append(t.timed, u)
		t.working = append(t.working, max(0, span.Seconds-span.Waiting))
		t.waiting = append(t.waiting, span.Waiting)
	}
	switch {
	case u.Stations[station] != Pass:
	case settled:
		t.leak.add(u, failedLater)
	case u.Abandoned:
		t.abandoned = append(t.abandoned, u)
	default:
		t.pending = append(t.pending, u)
	}
}

func (t *stationTally) plus(more stationTally) stationTally {
	return stationTally{
		leak: t.leak.plus(more.leak), disputed: t.disputed.plus(more.disputed),
		pending: joined(t.pending, more.pending), abandoned: joined(t.abandoned, more.abandoned), timed: joined(t.timed, more.timed),
		working: merged(t.working, more.working, cmp.Compare), waiting: merged(t.waiting, more.waiting, cmp.Compare),
	}
}

func newStations(tallies *[len(line)]stationTally, work []Work, now time.Time) []Station {
	stations := make([]Station, len(line))
	for i, t := range tallies {
		stations[i] = Station{
			Name: line[i], Leak: t.leak.rate(), Disputed: t.disputed.rate(),
			Pending: len(t.pending), Abandoned: len(t.abandoned), Timed: len(t.timed),
			MedianTime: median(t.working), MedianWaiting: median(t.waiting),
			pending: t.pending, abandoned: t.abandoned, timed: t.timed,
		}
	}
	for _, w := range work {
		if i := slices.Index(line[:], w.Station); i >= 0 {
			stations[i].addWork(w, now)
		}
	}
	return stations
}

func (s *Station) addWork(w Work, now time.Time) {
	s.WIP++
	if w.Waiting {
		s.Waiting++
	}
	if now.IsZero() || w.Since.IsZero() {
		return
	}
	if age := max(0, now.Sub(w.Since).Seconds()); s.Oldest == nil || age > *s.Oldest {
		s.Oldest = &age
	}
}

func median(sorted []float64) *float64 {
	if len(sorted) == 0 {
		return nil
	}
	return new(sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2)
}
