package screen

import (
	"cmp"

	"github.com/gated-downshift/gd/gate"
)

// Diff prints a unified diff.
func (s *Screen) Diff(diff string) {
	patch := gate.ParsePatch(diff)
	for _, file := range patch.Files {
		if file.Path() != "" { // otherwise only its notes name it
			s.Line(In(gate.ToneBad, "--- %s", oneLine(cmp.Or(file.Old, "/dev/null"))))
			s.Line(In(gate.ToneGood, "+++ %s", oneLine(cmp.Or(file.New, "/dev/null"))))
		}
		s.diffNotes(file.Notes)
		for _, hunk := range file.Hunks {
			s.hunk(hunk)
		}
	}
	s.diffNotes(patch.Notes)
}

func (s *Screen) hunk(hunk gate.Hunk) {
	s.Line(In(gate.ToneCode, "%s", hunk.Header))
	for _, line := range hunk.Lines {
		tone := gate.TonePlain
		switch line.Kind {
		case gate.LineAdded:
			tone = gate.ToneGood
		case gate.LineRemoved:
			tone = gate.ToneBad
		}
		if s.Line(In(tone, "%s%s", line.Kind, line.Text)); line.NoNewline {
			s.Line(Plain(`\ No newline at end of file`))
		}
	}
}

func (s *Screen) diffNotes(notes []string) {
	for _, note := range notes {
		s.Line(Plain("%s", note))
	}
}
