package widget

import (
	"math"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

// Bar is a bar of share times width cells, to half a cell, and exactly width cells in all.
func Bar(style theme.Style, share float64, width int) Line {
	if width <= 0 || !(share > 0) {
		return Gap(width)
	}
	halves := max(int(math.Round(min(share, 1)*float64(width)*2)), 1)
	return Join(Repeat(style, "━", halves/2), Repeat(style, "╸", halves%2)).Fit(width)
}

// NearestStep maps a share from 0 to 1 to the nearest of n positions.
func NearestStep(share float64, n int) int {
	return max(min(int(math.Round(share*float64(n-1))), n-1), 0)
}

// A Grid is a rectangle of cells to plot gd's own glyphs on.
type Grid [][]span

// NewGrid makes an empty grid.
func NewGrid(width, height int) Grid {
	grid := make(Grid, max(height, 0))
	for y := range grid {
		grid[y] = make([]span, max(width, 0))
		grid.Across(0, width-1, y, theme.Plain, " ")
	}
	return grid
}

// Set draws a glyph, if its cell is on the grid.
func (g Grid) Set(x, y int, style theme.Style, glyph string) {
	if y >= 0 && y < len(g) && x >= 0 && x < len(g[y]) {
		g[y][x] = span{glyph, 1, style}
	}
}

// Across draws a glyph in each cell of a row from one column to another.
func (g Grid) Across(from, to, y int, style theme.Style, glyph string) {
	for x := from; x <= to; x++ {
		g.Set(x, y, style, glyph)
	}
}

// Connect draws a path from one cell to another on its right, with a step halfway.
func (g Grid) Connect(x0, y0, x1, y1 int, style theme.Style) {
	turn := (x0 + x1) / 2
	g.Across(x0, turn, y0, style, "─")
	g.Across(turn, x1, y1, style, "─")
	for y := min(y0, y1) + 1; y < max(y0, y1); y++ {
		g.Set(turn, y, style, "│")
	}
	if y1 > y0 {
		g.Set(turn, y0, style, "╮")
		g.Set(turn, y1, style, "╰")
	} else if y1 < y0 {
		g.Set(turn, y0, style, "╯")
		g.Set(turn, y1, style, "╭")
	}
}

// Row is one row of the grid.
func (g Grid) Row(y int) Line {
	var line Line
	for _, cell := range g[y] {
		if last := len(line) - 1; last >= 0 && line[last].style == cell.style {
			line[last].text += cell.text
			line[last].width++
		} else {
			line = append(line, cell)
		}
	}
	return line
}
