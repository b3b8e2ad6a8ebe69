package reader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/lexer"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

const (
	// chunk is how many lines are coloured together. A comment or a string that starts before them may get the wrong colour.
	chunk = 64
	// longestLine is how many bytes of a line are shown.
	longestLine = 2000
)

var colors = map[lexer.Kind]theme.Style{
	lexer.Comment: theme.Muted, lexer.String: theme.Good, lexer.Keyword: theme.Special, lexer.Number: theme.Warning, lexer.Call: theme.Accent,
}

func (l line) shown() string { return strings.ToValidUTF8(l.Text[:min(len(l.Text), longestLine)], "") }

// color gives their styles to the lines around one. Each side is read apart, as the text that it is in its own file.
func (f *file) color(at int) {
	from, to := at, at+1
	for from > 0 && from > at-chunk && f.lines[from].skipped == 0 && f.lines[from-1].styles == nil {
		from--
	}
	for to < len(f.lines) && to < at+chunk && f.lines[to].skipped == 0 && f.lines[to].styles == nil {
		to++
	}
	for _, other := range []string{string(gate.LineAdded), string(gate.LineRemoved)} {
		var side []*line
		var text strings.Builder
		for i := from; i < to; i++ {
			if l := &f.lines[i]; string(l.Kind) != other {
				side = append(side, l)
				text.WriteString(l.shown() + "\n")
			}
		}
		if !slices.ContainsFunc(side, func(l *line) bool { return l.Kind != gate.LineUnchanged }) && other == string(gate.LineAdded) {
			continue
		}
		kinds := lexer.Colors(f.Diff.Path(), text.String())
		for _, l := range side {
			l.styles = make([]theme.Style, len(l.shown()))
			for i := range l.styles {
				l.styles[i] = colors[kinds[i]]
			}
			kinds = kinds[len(l.styles)+1:]
		}
	}
}

var word = regexp.MustCompile(`[\pL\pM\pN_]+|\s+|.`)

// markChanges marks the words of a line that its twin lacks, unless the two have little in common.
func markChanges(styles []theme.Style, text, twin string) {
	words := word.FindAllString(text, -1)
	size := func(words []string) int { return len(strings.Join(words, "")) }
	changes, changed := lcs.DiffLines(words, word.FindAllString(twin, -1)), 0
	for _, c := range changes {
		changed += size(words[c.Start:c.End])
	}
	if kept := len(strings.TrimSpace(text)) - changed; kept*5 < max(len(strings.TrimSpace(text)), len(strings.TrimSpace(twin)))*2 {
		return
	}
	for _, c := range changes {
		for i := size(words[:c.Start]); i < size(words[:c.End]); i++ {
			styles[i] |= theme.Changed
		}
	}
}

// code is one line in its colours, with its changed words and the query's matches marked.
func (f *file) code(at int, query string) widget.Line {
	if f.lines[at].styles == nil {
		f.color(at)
	}
	l := f.lines[at]
	text, styles := l.shown(), slices.Clone(l.styles)
	if l.twin >= 0 {
		markChanges(styles, text, f.lines[l.twin].shown())
	}
	for _, start := range matches(text, query) {
		for i := range len(query) {
			styles[start+i] = theme.Warning | theme.Reverse
		}
	}
	// A file with Windows line ends has one on every line. It is shown only where it is what has changed.
	if bare, ok := strings.CutSuffix(text, "\r"); ok && (l.twin < 0 || strings.HasSuffix(f.lines[l.twin].Text, "\r")) {
		text = bare
	}
	var code widget.Line
	for start := 0; start < len(text); {
		end := start + 1
		for end < len(text) && styles[end] == styles[start] {
			end++
		}
		code, start = append(code, widget.Text(styles[start]|theme.Verbatim, text[start:end])...), end
	}
	if more := len(l.Text) - longestLine; more > 0 {
		code = append(code, widget.Text(theme.Warning, " … "+plain.Count(more, "more byte"))...)
	}
	if l.NoNewline {
		code = append(code, widget.Text(theme.Muted, " (no newline at the end)")...)
	}
	return code
}

// cell draws one line after its numbers, in exactly width cells and as many lines as it needs.
func (f *file) cell(at int, numbers []int, marks theme.Style, query string, width int) []widget.Line {
	l := f.lines[at]
	last := f.lines[len(f.lines)-1]
	digits := len(strconv.Itoa(max(last.Old, last.New, 100)))
	ground, sign := theme.Plain, theme.Muted
	switch l.Kind {
	case gate.LineAdded:
		ground, sign = theme.Added, theme.Good
	case gate.LineRemoved:
		ground, sign = theme.Removed, theme.Bad
	}
	var gutter widget.Line
	for _, n := range numbers {
		number := ""
		if n > 0 {
			number = strconv.Itoa(n)
		}
		gutter = widget.Join(gutter, widget.Text(sign, number).Right(digits), widget.Gap(1))
	}
	room := width - gutter.Width() - 2
	lines := f.code(at, query).Split(room)
	for i, code := range lines {
		mark := widget.Text(sign|theme.Bold, string(l.Kind)+" ")
		if i > 0 {
			gutter, mark = widget.Gap(gutter.Width()), widget.Text(theme.Muted, "↳ ")
		}
		lines[i] = widget.Join(gutter.Marked(marks), widget.Join(mark, code.Fit(room)).Marked(ground))
	}
	return lines
}

// draw gives the lines of one row.
func (f *file) draw(r row, marks theme.Style, query string) []widget.Line {
	if r.gap != nil {
		return []widget.Line{f.gap(r.gap)}
	}
	if !r.isCode() {
		return []widget.Line{r.words}
	}
	if !f.split {
		l := f.lines[r.now]
		numbers := []int{l.Old, l.New}
		switch {
		case f.Diff.Old == "":
			numbers = numbers[1:]
		case f.Diff.New == "":
			numbers = numbers[:1]
		case l.Kind == gate.LineAdded:
			numbers[0] = 0
		case l.Kind == gate.LineRemoved:
			numbers[1] = 0
		}
		return f.cell(r.now, numbers, marks, query, f.width)
	}
	half := (f.width - 1) / 2
	var left, right []widget.Line
	if r.old >= 0 {
		left = f.cell(r.old, []int{f.lines[r.old].Old}, marks, query, half)
	}
	if r.now >= 0 {
		right = f.cell(r.now, []int{f.lines[r.now].New}, marks, query, f.width-1-half)
	}
	height := max(len(left), len(right))
	rule := slices.Repeat([]widget.Line{widget.Text(theme.Faint, "│")}, height)
	return widget.Beside(widget.Beside(widget.Fill(left, half, height), rule), widget.Fill(right, f.width-1-half, height))
}
