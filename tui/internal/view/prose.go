package view

import (
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A page is lines of one width, written from top to bottom.
type page struct {
	width int
	lines []widget.Line
	// markResults marks the texts of rows that passed or failed, so that the result does not depend on colour.
	markResults bool
}

func (p *page) add(lines ...widget.Line) { p.lines = append(p.lines, lines...) }

// space leaves one empty line, unless there is one already or the page is empty.
func (p *page) space() {
	if n := len(p.lines); n > 0 && len(p.lines[n-1]) > 0 {
		p.add(nil)
	}
}

func (p *page) paragraph(style theme.Style, text string) { p.add(widget.Wrap(style, text, p.width)...) }

// hang writes a paragraph after a label. Code is folded, so that it is shown whole.
func (p *page) hang(label widget.Line, style theme.Style, text string) {
	wrap := widget.Wrap
	if style.Color() == theme.Code {
		wrap = widget.Fold
	}
	p.add(widget.Hang(label, wrap(style, text, p.width-label.Width()))...)
}

func (p *page) heading(text string) {
	p.space()
	p.paragraph(theme.Special|theme.Bold, text)
	last := &p.lines[len(p.lines)-1]
	if rest := p.width - last.Width() - 1; rest > 0 {
		*last = widget.Join(*last, widget.Gap(1), widget.Repeat(theme.Faint, "─", rest))
	}
}

// rows writes labels in one column and their paragraphs in another, so that no text can be mistaken for a label.
// A label too long for its column stands on a line of its own.
func (p *page) rows(rows []gate.Row) {
	column := 0
	for _, row := range rows {
		if width := plainText(row.Label).Width() + 2; len(row.Texts) > 0 && width <= max(p.width/4, 12) {
			column = max(column, width)
		}
	}
	column = max(column, 2)
	for _, row := range rows {
		label := muted(row.Label)
		if len(row.Texts) == 0 {
			p.heading(row.Label)
		} else if label.Width()+2 > column {
			p.paragraph(theme.Muted, row.Label)
			label = nil
		}
		for _, text := range row.Texts {
			if label = label.Fit(column); p.markResults && (text.Tone == gate.ToneGood || text.Tone == gate.ToneBad) {
				_, mark := verdictMark(text.Tone == gate.ToneGood)
				label = widget.Join(label, mark)
			}
			p.hang(label, Color(text.Tone), text.Text)
			label = nil
		}
	}
}

func (p *page) findings(findings []gate.Finding, style theme.Style, glyph string) {
	for _, finding := range findings {
		name := widget.Text(style|theme.Bold, glyph+" "+string(finding.Rule))
		if where := widget.Text(theme.Code, finding.Path); name.Width()+2+where.Width() <= p.width {
			p.add(widget.Join(name, widget.Gap(2), where))
		} else {
			p.add(name)
			p.hang(widget.Gap(2), theme.Code, finding.Path)
		}
		p.hang(widget.Gap(2), theme.Plain, finding.Message)
		p.hang(widget.Text(theme.Good, "  fix: "), theme.Plain, finding.Fix)
	}
}

func verdictMark(pass bool) (theme.Style, widget.Line) {
	if pass {
		return theme.Good, widget.Text(theme.Good, "✓ ")
	}
	return theme.Bad, widget.Text(theme.Bad, "✗ ")
}

func (p *page) verdict(v gate.Verdict) {
	p.space()
	style, mark := verdictMark(v.Pass)
	if !v.Current {
		style, v.Title = theme.Muted, v.Title+" (on an earlier version)"
	}
	p.hang(mark, style|theme.Bold, v.Title)
	inner := page{width: p.width - 2}
	inner.rows(v.Rows)
	p.add(widget.Hang(widget.Gap(2), inner.lines)...)
}

// evidence writes a command and its output. If maxLines is positive, it keeps only about that many of the last lines.
func (p *page) evidence(e gate.Evidence, maxLines int) {
	p.space()
	style, mark := verdictMark(e.OK)
	p.add(widget.Join(mark, joinWithDots(widget.Text(style|theme.Bold, e.Label), muted("exit "+strconv.Itoa(e.Exit)))))
	p.hang(muted("  $ "), theme.Code, e.Command)
	output := strings.TrimRight(e.Output, "\r\n")
	if output == "" {
		return
	}
	lines := widget.Fold(theme.Plain, output, p.width-4)
	if over := len(lines) - maxLines; maxLines > 0 && over > 1 {
		lines = append([]widget.Line{muted("… " + plain.Count(over, "more line") + " under Evidence")}, lines[over:]...)
	}
	for _, line := range lines {
		p.add(widget.Join(faint("  │ "), line))
	}
}
