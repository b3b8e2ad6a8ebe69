package gate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/spc"
)

// TeamLeavesOut says what the figures of a team's snapshot do not hold.
func TeamLeavesOut() string {
	return "other clones' work is as its receipts report it; work that was canceled or has not landed has no receipt, so leaks and cost read low"
}

type receipts struct {
	of     map[ID]*receipt.Receipt
	unread []Finding
}

func (l *Line) readReceipts(ctx context.Context) func() (receipts, error) {
	ctx = context.WithoutCancel(ctx) // a snapshot outlives the call that took it
	return sync.OnceValues(func() (all receipts, err error) {
		r := l.load.Read(ctx)
		all.of, all.unread = r.Receipts()
		return all, r.Err
	})
}

// Team is the snapshot with the receipts in git added to its units and its runs. A unit that is in both counts as its
// receipt has it, so that every clone has the same board. Its Problems name the receipts that cannot be read.
func (s *Snapshot) Team() (*Snapshot, error) {
	all, err := s.receipts()
	if err != nil {
		return nil, err
	}
	team := *s
	team.digests, team.past, team.Problems = maps.Clone(s.digests), nil, slices.Concat(s.Problems, all.unread)
	escaped := func(id ID) bool { return s.digests[id] != nil && s.digests[id].escaped }
	for id, r := range all.of {
		reported := &digest{closed: true, units: r.Units}
		if own := s.digests[id]; own == nil || len(own.runs) == 0 || own.State == StateCanceled { // which else has those since the commit too
			reported.runs = r.Runs
		}
		if slices.ContainsFunc(r.Units, func(u spc.Unit) bool { return escaped(ID(u.ID)) || escaped(id) }) {
			reported.units = lists.Map(r.Units, func(u spc.Unit) spc.Unit { return measure.Escaped(u, escaped(ID(u.ID)) || escaped(id)) })
		}
		for _, u := range r.Units {
			if own := team.digests[ID(u.ID)]; own != nil && len(own.units) > 0 {
				rest := *own
				rest.units = lists.Filter(own.units, func(mine spc.Unit) bool { return mine.SHA256 != u.SHA256 })
				team.digests[ID(u.ID)] = &rest
			}
		}
		team.digests[ID(receipt.Path(id))] = reported
	}
	team.divide(nil)
	return &team, nil
}
