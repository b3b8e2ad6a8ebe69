package widget

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

// A Field is a line of text that the person is typing. The zero value is empty and ready to use.
type Field struct {
	// Multiline keeps line breaks and tabs.
	Multiline bool
	input     textinput.Model
}

// textinput takes no line break or tab, so two characters that Unicode keeps for a program's own use stand for them.
var (
	hide   = strings.NewReplacer("\n", "\ufdd0", "\t", "\ufdd1")
	reveal = strings.NewReplacer("\ufdd0", "\n", "\ufdd1", "\t")
)

// String is what was typed.
func (f *Field) String() string { return reveal.Replace(f.input.Value()) }

// Clear empties the field.
func (f *Field) Clear() { f.input.Reset() }

// Insert types text at the cursor. Line breaks and tabs become spaces, unless it is Multiline. Other control characters are written out, as
// in `\x1b`, because textinput would drop them without a trace.
func (f *Field) Insert(text string) {
	if text = gate.Visible(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)); f.Multiline {
		text = hide.Replace(text)
	}
	// Without Paste, textinput would take the word "home" for the Home key.
	f.Press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

// Press applies an editing key, such as Backspace.
func (f *Field) Press(key tea.KeyMsg) {
	if !f.input.Focused() {
		f.input = textinput.New()
		f.input.Cursor.SetMode(cursor.CursorStatic)
		f.input.Focus()
	}
	f.input, _ = f.input.Update(key)
}

// Draw shows the text around the cursor in at most width cells. It does not use textinput's View, which would print
// invisible characters as they are.
func (f *Field) Draw(width int) Line {
	text, at := []rune(f.String()), f.input.Position()
	before := Text(theme.Plain, string(text[:at]))
	if over := before.Width() - (width - 2); over > 0 {
		before = Join(Text(theme.Muted, "…"), before.Slice(over+1, before.Width()))
	}
	return Join(before, Text(theme.Accent, "▏"), Text(theme.Plain, string(text[at:]))).Cut(width)
}

// DrawLines shows a multiline field in at most height lines, among them the cursor's.
func (f *Field) DrawLines(width, height int) []Line {
	text, at := []rune(f.String()), f.input.Position()
	before := strings.Split(string(text[:at]), "\n")
	after := strings.Split(string(text[at:]), "\n")
	var lines []Line
	add := func(texts []string) {
		for _, text := range texts {
			lines = append(lines, Text(theme.Verbatim, text).Split(width)...)
		}
	}
	add(before[:len(before)-1])
	left := Text(theme.Verbatim, before[len(before)-1])
	cursor := len(lines) + left.Width()/max(width, 1)
	lines = append(lines, Join(left, Text(theme.Accent, "▏"), Text(theme.Verbatim, after[0])).Split(width)...)
	add(after[1:])
	top := max(cursor-height+1, 0)
	return lines[top:min(top+height, len(lines))]
}
