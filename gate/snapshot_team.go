package gate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/spc"
)

// TeamLeavesOut says what the figures of a team's snapshot do not hold.
func TeamLeavesOut() string {
	return "other clones' work is as its receipts report it; work that was canceled or has not landed has no receipt, so leaks and cost read low"
}

func (l *Line) readReceipts(ctx context.Context) func() (*load.Receipts, error) {
	ctx = context.WithoutCancel(ctx) // a snapshot outlives the call that took it
	return sync.OnceValues(func() (*load.Receipts, error) {
		r := l.load.Read(ctx)
		all := r.Receipts()
		return all, r.Err
	})
}

// A teamPast is a past with receipts added: all but the late ones, which speak of items of the present.
type teamPast struct {
	*past
	receipts *load.Receipts
	late     []ID
}

// Team is the snapshot with the receipts in git added to its units and its runs. A unit that is in both counts as its
// receipt has it, so that every clone has the same board. Its Problems name the receipts that cannot be read.
func (s *Snapshot) Team() (*Snapshot, error) {
	s = cmp.Or(s.own, s)
	all, err := s.receipts()
	if err != nil {
		return nil, err
	}
	team := *s
	team.own, team.present, team.Problems = s, maps.Clone(s.present), slices.Concat(s.Problems, all.Unread)
	var late []ID
	for id, r := range all.Of {
		if s.present[id] != nil || slices.ContainsFunc(r.Units, func(u spc.Unit) bool { return s.present[ID(u.ID)] != nil }) {
			late = append(late, id)
			dropUnits(team.present, r)
			team.present[ID(receipt.Path(id))] = s.reported(r)
		}
	}
	slices.Sort(late)
	team.past = s.pastWith(all, late)
	return &team, nil
}

func (s *Snapshot) pastWith(all *load.Receipts, late []ID) *past {
	p := s.past
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.team.receipts != all || !slices.Equal(p.team.late, late) {
		p.tally, p.costs = nil, nil // they are large, and can be made again
		p.team = teamPast{&past{digests: maps.Clone(p.digests)}, all, late}
		for id, r := range all.Of {
			if dropUnits(p.team.digests, r); !slices.Contains(late, id) {
				p.team.digests[ID(receipt.Path(id))] = s.reported(r)
			}
		}
	}
	return p.team.past
}

// reported is what a receipt adds, with the incidents since.
func (s *Snapshot) reported(r *receipt.Receipt) *digest {
	d := &digest{units: r.Units}
	if own := s.digests[r.ID]; own == nil || len(own.runs) == 0 || own.State == StateCanceled { // which else has those since the commit too
		d.runs = r.Runs
	}
	escaped := func(u spc.Unit) bool {
		return slices.ContainsFunc([]*digest{s.digests[r.ID], s.digests[ID(u.ID)]}, func(own *digest) bool { return own != nil && own.escaped })
	}
	if slices.ContainsFunc(r.Units, escaped) {
		d.units = lists.Map(r.Units, func(u spc.Unit) spc.Unit { return measure.Escaped(u, escaped(u)) })
	}
	return d
}

// dropUnits takes out this clone's own copy of each unit that a receipt has.
func dropUnits(digests map[ID]*digest, r *receipt.Receipt) {
	for _, u := range r.Units {
		if own := digests[ID(u.ID)]; own != nil && len(own.units) > 0 {
			rest := *own
			rest.units = lists.Filter(own.units, func(mine spc.Unit) bool { return mine.SHA256 != u.SHA256 })
			digests[ID(u.ID)] = &rest
		}
	}
}
