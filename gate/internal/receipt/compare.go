package receipt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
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

// HidesHollowTests reports whether the tests miss faults that the receipt does not own up to, and there is more to it
// than chance: they miss more of them than they catch, or there is a new doubt about a test too. One more survivor alone
// may be harmless, and may come of more time or a newer gd.
func (r *Receipt) HidesHollowTests(found event.Verified, isTest func(path string) bool) bool {
	if found.Probe == nil {
		return false
	}
	untold := found.Probe.Survived - cmp.Or(r.Mutants, &Mutants{}).Survived
	doubted := slices.ContainsFunc(found.Doubts, func(d view.Doubt) bool {
		return isTest(d.Path) && !slices.ContainsFunc(r.Doubts, func(told Doubt) bool { return told.Kind == d.Kind && told.Path == d.Path && told.Ending != Changed })
	})
	return untold > found.Probe.Caught || untold > 0 && doubted
}

// FailedChecks names the checks that the receipt owns up to. Only a person's excuse lets such a change land.
func (r *Receipt) FailedChecks() (names []string) {
	for _, c := range r.Commands {
		if name, is := strings.CutPrefix(c.Label, "check "); is && !c.OK {
			names = append(names, name)
		}
	}
	return names
}
