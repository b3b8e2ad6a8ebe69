package gate

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/bill"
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
	// past and present divide the digests between them.
	past    *past
	present map[ID]*digest
}

// A digest is all that a snapshot keeps of one item.
type digest struct {
	Item
	closed bool
	// last is the time of its newest event.
	last  time.Time
	units []spc.Unit
	// shared holds a feature's outcomes, which its committed tasks carry.
	shared measure.Shared
	runs   []spc.Run
}

func digestOf(r *load.Reader, it *flow.Item) *digest {
	d := &digest{Item: present.Row(r.World, it), closed: it.Damage == nil && flow.Closed(it.Log) || it.Elsewhere, runs: measure.AgentRuns(it)}
	if len(it.Log) > 0 {
		d.last = it.Log[len(it.Log)-1].At
	}
	d.units, d.shared = measure.Units(it.ID, it.Log)
	return d
}

// Finished lists the items that are done or canceled, newest first.
func (s *Snapshot) Finished() []Item {
	var items []Item
	for _, d := range s.newestFirst() {
		if d.closed {
			items = append(items, d.Item)
		}
	}
	return items
}

func (s *Snapshot) newestFirst() []*digest {
	return slices.SortedFunc(maps.Values(s.digests), func(a, b *digest) int { return cmp.Or(b.last.Compare(a.last), cmp.Compare(a.ID, b.ID)) })
}

// Units lists every version of a plan that the gate has judged, oldest first.
func (s *Snapshot) Units() []spc.Unit { return s.units(s.digests) }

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
func (s *Snapshot) Runs() []spc.Run { return runsOf(s.digests) }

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
