package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/gated-downshift/gd/gate"
)

// minWrapWidth is the least room that is worth wrapping text into.
const minWrapWidth = 20

// Table prints rows in aligned columns. A heading that starts with ">" aligns its column to the right, and headings
// that are all empty are left out. On a terminal the last column wraps.
func (s *Screen) Table(headings []string, rows [][]gate.Text) {
	right, head := make([]bool, len(headings)), make([]gate.Text, len(headings))
	for i, heading := range headings {
		head[i].Text, right[i] = strings.CutPrefix(heading, ">")
		head[i].Tone = gate.ToneMuted
	}
	if strings.Trim(strings.Join(headings, ""), ">") != "" {
		rows = append([][]gate.Text{head}, rows...)
	}
	widths := make([]int, len(headings))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(oneLine(cell.Text)))
		}
	}
	for _, row := range rows {
		var b strings.Builder
		for i, cell := range row {
			text := oneLine(cell.Text)
			pad := strings.Repeat(" ", widths[i]-ansi.StringWidth(text))
			switch {
			case text == "":
				b.WriteString(pad)
			case right[i]:
				b.WriteString(pad + s.paint(cell.Tone, text))
			case i == len(headings)-1:
				b.WriteString(s.hang(ansi.StringWidth(b.String()), cell.Tone, text))
			default:
				b.WriteString(s.paint(cell.Tone, text) + pad)
			}
			b.WriteString("  ")
		}
		s.put(strings.TrimRight(b.String(), " ") + "\n")
	}
}

func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(gate.Visible(text))
}

// hang paints safe text that starts in some column, and keeps its further lines in that column.
func (s *Screen) hang(column int, tone gate.Tone, safe string) string {
	var lines []string
	for line := range strings.SplitSeq(safe, "\n") {
		switch room := s.width - column; {
		case room < minWrapWidth:
		case tone == gate.ToneCode: // a command's spaces are part of it
			line = ansi.Hardwrap(line, room, true)
		default:
			line = ansi.Wrap(line, room, "")
		}
		for part := range strings.SplitSeq(line, "\n") {
			lines = append(lines, s.paint(tone, part))
		}
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", column))
}

// Rows prints labelled paragraphs, as on a card. A row with none is a heading.
func (s *Screen) Rows(rows []gate.Row) {
	width := 0
	for _, row := range rows {
		if len(row.Texts) > 0 {
			width = max(width, ansi.StringWidth(oneLine(row.Label)))
		}
	}
	for _, row := range rows {
		label := oneLine(row.Label)
		if len(row.Texts) == 0 {
			s.Heading(label)
		}
		for _, text := range row.Texts {
			pad := strings.Repeat(" ", width-ansi.StringWidth(label)+2)
			s.put("  " + s.paint(gate.ToneMuted, label) + pad + s.hang(width+4, text.Tone, gate.Visible(text.Text)) + "\n")
			label = ""
		}
	}
}

// Heading starts a section, set off from any that came before.
func (s *Screen) Heading(title string) {
	if s.started {
		s.Line()
	}
	s.Line(In(Strong, "%s", oneLine(title)))
}
