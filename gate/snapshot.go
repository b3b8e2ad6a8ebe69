package gate

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gated-downshift/gd/gate/internal/bill"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/spc"
)

// A Snapshot is the whole line at one moment. It never changes, so it can be shared.
type Snapshot struct {
	// Project is the repository's folder, and Branch the main checkout's branch.
	Project, Branch string
	// Shadow says that the line only records.
	Shadow bool
	// Problems are the faults of the settings files.
	Problems []Finding
	// Open holds the items that can still move, by id. A finished spike is among them, until it graduates.
	Open []Item
	// Recent holds the newest events, oldest first.
	Recent []Entry

	store   store.Store
	at      time.Time
	targets spc.Targets
	prices  spc.Prices
	digests map[ID]*digest
	// receipts reads those in git, when they are first needed.
	receipts func() (*load.Receipts, error)
	// own is set in a team's snapshot, to the one that it adds to.
	own *Snapshot
	// past and present divide the digests between them, and in a team's snapshot the receipts too.
	past    *past
	present map[ID]*digest
}

// A digest is all that a snapshot keeps of one item.
type digest struct {
	Item
	closed bool
	// foreign says that another clone has landed it, and escaped that it has had an incident.
	foreign, escaped bool
	// last is the time of its newest event.
	last  time.Time
	units []spc.Unit
	// shared holds a feature's outcomes, which its committed tasks carry.
	shared measure.Shared
	runs   []spc.Run
}

func digestOf(r *load.Reader, it *flow.Item) *digest {
	d := &digest{Item: r.Row(it), closed: it.Damage == nil && flow.Closed(it.Log) || it.Elsewhere, runs: measure.AgentRuns(it)}
	if d.foreign, d.escaped = it.IsForeign(), event.Last[event.Incident](it.Log) != nil; len(it.Log) > 0 {
		d.last = it.Log[len(it.Log)-1].At
	}
	d.units, d.shared = measure.Units(it.ID, it.Log)
	return d
}

// Finished lists the items that are done or canceled, newest first.
func (s *Snapshot) Finished() []Item {
	var items []Item
	last := map[ID]time.Time{}
	for _, d := range s.digests {
		if !d.closed {
			continue
		}
		item := d.Item
		if last[d.ID] = d.last; d.foreign {
			if all, err := s.receipts(); err == nil { // else it shows without its title, and Team gives the error
				item = present.ReportedRow(item, all.Of[d.ID])
				last[d.ID] = cmp.Or(d.last, item.Since)
			}
		}
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(last[b.ID].Compare(last[a.ID]), cmp.Compare(a.ID, b.ID)) })
	return items
}

func (s *Snapshot) newestFirst() []*digest {
	return slices.SortedFunc(maps.Values(s.digests), func(a, b *digest) int { return cmp.Or(b.last.Compare(a.last), cmp.Compare(a.ID, b.ID)) })
}

// Units lists every version of a plan that the gate has judged, oldest first.
func (s *Snapshot) Units() []spc.Unit { return s.units(s.counted()) }

func (s *Snapshot) counted() map[ID]*digest {
	all := maps.Clone(s.past.digests)
	maps.Copy(all, s.present)
	return all
}

func (s *Snapshot) units(digests map[ID]*digest) []spc.Unit {
	units := make([]spc.Unit, 0, len(digests))
	for _, d := range digests {
		feature := s.digests[d.Feature]
		for _, u := range d.units {
			if feature != nil && d.State != StateCanceled {
				u = measure.Carry(u, feature.shared)
			}
			units = append(units, u)
		}
	}
	slices.SortFunc(units, func(a, b spc.Unit) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID), a.Version-b.Version)
	})
	return units
}

// Runs lists what every agent has used, oldest first.
func (s *Snapshot) Runs() []spc.Run { return runsOf(s.counted()) }

func runsOf(digests map[ID]*digest) []spc.Run {
	var runs []*spc.Run
	for _, d := range digests {
		for i := range d.runs {
			runs = append(runs, &d.runs[i])
		}
	}
	slices.SortStableFunc(runs, func(a, b *spc.Run) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return lists.Map(runs, func(r *spc.Run) spc.Run { return *r })
}

// Board measures the line against the project's targets. Options that leave Now unset get the snapshot's time.
func (s *Snapshot) Board(o spc.Options) spc.Board {
	if o.Now.IsZero() {
		o.Now = s.at
	}
	var work []spc.Work
	for _, it := range s.Open {
		if !it.State.Finished() {
			work = append(work, spc.Work{Station: string(it.Station), Since: cmp.Or(it.Since, o.Now), Waiting: it.State == StateWaiting})
		}
	}
	return s.pastTally(o).With(s.units(s.present)).Board(work, o.Now, s.targets)
}

// Costs prices every run by the project's price list.
func (s *Snapshot) Costs() spc.Costs {
	costs := s.pastCosts().Plus(spc.Cost(runsOf(s.present), s.prices))
	costs.Apart = spc.Cost(bill.Apart(s.store), s.prices).Total
	return costs
}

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
	team    teamPast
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
