package widget

import (
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

// Diff colours a patch, and folds its long lines.
func Diff(patch gate.Patch, width int) []Line {
	var lines []Line
	add := func(style theme.Style, texts ...string) {
		for _, text := range texts {
			// A file's name may hold a line break, and must not look like a line of the change.
			lines = append(lines, Fold(style, strings.ReplaceAll(text, "\n", `\n`), width)...)
		}
	}
	styles := map[string]theme.Style{string(gate.LineAdded): theme.Good, string(gate.LineRemoved): theme.Bad}
	for i, file := range patch.Files {
		if i > 0 {
			lines = append(lines, nil)
		}
		if file.Old != "" && file.New != "" && file.Old != file.New {
			add(theme.Muted, "--- "+file.Old, "+++ "+file.New)
		} else {
			add(theme.Code|theme.Bold, file.Path())
		}
		add(theme.Muted, file.Notes...)
		for _, hunk := range file.Hunks {
			add(theme.Special, hunk.Header)
			for _, line := range hunk.Lines {
				if add(styles[string(line.Kind)], string(line.Kind)+line.Text); line.NoNewline {
					add(theme.Plain, `\ No newline at end of file`)
				}
			}
		}
	}
	add(theme.Plain, patch.Notes...)
	return lines
}
