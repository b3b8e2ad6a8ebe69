package screen

import (
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/recheck"
)

// Recheck prints each change with what was proved of it, and apart from that what is only reported.
func (s *Screen) Recheck(r recheck.Report) {
	for _, c := range r.Changes {
		s.Line(passOrFail(c.Pass), In(Strong, "%s", c.ID), In(gate.ToneMuted, "in %.7s", c.Commits[len(c.Commits)-1]))
		s.Rows(recheck.Found(c))
		if !c.Pass {
			s.Evidence(slices.DeleteFunc(slices.Clone(c.Evidence), func(e gate.Evidence) bool { return e.OK }), true)
		}
		if len(c.Reported) > 0 {
			s.Line(In(gate.ToneMuted, "  Only reported, by the author's gd:"))
			s.Rows(c.Reported)
		}
		s.Line()
	}
	s.Rows(recheck.Rest(r))
	s.Line(passOrFail(r.Pass), Plain("%s", recheck.Tally(r)))
}

func passOrFail(pass bool) gate.Text {
	if pass {
		return In(gate.ToneGood, "pass")
	}
	return In(gate.ToneBad, "FAIL")
}
