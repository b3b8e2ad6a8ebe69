// Package pushed decides what becomes of work on GitHub: whether it has a pull request, and what CI's word means for
// work that landed before it was pushed. It is pure.
package pushed

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
)

// MayHavePullRequest reports whether gd may have opened a pull request for the item.
func MayHavePullRequest(w flow.World, it *flow.Item) bool {
	return it.Branched() != nil && w.Landing(it) == doc.LandPR && event.Last[event.CI](it.Log) != nil
}
