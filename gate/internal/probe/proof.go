package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/runner"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Proof is what is known of the tests behind one criterion.
type Proof struct {
	ID, Command string
	// Red and Green are what the runner said without the change and with it.
	Red, Green runner.Report
	// Written counts the tests in the criterion's files. It is 0 if gd cannot read them.
	Written int
}

// tests names the set of tests that prove the criterion, and counts them. The count is 0 if it is not known.
func (p Proof) tests() (set string, n int) {
	for _, names := range []runner.Names{p.Red.FailedNames, p.Green.PassedNames} {
		if len(names.List) > 0 && !names.Cut {
			return strings.Join(slices.Sorted(slices.Values(names.List)), ", "), len(names.List)
		}
	}
	if p.Green.Uncounted || !p.Green.Known() {
		return "`" + p.Command + "`", p.Written
	}
	return "`" + p.Command + "`", p.Green.Passed
}

// SharedTests doubts the criteria that have fewer tests between them than there are criteria.
func SharedTests(proofs []Proof) []view.Doubt {
	var doubts []view.Doubt
	for _, p := range proofs {
		set, n := p.tests()
		sharing := lists.Filter(proofs, func(other Proof) bool { theirs, _ := other.tests(); return theirs == set })
		if n > 0 && n < len(sharing) && sharing[0].ID == p.ID {
			ids := plain.Join(lists.Map(sharing, func(p Proof) string { return p.ID }), " and ")
			doubts = append(doubts, view.Doubt{Kind: view.TestShared, Message: fmt.Sprintf(
				"%s rest on %s between them (%s), so one may have no proof of its own", ids, plain.Count(n, "test"), plain.Clip(set, 200))})
		}
	}
	return doubts
}

// NoLongerFail lists the tests that failed at RED, and do not fail on the old code as the tests are now. It is enough
// that one of a test's cases fails, as in test_a[1]: which of them do may be a matter of chance, such as a set's order.
func NoLongerFail(red, old runner.Report) []string {
	if red.BuildFailed || old.BuildFailed || old.FailedNames.Cut || len(old.FailedNames.List) == 0 || old.Failed >= red.Failed {
		return nil
	}
	test := func(name string) string {
		if before, _, _ := strings.Cut(name, "["); !strings.Contains(before, " ") { // and so is no title in prose
			return cmp.Or(before, name)
		}
		return name
	}
	failing := lists.Map(old.FailedNames.List, test)
	return lists.Filter(red.FailedNames.List, func(name string) bool { return !slices.Contains(failing, test(name)) })
}
