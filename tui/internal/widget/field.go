package widget

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/tui/internal/theme"
)

// A Field is a line of text that the person is typing.
type Field struct {
	before, after []rune // the cursor
}

// String is what was typed.
func (f *Field) String() string { return string(f.before) + string(f.after) }

// Set replaces the text, and puts the cursor at its end.
func (f *Field) Set(text string) { f.before, f.after = []rune(text), nil }

// Insert types text at the cursor. Line breaks and tabs become spaces.
func (f *Field) Insert(text string) {
	f.before = append(f.before, []rune(strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ").Replace(text))...)
}

// Move moves the cursor.
func (f *Field) Move(m Motion) {
	all, at := slices.Concat(f.before, f.after), len(f.before)
	switch m {
	case Left:
		m = Up
	case Right:
		m = Down
	}
	at = m.from(at, 0, len(all))
	f.before, f.after = all[:at:at], all[at:]
}

// Backspace deletes the character before the cursor.
func (f *Field) Backspace() { f.before = f.before[:max(len(f.before)-1, 0)] }

// Delete deletes the character under the cursor.
func (f *Field) Delete() { f.after = f.after[min(1, len(f.after)):] }

// DeleteWord deletes the word before the cursor.
func (f *Field) DeleteWord() {
	text := strings.TrimRightFunc(string(f.before), unicode.IsSpace)
	f.before = []rune(strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }))
}

// DeleteToStart deletes all that is before the cursor.
func (f *Field) DeleteToStart() { f.before = nil }

// Draw shows the text around the cursor in at most width cells.
func (f *Field) Draw(width int) Line {
	before := Text(theme.Plain, string(f.before))
	if over := before.Width() - (width - 2); over > 0 {
		before = Join(Text(theme.Muted, "…"), before.Slice(over+1, before.Width()))
	}
	return Join(before, Text(theme.Accent, "▏"), Text(theme.Plain, string(f.after))).Cut(width)
}
