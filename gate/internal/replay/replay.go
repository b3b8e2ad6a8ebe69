// Package replay decides what a second run of the failing tests on the old code can prove. It is pure.
package replay

import (
	"path"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
)

// Installs reports whether any of the changed files names packages that are installed where git does not look.
func Installs(changed []string) bool {
	return slices.ContainsFunc(changed, func(file string) bool {
		name := path.Base(file)
		return slices.Contains([]string{"package.json", "pyproject.toml", "Pipfile", "composer.json"}, name) || doc.Match("requirements*.txt", name)
	})
}

// Criteria lists the criteria that a replay runs, and says why it leaves each of the others as it was proven.
func Criteria(it *flow.Item, installs, testsChanged bool) (criteria []doc.Criterion, left []string) {
	for _, c := range it.Provable() {
		switch proof, _ := it.Proof(c); {
		case proof != nil && c.FailingTest != nil && c.FailingTest.Inline:
			left = append(left, c.ID+" is not replayed: its test is inline, and cannot be parted from the change")
		case proof != nil && installs && !testsChanged:
			left = append(left, c.ID+" is not replayed: it is proven already, and gd cannot set aside the packages that the change has installed")
		default:
			criteria = append(criteria, c)
		}
	}
	return criteria, left
}

// LateProof is the caveat on a criterion that a replay proves, where the change installs packages.
func LateProof(it *flow.Item, c doc.Criterion) string {
	return c.ID + " of " + string(it.ID) + " may never have run on the old packages: a replay cannot set aside the packages that the change has installed"
}

// LateProofs gives the caveats on the proofs behind the last verification.
func LateProofs(it *flow.Item) []string {
	if !Installs(flow.Paths(it.LastVerified().Files)) {
		return nil
	}
	var caveats []string
	replays := event.All(it.Log, func(red event.Red) bool { return red.Replay })
	for _, c := range it.Provable() {
		_, seq := it.Proof(c)
		if slices.ContainsFunc(replays, func(r event.Record[event.Red]) bool { return r.Seq == seq }) {
			caveats = append(caveats, LateProof(it, c))
		}
	}
	return caveats
}
