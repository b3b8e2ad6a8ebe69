package widget

// A Motion is a key that moves.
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

// from is where the motion leads from a position, among those up to last.
func (m Motion) from(at, page, last int) int {
	switch m {
	case Up:
		at--
	case Down:
		at++
	case PageUp:
		at -= max(page-1, 1)
	case PageDown:
		at += max(page-1, 1)
	case Home:
		at = 0
	case End:
		at = last
	}
	return max(min(at, last), 0)
}

// Turn is where Left or Right leads in a ring of n things.
func (m Motion) Turn(at, n int) int {
	switch m {
	case Left:
		return (at + n - 1) % n
	case Right:
		return (at + 1) % n
	}
	return at
}

// A Pager scrolls through lines.
type Pager struct{ Extent }

// Move scrolls.
func (p *Pager) Move(m Motion) { p.Top = m.from(p.Top, p.Shown, p.Total-p.Shown) }

// Reveal scrolls as little as will show the lines from one up to another, or the first of them.
func (p *Pager) Reveal(from, to, height int) { p.Top = min(max(p.Top, to-height), from) }

// Window is the part of lines that is in sight.
func (p *Pager) Window(lines []Line, height int) []Line {
	p.resize(len(lines), height)
	return lines[p.Top : p.Top+p.Shown]
}

func (p *Pager) resize(total, height int) {
	p.Total, p.Shown = total, max(min(height, total), 0)
	p.Top = max(min(p.Top, p.Total-p.Shown), 0)
}

// A Cursor selects one of many rows.
type Cursor struct {
	At    int
	pager Pager
}

// Move selects another of n rows.
func (c *Cursor) Move(m Motion, n int) { c.At = m.from(c.At, c.pager.Shown, n-1) }

// Window says which of n rows are in sight. The selected one is among them.
func (c *Cursor) Window(n, height int) Extent {
	c.At = max(min(c.At, n-1), 0)
	c.pager.Reveal(c.At, c.At+1, height)
	c.pager.resize(n, height)
	return c.pager.Extent
}
