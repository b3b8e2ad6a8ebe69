package widget

import (
	"strings"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

// Wrap breaks prose into lines of at most width cells, between words where it can.
func Wrap(style theme.Style, text string, width int) []Line {
	var lines []Line
	for paragraph := range strings.SplitSeq(escape(text), "\n") {
		for more := true; more; more = paragraph != "" {
			head := prefixThatFits(paragraph, width)
			if len(head) < len(paragraph) && paragraph[len(head)] != ' ' {
				if space := strings.LastIndexByte(head, ' '); space > 0 {
					head = head[:space]
				}
			}
			lines = append(lines, Line{{head, cellWidth(head), style}})
			paragraph = strings.TrimLeft(paragraph[len(head):], " ")
		}
	}
	return lines
}

// Fold breaks a command, a path or output into lines of at most width cells. It keeps every character, and marks
// each break that it adds, so that one command cannot be mistaken for two.
func Fold(style theme.Style, text string, width int) []Line {
	var lines []Line
	for rest := range strings.SplitSeq(escape(text), "\n") {
		var mark Line
		for more := true; more; more = rest != "" {
			head := prefixThatFits(rest, width-mark.Width())
			if space := strings.LastIndexByte(head, ' '); len(head) < len(rest) && space > len(head)/2 {
				head = head[:space+1]
			}
			lines = append(lines, Join(mark, Line{{head, cellWidth(head), style}}))
			rest, mark = rest[len(head):], Line{{"↳ ", 2, theme.Muted}}
		}
	}
	return lines
}

// prefixThatFits is as much of text as fits in width cells, and at least one character.
func prefixThatFits(text string, width int) string {
	end := 0
	for glyph, cells := range glyphs(text) {
		if width -= cells; width < 0 && end > 0 {
			break
		}
		end += len(glyph)
	}
	return text[:end]
}

// Hang puts a label before the first of some lines, and indents the rest to match.
func Hang(label Line, lines []Line) []Line {
	out := make([]Line, len(lines))
	indent := Gap(label.Width())
	for i, line := range lines {
		out[i] = Join(label, line)
		label = indent
	}
	return out
}

// Flow sets parts side by side, a gap apart, and starts a new line when the next does not fit.
func Flow(parts []Line, gap, width int) []Line {
	var lines []Line
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && lines[last].Width()+gap+part.Width() <= width {
			lines[last] = Join(lines[last], Gap(gap), part)
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}
