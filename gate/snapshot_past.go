package gate

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gated-downshift/gd/spc"
)

// mostLate is how many items the present may gain before the past is summed again.
const mostLate = 200

// A past is closed items with their sums. One snapshot hands it to the next, so that a new event costs the
// measuring of the open work and not of all history.
type past struct {
	digests map[ID]*digest
	// left counts the items that it left to the present.
	left int

	mu      sync.Mutex
	options spc.Options // of tally
	tally   *spc.Tally
	prices  spc.Prices // of costs
	costs   *spc.Costs
}

// divide sorts the digests into past and present, given the ids that were read afresh. It keeps the past that the
// snapshot was handed, unless that holds one of them.
func (s *Snapshot) divide(read []ID) {
	if s.past != nil && !slices.ContainsFunc(read, func(id ID) bool { return s.past.digests[id] != nil }) {
		present := maps.Clone(s.present)
		for _, id := range read {
			if present[id] = s.digests[id]; present[id] == nil {
				delete(present, id)
			}
		}
		if s.present = present; len(present) <= s.past.left+mostLate {
			return
		}
	}
	s.past, s.present = &past{digests: map[ID]*digest{}}, map[ID]*digest{}
	for id, d := range s.digests {
		// A task's units carry its feature's outcomes.
		if feature := s.digests[d.Feature]; d.closed && (d.Feature == "" || feature != nil && feature.closed) {
			s.past.digests[id] = d
		} else {
			s.present[id] = d
		}
	}
	s.past.left = len(s.present)
}

func (s *Snapshot) pastTally(o spc.Options) spc.Tally {
	p := s.past
	p.mu.Lock()
	defer p.mu.Unlock()
	// A tally depends on no more of the time than its zone, and on no target.
	o.Now, o.Targets = time.Time{}.In(o.Now.Location()), spc.Targets{}
	if p.tally == nil || p.options != o {
		p.options, p.tally = o, new(spc.NewTally(o).With(s.units(p.digests)))
	}
	return *p.tally
}

func (s *Snapshot) pastCosts() spc.Costs {
	p := s.past
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.costs == nil || !reflect.DeepEqual(p.prices, s.prices) {
		p.prices, p.costs = s.prices, new(spc.Cost(runsOf(p.digests), s.prices))
	}
	return *p.costs
}
