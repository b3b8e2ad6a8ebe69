package widget

import (
	"strings"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

// Diff colours a unified diff, and folds its long lines.
func Diff(diff string, width int) []Line {
	var lines []Line
	inHunk, named := false, false
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		style := theme.Plain
		switch {
		case strings.HasPrefix(line, "diff "):
			if len(lines) > 0 {
				lines = append(lines, nil)
			}
			inHunk, named = false, true
			line, style = fileName(line), theme.Code|theme.Bold
		case strings.HasPrefix(line, "@@"):
			inHunk, style = true, theme.Special
		case !inHunk && named && repeatsName(line):
			continue
		case !inHunk:
			style = theme.Muted
		case strings.HasPrefix(line, "+"):
			style = theme.Good
		case strings.HasPrefix(line, "-"):
			style = theme.Bad
		}
		lines = append(lines, Fold(style, line, width)...)
	}
	return lines
}

// fileName shortens git's header to the file's path, where it names the same file twice.
func fileName(header string) string {
	paths := strings.TrimPrefix(header, "diff --git ")
	if path, ok := strings.CutPrefix(paths[:len(paths)/2], "a/"); ok && paths == "a/"+path+" b/"+path {
		return path
	}
	return paths
}

func repeatsName(line string) bool {
	return strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")
}
