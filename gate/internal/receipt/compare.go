package receipt

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// The functions in this file hold receipts against the commits that brought them.

// Group sorts commits into changes, given the plans whose receipts each commit touches. Commits that share a plan are
// one change, and so is a squash of several plans. Each change lists its commits' places in order.
func Group(plans [][]doc.ID) (changes [][]int) {
	for i, ids := range plans {
		shares := func(change []int) bool {
			return slices.ContainsFunc(change, func(earlier int) bool {
				return slices.ContainsFunc(plans[earlier], func(id doc.ID) bool { return slices.Contains(ids, id) })
			})
		}
		joined := slices.Sorted(slices.Values(append(slices.Concat(lists.Filter(changes, shares)...), i)))
		changes = append(slices.DeleteFunc(changes, shares), joined)
	}
	return changes
}

// A Fit says how a file of a change relates to what a receipt says of it.
type Fit int

// The fits.
const (
	Same Fit = iota
	// Followed means that another plan of the change has changed the file again, and that plan's version is there.
	Followed
	// Rebased means that the change stands on another version of the file than it was verified on.
	Rebased
	// Altered means that it stands on the same version, and yet does not end as it was verified.
	Altered
)

// FitOf compares one receipt's file with the blobs that git has before and after the change. all holds what each receipt
// of the change says of that path.
func FitOf(own File, all []File, before, after event.OID) Fit {
	starts := slices.ContainsFunc(all, func(f File) bool { return f.Before == before })
	ends := slices.ContainsFunc(all, func(f File) bool { return f.After == after })
	switch {
	case starts && !ends:
		return Altered
	case !starts || !ends:
		return Rebased
	case own.After != after:
		return Followed
	}
	return Same
}

// HidesHollowTests reports whether the tests caught none of the faults that were made in the change, though the receipt
// does not own up to that. Single survivors may be harmless, and depend on the time that was allowed.
func (r *Receipt) HidesHollowTests(found *event.Probe) bool {
	ownsUp := r.Mutants != nil && r.Mutants.Caught == 0 && r.Mutants.Survived > 0
	return found != nil && found.Caught == 0 && found.Survived > 0 && !ownsUp
}
