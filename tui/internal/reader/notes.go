package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A note is the rows of some words that stand under one line of the new file.
type note struct {
	line int
	rows []row
}

func wordRows(lines []widget.Line) []row {
	rows := make([]row, len(lines))
	for i, words := range lines {
		rows[i] = row{old: -1, now: -1, words: words}
	}
	return rows
}

// preface has what git says of the file as a whole, and why its lines are not shown.
func (f *file) preface() []row {
	var lines []widget.Line
	for _, text := range f.Diff.Notes {
		if !strings.HasSuffix(text, " file mode 100644") {
			lines = append(lines, widget.Wrap(theme.Muted, text, f.width)...)
		}
	}
	if f.folded {
		why := "Folded"
		if f.Unloaded {
			why = "Too big to show at once"
			if f.Added+f.Removed == 0 {
				why = "Not read as text yet"
			}
		} else if f.Class == gate.FileGenerated {
			why = "Generated"
		}
		lines = append(lines, widget.Wrap(theme.Muted, "▸ "+why+". Enter shows it.", f.width)...)
	}
	return wordRows(lines)
}

func (f *file) gap(next *line) widget.Line {
	words := widget.Between(widget.Gap(1), widget.Text(theme.Faint, "┄┄┄"), widget.Text(theme.Muted, plain.Count(next.skipped, "line")), widget.Text(theme.Special|theme.Verbatim, next.section))
	words = words.Cut(f.width - 1)
	return widget.Join(words, widget.Gap(1), widget.Repeat(theme.Faint, "┄", f.width-words.Width()-1))
}

// notes lays out gd's notes on the file and the person's remarks, in the order of their lines.
func (f *file) notes(remarks []gate.Remark) []note {
	var notes []note
	for _, n := range f.Notes {
		color := theme.Accent
		if len(n.Texts) > 0 && n.Texts[0].Tone != gate.TonePlain {
			color = view.Color(n.Texts[0].Tone)
		}
		notes = append(notes, note{n.Line, f.box(color, "◆ "+n.Label, n.Line, n.Texts)})
	}
	for i, r := range remarks {
		if r.Path != f.Diff.Path() {
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(r.Quote), func(q string) bool { return strings.HasPrefix(q, string(gate.LineRemoved)) })
		last := r.Line + len(kept) - 1 // the line before, if all were removed
		label := "› your remark"
		if len(r.Quote) > 1 {
			label += " on " + plain.Count(len(r.Quote), "line")
		}
		rows := f.box(theme.Special, label, r.Line, []gate.Text{{Text: r.Text}})
		for j := range rows {
			rows[j].remark = i + 1
		}
		if len(kept) == 0 {
			last = r.Line
		}
		notes = append(notes, note{last, rows})
	}
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.line, b.line) })
	return notes
}

// box sets words off from the code by a bar, which no line of code starts with.
func (f *file) box(color theme.Style, label string, at int, texts []gate.Text) []row {
	head := widget.Text(color|theme.Bold, label)
	if at > 0 {
		head = widget.Join(head, widget.Text(theme.Muted, fmt.Sprint(" · line ", at)))
	}
	indent := min(f.width/8, 9)
	lines := []widget.Line{head}
	for _, text := range texts {
		lines = append(lines, widget.Wrap(view.Color(text.Tone)|theme.Verbatim, text.Text, min(f.width-indent-2, 100))...)
	}
	for i := range lines {
		lines[i] = widget.Join(widget.Gap(indent), widget.Text(color, "┃ "), lines[i])
	}
	rows := wordRows(lines)
	rows[0].startsNote = true
	return rows
}
