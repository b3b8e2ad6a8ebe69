package reader

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

func (r *Reader) goTo(file int) { r.at, r.anchor = file, -1 }

// Move moves the cursor. Past a file's end it goes on in the next, and Left and Right turn to another file.
func (r *Reader) Move(m widget.Motion) {
	f := r.file()
	by := map[widget.Motion]int{widget.Up: -1, widget.Down: 1, widget.PageUp: 2 - r.height, widget.PageDown: r.height - 2, widget.Home: -len(f.rows), widget.End: len(f.rows)}[m]
	leaves := r.anchor < 0 && m != widget.Home && m != widget.End
	switch {
	case m == widget.Left || m == widget.Right:
		r.goTo(m.Cycle(r.at, len(r.files)))
	case leaves && by > 0 && f.cursor == len(f.rows)-1 && r.at < len(r.files)-1:
		r.goTo(r.at + 1)
		r.file().moveTo(0)
	case leaves && by < 0 && f.cursor == 0 && r.at > 0:
		r.goTo(r.at - 1)
		r.file().moveTo(len(r.file().rows))
	default:
		if m == widget.PageDown || m == widget.PageUp {
			f.top = max(min(f.top+by, len(f.rows)-r.height), 0)
		}
		f.moveTo(f.cursor + by)
	}
}

// seek goes to the next row that fits, or by -1 to the one before, through all the files that may have one and round
// again. It reports whether there is any.
func (r *Reader) seek(by int, mayHave func(*file) bool, fits func(*file, row) bool) bool {
	for turn := 0; turn <= len(r.files); turn++ {
		at := ((r.at+turn*by)%len(r.files) + len(r.files)) % len(r.files)
		if !mayHave(r.files[at]) {
			continue
		}
		f := r.laidOut(at)
		i := f.cursor + by
		if turn > 0 {
			i = max(-by, 0) * (len(f.rows) - 1)
		}
		for ; i >= 0 && i < len(f.rows); i += by {
			if fits(f, f.rows[i]) {
				if at != r.at || i < f.top || i > f.top+r.height*2/3 {
					f.top = max(i-r.height/3, 0)
				}
				r.goTo(at)
				f.moveTo(i)
				return true
			}
		}
	}
	return false
}

// NextHunk goes to the next change, or by -1 to the one before.
func (r *Reader) NextHunk(by int) bool {
	return r.seek(by, func(f *file) bool { return !f.folded }, func(_ *file, at row) bool { return at.startsHunk })
}

// NextNote goes to the next doubt, finding or remark, or by -1 to the one before.
func (r *Reader) NextNote(by int) bool {
	return r.seek(by, func(f *file) bool { return len(f.Notes)+r.remarksOn(f) > 0 }, func(_ *file, at row) bool { return at.startsNote })
}

func (r *Reader) remarksOn(f *file) int {
	return len(slices.DeleteFunc(slices.Clone(r.Remarks), func(remark gate.Remark) bool { return remark.Path != f.Diff.Path() }))
}

// NextMatch goes to the next line that has the query, or by -1 to the one before. It unfolds a file for that.
func (r *Reader) NextMatch(by int) bool {
	query := r.Query.String()
	has := func(l gate.PatchLine) bool { return len(matches(l.Text, query)) > 0 }
	return query != "" && r.seek(by, func(f *file) bool {
		found := f.context > 0 || slices.ContainsFunc(f.Diff.Hunks, func(h gate.Hunk) bool { return slices.ContainsFunc(h.Lines, has) })
		if found && f.folded {
			f.folded, f.rows = false, nil
		}
		return found
	}, func(f *file, at row) bool {
		return at.isCode() && (has(*f.lines[at.first()].PatchLine) || has(*f.lines[at.line()].PatchLine))
	})
}

// matches gives the bytes at which a query starts in a text. One in lower case matches ASCII letters of either case.
func matches(text, query string) (starts []int) {
	if query == strings.ToLower(query) {
		text = strings.Map(func(r rune) rune {
			if r >= 'A' && r <= 'Z' {
				return r - 'A' + 'a'
			}
			return r
		}, text)
	}
	for at := 0; query != ""; at += len(query) {
		next := strings.Index(text[at:], query)
		if next < 0 {
			break
		}
		at += next
		starts = append(starts, at)
	}
	return starts
}

// IsSelecting reports whether a range has been begun.
func (r *Reader) IsSelecting() bool { return r.anchor >= 0 }

// ToggleRange begins a range of lines at the cursor, or drops it.
func (r *Reader) ToggleRange() {
	if r.anchor >= 0 {
		r.anchor = -1
	} else {
		r.anchor = r.file().cursor
	}
}

func (r *Reader) selection() (from, to int) {
	f := r.file()
	if r.anchor < 0 {
		return f.cursor, f.cursor
	}
	return min(r.anchor, f.cursor), min(max(r.anchor, f.cursor), len(f.rows)-1)
}

// Line is the cursor's line in the new file.
func (r *Reader) Line() int { return max(r.file().place.New, 1) }

// Remark is the remark under the cursor, or else one with no text on the selected lines. On a note it is on the line
// above, and with no such line on the whole file.
func (r *Reader) Remark() gate.Remark {
	f := r.file()
	if at := f.rows[f.cursor].remark; at > 0 && r.anchor < 0 {
		return r.Remarks[at-1]
	}
	from, to := r.selection()
	for from > 0 && from == to && !f.rows[from].isCode() {
		from, to = from-1, to-1
	}
	var lines []int
	for _, selected := range f.rows[from : to+1] {
		if selected.isCode() {
			lines = append(lines, selected.line())
		}
		if selected.isCode() && from != to {
			lines = append(lines, selected.first())
		}
	}
	slices.Sort(lines)
	remark := gate.Remark{Path: f.Diff.Path()}
	for _, at := range slices.Compact(lines) {
		l := f.lines[at]
		if remark.Quote = append(remark.Quote, string(l.Kind)+l.Text); remark.Line == 0 {
			remark.Line = max(l.New, 1)
		}
	}
	return remark
}
