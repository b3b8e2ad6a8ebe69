package screen

import (
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/importer"
)

// Imported prints what an import made, and all that it left.
func (s *Screen) Imported(r importer.Result) {
	switch {
	case r.Again && r.Changes == "":
		s.Line(In(Strong, "%s:", r.ID), Plain("imported already, and nothing that gd takes from %s has changed", r.From))
	case r.Again:
		s.Line(In(Strong, "%s:", r.ID), Plain("%s has changed since it was imported; nothing is overwritten", r.From))
		s.Diff(r.Changes)
	default:
		s.Line(In(Strong, "%s:", r.ID), Plain("a %s from %s (%s): %s", r.Kind, r.From, r.Format.Title(), r.Summary))
	}
	listed(s, "tasks", gate.TonePlain, r.Tasks)
	listed(s, "left for the author", gate.TonePlain, r.Left)
	listed(s, "not understood", gate.ToneWarning, r.Unclear)
	listed(s, "only in the source", gate.ToneMuted, r.Unread)
	listed(s, "wrote", gate.TonePlain, r.Files)
}

func listed[T any](s *Screen, title string, tone gate.Tone, entries []T) {
	const most = 30
	if len(entries) > 0 {
		s.Line(In(Strong, "%s:", title))
	}
	for _, entry := range entries[:min(len(entries), most)] {
		s.Line(In(tone, "  %v", entry))
	}
	if len(entries) > most {
		s.Line(In(gate.ToneMuted, "  and %d more, which --json lists", len(entries)-most))
	}
}
