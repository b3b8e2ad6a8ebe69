package retro

import (
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
)

// quote sets text from a plan, a model or a command as one short code span, in which Markdown reads no heading,
// link, image or HTML.
func quote(text string) string {
	const longest = 200
	text, fence := plain.Clip(strings.Join(strings.Fields(gate.Visible(text)), " "), longest), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// top formats the first few entries of a list.
func top[T any](list []T, most int, word func(T) string) []string {
	var lines []string
	for _, entry := range list[:min(len(list), most)] {
		lines = append(lines, word(entry))
	}
	return lines
}

// section is empty if it has no lines.
func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n## " + title + "\n\n- " + strings.Join(lines, "\n- ") + "\n"
}
