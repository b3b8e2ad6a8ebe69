// Package widget lays text out in cells. Text enters only through Text, Wrap and Fold, which make it safe to
// print and measure it, so nothing that is built from their lines can break the frame.
package widget

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

type span struct {
	text  string
	width int
	style theme.Style
}

// A Line is one row of styled text. Its methods return a new line.
type Line []span

// Text makes one line of any text. A line break in it is shown as a glyph.
func Text(style theme.Style, text string) Line {
	if text == "" {
		return nil
	}
	text = strings.ReplaceAll(escape(text), "\n", " ↵ ")
	return Line{{text, cellWidth(text), style}}
}

// Repeat is a run of one of gd's own glyphs, n cells long.
func Repeat(style theme.Style, glyph string, n int) Line {
	if n <= 0 {
		return nil
	}
	return Line{{strings.Repeat(glyph, n), n, style}}
}

// Gap is n empty cells.
func Gap(n int) Line { return Repeat(theme.Plain, " ", n) }

// Join puts lines end to end.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Between joins the parts that are not empty, with a separator.
func Between(separator Line, parts ...Line) Line {
	var line Line
	for _, part := range parts {
		if len(part) > 0 && len(line) > 0 {
			line = append(line, separator...)
		}
		line = append(line, part...)
	}
	return line
}

// Spread puts one line at each end of width cells. If they do not fit, the left one is cut.
func Spread(left, right Line, width int) Line {
	if right = right.Cut(width); len(right) == 0 {
		return left.Fit(width)
	}
	return Join(left.Cut(width-right.Width()-1).Fit(width-right.Width()), right)
}

// Widest is the first of the lines that fits in width cells, or else the last.
func Widest(width int, lines ...Line) Line {
	for _, line := range lines {
		if line.Width() <= width {
			return line
		}
	}
	return lines[len(lines)-1]
}

// Width counts the line's cells.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.width
	}
	return width
}

// Cut shortens a line that is wider than width, and marks the cut.
func (l Line) Cut(width int) Line {
	switch {
	case l.Width() <= width:
		return l
	case width <= 0:
		return nil
	}
	return append(l.Slice(0, width-1), span{"…", 1, theme.Muted})
}

// Slice is the cells from one column up to another. Half of a wide character becomes a space.
func (l Line) Slice(from, to int) Line {
	var out Line
	for _, s := range l {
		if from <= 0 && s.width <= to {
			out = append(out, s)
		} else if from < s.width && to > 0 {
			out = append(out, s.slice(from, to))
		}
		from, to = from-s.width, to-s.width
	}
	return out
}

func (s span) slice(from, to int) span {
	var b strings.Builder
	at := 0
	for glyph, width := range glyphs(s.text) {
		if inside := min(at+width, to) - max(at, from); inside == width {
			b.WriteString(glyph)
		} else if inside > 0 {
			b.WriteString(strings.Repeat(" ", inside))
		}
		if at += width; at >= to {
			break
		}
	}
	return span{b.String(), min(to, s.width) - max(from, 0), s.style}
}

// Split breaks a line into lines of at most width cells, and loses no character. It gives at least one.
func (l Line) Split(width int) []Line {
	lines, room := []Line{nil}, max(width, 2)
	for _, s := range l {
		for s.width > room {
			head := ""
			if room > 0 {
				head = prefixThatFits(s.text, room)
			}
			if cells := cellWidth(head); head != "" && (cells <= room || room >= width) {
				lines[len(lines)-1] = append(lines[len(lines)-1], span{head, cells, s.style})
				s.text, s.width = s.text[len(head):], s.width-cells
			}
			lines, room = append(lines, nil), max(width, 2)
		}
		lines[len(lines)-1], room = append(lines[len(lines)-1], s), room-s.width
	}
	return lines
}

// Fit makes the line exactly width cells, aligned left.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return Join(l, Gap(width-l.Width()))
}

// Right makes the line exactly width cells, aligned right.
func (l Line) Right(width int) Line {
	l = l.Cut(width)
	return Join(Gap(width-l.Width()), l)
}

// Center makes the line exactly width cells, centered on the cell that a single character would take, so that a text
// lines up with its station's mark whether the width is odd or even.
func (l Line) Center(width int) Line {
	return Join(Gap(max((width-1)/2-l.Width()/2, 0)), l).Fit(width)
}

// Marked adds marks, such as theme.Selected, to the whole line.
func (l Line) Marked(marks theme.Style) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style |= marks
	}
	return l
}

// Dimmed is the line in the faint colour.
func (l Line) Dimmed() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = theme.Faint
	}
	return l
}

// Paint turns the lines into text with escape codes for the terminal.
func Paint(t *theme.Theme, lines []Line) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, s := range line {
			t.Paint(&b, s.style, s.text)
		}
	}
	return b.String()
}
