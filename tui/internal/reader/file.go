package reader

import (
	"math"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A file is one changed file, with the person's place in it.
type file struct {
	gate.ChangedFile
	folded bool
	// text is the new content by line, once it is loaded, and context how much more of it is shown around each hunk.
	text    []string
	context int

	// rows are made from lines for one width, in one column or split in two.
	lines []line
	rows  []row
	width int
	split bool

	cursor, top int
	// place is the cursor's line when the rows were last made, to which it goes back when they are made again.
	place gate.PatchLine
}

// A line is one line of code that is shown.
type line struct {
	*gate.PatchLine
	// skipped counts the unchanged lines before it that are not shown, and section names the function that it is in.
	skipped int
	section string
	// twin is the line that this one replaces or is replaced by, or -1.
	twin int
	// styles has one for each byte, once the line has been looked at.
	styles []theme.Style
}

// A row is a line of code, two side by side, or one line of words about them.
type row struct {
	// old and now are places in lines. They are the same for a row of one line, and -1 where there is none.
	old, now int
	words    widget.Line
	// gap is set for the row that stands for the lines left out before this one.
	gap *line
	// remark is the place among the unsent remarks of the one that the words belong to, plus 1.
	remark int
	// startsHunk and startsNote mark where the keys for those stop.
	startsHunk, startsNote bool
}

func (r row) isCode() bool { return r.old >= 0 || r.now >= 0 }

// line is the row's line in the new file if it has one.
func (r row) line() int { return max(r.now, r.old) }

// first is its line in the old file if it has one.
func (r row) first() int {
	if r.old < 0 {
		return r.now
	}
	return r.old
}

func (f *file) take(whole gate.WholeFile) {
	if f.Unloaded {
		f.Diff.Hunks, f.Diff.Notes, f.Unloaded = whole.Diff.Hunks, whole.Diff.Notes, false
	}
	f.text, f.rows = []string{}, nil
	for text := range strings.Lines(whole.Text) {
		f.text = append(f.text, strings.TrimSuffix(text, "\n"))
	}
}

// gather lists the hunks' lines, with as many unchanged ones around them as have been asked for.
func (f *file) gather() {
	size := 0
	for _, hunk := range f.Diff.Hunks {
		size += len(hunk.Lines)
	}
	f.lines = make([]line, 0, size)
	next, shift, skipped := 1, 0, 0 // the first line of the new file that is not dealt with, and how far the old file is ahead there
	unchanged := func(end int, afterHunk, beforeHunk bool) {
		for n := next; n < end; n++ {
			if n <= len(f.text) && (afterHunk && n < next+f.context || beforeHunk && n >= end-f.context) {
				f.lines, skipped = append(f.lines, line{PatchLine: &gate.PatchLine{Kind: gate.LineUnchanged, Old: n + shift, New: n, Text: f.text[n-1]}, skipped: skipped, twin: -1}), 0
			} else {
				skipped++
			}
		}
	}
	for h, hunk := range f.Diff.Hunks {
		if len(hunk.Lines) == 0 {
			continue
		}
		first := hunk.Lines[0]
		shift = first.Old - first.New
		unchanged(first.New, h > 0, true)
		_, section, _ := strings.Cut(hunk.Header, " @@ ")
		for i := range hunk.Lines {
			l := &hunk.Lines[i]
			f.lines, skipped = append(f.lines, line{PatchLine: l, skipped: skipped, section: section, twin: -1}), 0
			if next, shift = l.New, l.Old-l.New; l.Kind != gate.LineRemoved {
				next++
			}
			switch l.Kind {
			case gate.LineAdded:
				shift--
			case gate.LineRemoved:
				shift++
			}
		}
	}
	unchanged(len(f.text)+1, true, false)
}

// run gives how many removed lines start at a place, and how many added ones follow them.
func (f *file) run(at int) (removed, added int) {
	is := func(i int, kind string) bool {
		return i < len(f.lines) && string(f.lines[i].Kind) == kind && (i == at || f.lines[i].skipped == 0)
	}
	for is(at+removed, string(gate.LineRemoved)) {
		removed++
	}
	for is(at+removed+added, string(gate.LineAdded)) {
		added++
	}
	return removed, added
}

// codeRows makes the rows of code, and pairs each removed line with the added one that replaces it.
func (f *file) codeRows() []row {
	rows := make([]row, 0, len(f.lines))
	for at := 0; at < len(f.lines); {
		removed, added := f.run(at)
		first := len(rows)
		for i := range min(removed, added) {
			f.lines[at+i].twin, f.lines[at+removed+i].twin = at+removed+i, at+i
		}
		for i := 0; f.split && i < max(removed, added); i++ {
			r := row{old: -1, now: -1}
			if i < removed {
				r.old = at + i
			}
			if i < added {
				r.now = at + removed + i
			}
			rows = append(rows, r)
		}
		size := max(removed+added, 1)
		for i := at; len(rows) == first || !f.split && i < at+size; i++ {
			rows = append(rows, row{old: i, now: i})
		}
		rows[first].startsHunk, at = removed+added > 0, at+size
	}
	return rows
}

// layOut makes the rows, and leaves the cursor on the line that it was on.
func (f *file) layOut(remarks []gate.Remark) {
	notes := f.notes(remarks)
	f.rows = f.preface()
	var code []row
	if !f.folded {
		f.gather()
		code = f.codeRows()
	}
	flush := func(before int) {
		for len(notes) > 0 && notes[0].line < before {
			f.rows, notes = append(f.rows, notes[0].rows...), notes[1:]
		}
	}
	f.rows = slices.Grow(f.rows, len(code)+len(f.Diff.Hunks))
	flush(1)
	onScreen, found := f.cursor-f.top, false
	for _, r := range code {
		l := f.lines[r.line()]
		if f.lines[r.first()].skipped > 0 {
			f.rows = append(f.rows, row{old: -1, now: -1, gap: &f.lines[r.first()]})
		}
		flush(l.New) // those on lines that are left out
		if !found && f.place.Kind != "" && l.New >= f.place.New && l.Old >= f.place.Old {
			f.cursor, f.top, found = len(f.rows), max(len(f.rows)-onScreen, 0), true
		}
		if f.rows = append(f.rows, r); l.Kind != gate.LineRemoved {
			flush(l.New + 1)
		}
	}
	flush(math.MaxInt)
	if len(f.rows) == 0 {
		f.rows = wordRows(widget.Wrap(theme.Muted, "No line has changed.", f.width))
	}
	f.moveTo(f.cursor)
}

func (f *file) moveTo(at int) {
	f.cursor = max(min(at, len(f.rows)-1), 0)
	f.top = min(f.top, f.cursor)
	for _, r := range slices.Backward(f.rows[:f.cursor+1]) {
		if r.isCode() {
			f.place = *f.lines[r.line()].PatchLine
			return
		}
	}
	f.place = gate.PatchLine{}
}
