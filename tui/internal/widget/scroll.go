package widget

import (
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
)

// A Motion is what a movement key asks for.
type Motion int

// The motions.
const (
	Up Motion = iota
	Down
	PageUp
	PageDown
	Home
	End
	Left
	Right
)

// Cycle is the index that Left or Right leads to among n things. It wraps around at both ends.
func (m Motion) Cycle(at, n int) int {
	switch m {
	case Left:
		return (at + n - 1) % n
	case Right:
		return (at + 1) % n
	}
	return at
}

// A Pager scrolls through lines. Its viewport keeps the position, and holds one blank line for each real one: a
// viewport takes only painted strings, and lines are not painted until the whole frame is put together.
type Pager struct{ viewport viewport.Model }

// Extent is the part of the lines that is on screen.
func (p *Pager) Extent() Extent {
	return Extent{Top: p.viewport.YOffset, Shown: p.viewport.Height, Total: p.viewport.TotalLineCount()}
}

// Move scrolls.
func (p *Pager) Move(m Motion) {
	switch m {
	case Up:
		p.viewport.ScrollUp(1)
	case Down:
		p.viewport.ScrollDown(1)
	case PageUp:
		p.viewport.ScrollUp(p.pageSize())
	case PageDown:
		p.viewport.ScrollDown(p.pageSize())
	case Home:
		p.viewport.GotoTop()
	case End:
		p.viewport.GotoBottom()
	}
}

// pageSize leaves one line of the last page on screen.
func (p *Pager) pageSize() int { return max(p.viewport.Height-1, 1) }

// ScrollTo puts a line at the top. The next Window corrects a position that is past the end.
func (p *Pager) ScrollTo(top int) { p.viewport.YOffset = top }

// Reveal scrolls as little as it must to show the lines from one up to another. If they do not fit, the first is shown.
func (p *Pager) Reveal(from, to, height int) {
	p.ScrollTo(min(max(p.viewport.YOffset, to-height), from))
}

// Window gives the lines that are on screen.
func (p *Pager) Window(lines []Line, height int) []Line {
	seen := p.resize(len(lines), height)
	return lines[seen.Top : seen.Top+seen.Shown]
}

func (p *Pager) resize(total, height int) Extent {
	p.viewport.Height = max(min(height, total), 0)
	if total == 0 {
		*p = Pager{}
	} else if total != p.viewport.TotalLineCount() {
		p.viewport.SetContent(strings.Repeat("\n", total-1))
	}
	p.viewport.SetYOffset(p.viewport.YOffset)
	return p.Extent()
}

// A Cursor selects one of many rows.
type Cursor struct {
	At    int
	pager Pager
}

// Move selects another of n rows.
func (c *Cursor) Move(m Motion, n int) {
	page := c.pager.pageSize()
	by := map[Motion]int{Up: -1, Down: 1, PageUp: -page, PageDown: page, Home: -c.At, End: n}[m]
	c.At = max(min(c.At+by, n-1), 0)
}

// Window says which of n rows are on screen. The selected one is among them.
func (c *Cursor) Window(n, height int) Extent {
	c.At = max(min(c.At, n-1), 0)
	c.pager.Reveal(c.At, c.At+1, height)
	return c.pager.resize(n, height)
}
