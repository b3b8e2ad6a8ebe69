package measure

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// An openDoubt is one that the last passing verification raised.
type openDoubt struct {
	// unit is the one that it is counted for, and content is what it was last raised on.
	unit    *spc.Unit
	content doc.Hash
}

// countDoubts counts a doubt when it is first raised, and again once a change has removed it. A failed verification
// ends before most doubts are looked for, so it says nothing about them.
func (t *tally) countDoubts(v event.Verified) {
	if len(v.Failures) > 0 || len(v.Doubts)+len(t.doubts) == 0 {
		return
	}
	open, content := map[view.Doubt]openDoubt{}, v.Content()
	for _, d := range v.Doubts {
		d.Line = 0 // which moves with any edit above it
		if _, twice := open[d]; twice {
			continue
		}
		was, known := t.doubts[d]
		if !known {
			was.unit = t.now
			countOf(t.now, d.Kind).Raised++
		}
		open[d] = openDoubt{was.unit, content}
	}
	for d, was := range t.doubts {
		if _, still := open[d]; !still && was.content != content {
			countOf(was.unit, d.Kind).Changed++
		}
	}
	t.doubts = open
}

func countOf(u *spc.Unit, kind view.DoubtKind) *spc.DoubtCount {
	i := slices.IndexFunc(u.Doubts, func(d spc.DoubtCount) bool { return d.Kind == string(kind) })
	if i < 0 {
		i, u.Doubts = len(u.Doubts), append(u.Doubts, spc.DoubtCount{Kind: string(kind)})
	}
	return &u.Doubts[i]
}
