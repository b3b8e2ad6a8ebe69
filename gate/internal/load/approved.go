package load

import (
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// approved gathers what the gos on this version of a plan covered. For a feature it takes every version, since an edit
// to one task lapses no other.
func approved(it *flow.Item) (a rule.Approved) {
	for _, given := range event.All(it.Log, func(g event.Go) bool { return g.Hash == it.Plan.Hash }) {
		if a.Commands = append(a.Commands, given.Data.Commands...); given.Data.Docs != nil {
			a.Designs = append(a.Designs, given.Data.Docs.Design)
		}
	}
	return a
}
