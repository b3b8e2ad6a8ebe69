package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A Filter narrows a pane to the rows that contain every one of its words, in any case.
type Filter struct{ widget.Field }

// Query gives a pane's filter. A pane that cannot be filtered lacks this method.
func (f *Filter) Query() *Filter { return f }

func (f *Filter) matcher() func(texts ...string) bool {
	words := strings.Fields(strings.ToLower(f.String()))
	return func(texts ...string) bool {
		if len(words) == 0 {
			return true
		}
		text := strings.ToLower(strings.Join(texts, " "))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
}

// A list is rows with a cursor. It builds them only when the state or the filter changes, and draws only those on
// screen. Once the person has moved the cursor, it stays with its row wherever that goes.
type list[Row interface{ key() string }] struct {
	Filter
	rows   []Row
	cursor widget.Cursor
	moved  bool

	upToDate bool
	version  int
	query    string
}

func (l *list[Row]) sync(version int, build func() []Row) {
	query := l.String()
	if l.upToDate && l.version == version && l.query == query {
		return
	}
	was, hadSelection := l.selected()
	l.rows, l.upToDate, l.version = build(), true, version
	if hadSelection && (l.moved || l.query != "" && query == "") {
		key := was.key()
		if at := slices.IndexFunc(l.rows, func(row Row) bool { return row.key() == key }); at >= 0 {
			l.cursor.At, l.moved = at, true
		}
	}
	l.query, l.cursor.At = query, max(min(l.cursor.At, len(l.rows)-1), 0)
}

// Move moves the cursor.
func (l *list[Row]) Move(m widget.Motion) {
	l.cursor.Move(m, len(l.rows))
	l.moved = m != widget.Home
}

func (l *list[Row]) selected() (row Row, ok bool) {
	if l.cursor.At >= len(l.rows) {
		return row, false
	}
	return l.rows[l.cursor.At], true
}

// A table is how a list looks.
type table[Row any] struct {
	box   widget.Box
	head  widget.Line
	row   func(Row) widget.Line
	empty []widget.Line
}

// rowWidth is the room for a row in a list of this width.
func rowWidth(width int) int { return width - widget.Padding - 2 }

func (l *list[Row]) draw(t table[Row], width, height int) []widget.Line {
	if l.query != "" {
		t.box.Note = widget.Text(theme.Accent, "/"+l.query).Cut(width / 3)
		t.empty = widget.Wrap(theme.Muted, "Nothing matches. Esc clears the filter.", width-widget.Padding)
	}
	if len(l.rows) == 0 {
		return t.box.Draw(t.empty, width, height)
	}
	var body []widget.Line
	if len(t.head) > 0 {
		body = append(body, withCursor(t.head, false, width-widget.Padding))
	}
	seen := l.cursor.Window(len(l.rows), t.box.Room(height)-len(body))
	for i := seen.Top; i < seen.Top+seen.Shown; i++ {
		body = append(body, withCursor(t.row(l.rows[i]), i == l.cursor.At, width-widget.Padding))
	}
	if t.box.Bar = seen; seen.Scrolls() {
		t.box.Foot = muted(fmt.Sprintf("%d of %d", l.cursor.At+1, seen.Total))
	}
	return t.box.Draw(body, width, height)
}

// withCursor leaves room before a row for the cursor, which is a glyph as well as a colour.
func withCursor(row widget.Line, selected bool, width int) widget.Line {
	if !selected {
		return widget.Join(widget.Gap(2), row)
	}
	return widget.Join(widget.Text(theme.Accent|theme.Bold, "› "), row).Fit(width).Marked(theme.Selected)
}
