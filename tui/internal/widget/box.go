package widget

import "github.com/gated-downshift/gd/tui/internal/theme"

// Padding is the number of columns that a box takes from its content.
const Padding = 4

// A Box is a titled border.
type Box struct {
	Title  Line
	Note   Line        // at the top right, if there is room
	Foot   Line        // at the bottom right
	Color  theme.Style // of the border; faint if plain
	Bar    Extent      // draws a scroll bar when part of the content is off screen
	Pinned []Line      // stays at the bottom, under a dividing line
}

// An Extent is the part of some content that is on screen.
type Extent struct{ Top, Shown, Total int }

// Scrolls reports whether some of the content is off screen.
func (e Extent) Scrolls() bool { return e.Shown < e.Total }

// Below counts the lines after the last one on screen.
func (e Extent) Below() int { return e.Total - e.Top - e.Shown }

// Room is the number of lines that a box of this height has for its body.
func (b Box) Room(height int) int {
	if len(b.Pinned) > 0 {
		height -= len(b.Pinned) + 1
	}
	return max(height-2, 0)
}

// Draw frames the body in exactly width by height cells.
func (b Box) Draw(body []Line, width, height int) []Line {
	if b.Color == theme.Plain {
		b.Color = theme.Faint
	}
	side := Repeat(b.Color, "│", 1)
	row := func(line, right Line) Line { return Join(side, Gap(1), line.Fit(width-Padding), Gap(1), right) }

	lines := []Line{b.edge("╭", "╮", b.Title, b.Note, width)}
	room := b.Room(height)
	from, to := b.Bar.thumb(room)
	for i, line := range Fill(body, width-Padding, room) {
		if i >= from && i < to {
			lines = append(lines, row(line, Repeat(theme.Accent, "┃", 1)))
		} else {
			lines = append(lines, row(line, side))
		}
	}
	if len(b.Pinned) > 0 {
		lines = append(lines, b.edge("├", "┤", nil, nil, width))
	}
	for _, line := range b.Pinned {
		lines = append(lines, row(line, side))
	}
	return Fill(append(lines, b.edge("╰", "╯", nil, b.Foot, width)), width, height)
}

func (b Box) edge(first, last string, left, right Line, width int) Line {
	spaced := func(label Line) Line {
		if label = label.Cut(width - 6); len(label) == 0 {
			return nil
		}
		return Join(Gap(1), label, Gap(1))
	}
	left, right = spaced(left), spaced(right)
	if left.Width()+right.Width() > width-4 {
		right = nil
	}
	rule := Repeat(b.Color, "─", width-4-left.Width()-right.Width())
	return Join(Text(b.Color, first+"─"), left, rule, right, Text(b.Color, "─"+last))
}

func (e Extent) thumb(track int) (from, to int) {
	if !e.Scrolls() {
		return 0, 0
	}
	size := max(track*e.Shown/e.Total, 1)
	from = (track - size) * e.Top / (e.Total - e.Shown)
	return from, from + size
}

// Fill makes lines exactly width by height cells.
func Fill(lines []Line, width, height int) []Line {
	out := make([]Line, max(height, 0))
	for i := range out {
		if i < len(lines) {
			out[i] = lines[i]
		}
		if out[i].Width() != width {
			out[i] = out[i].Fit(width)
		}
	}
	return out
}

// Beside sets two blocks of the same height side by side.
func Beside(left, right []Line) []Line {
	out := make([]Line, len(left))
	for i := range out {
		out[i] = Join(left[i], right[i])
	}
	return out
}

// Overlay centers a block on a background that is at least as large, and dims the rest.
func Overlay(back, front []Line) []Line {
	out := make([]Line, len(back))
	top := (len(back) - len(front)) / 2
	for i, line := range back {
		out[i] = line.Dimmed()
		if i >= top && i < top+len(front) {
			over := front[i-top]
			if over.Width()+4 <= line.Width() {
				over = Join(Gap(2), over, Gap(2)) // keeps the block apart from the text behind it
			}
			left := (line.Width() - over.Width()) / 2
			out[i] = Join(out[i].Slice(0, left), over, out[i].Slice(left+over.Width(), line.Width()))
		}
	}
	return out
}
