package view

import (
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A lesson is one entry of the retro: a row, and its details below the list.
type lesson struct {
	kind, name, figure, summary string
	color                       theme.Style // of the kind
	id                          gate.ID     // the item that Enter shows, if there is one
	more                        []gate.Row
	rates                       []namedRate
}

type namedRate struct {
	name string
	rate spc.Rate
}

func (l lesson) key() string { return l.kind + " " + l.name + " " + l.summary }

var retroTables = []struct {
	name    string
	lessons func(*retro.Report) []lesson
	terms   []Term
	empty   string
}{
	{"Lessons", lessons, lessonTerms, "Nothing to learn yet. Blocks, findings and files that keep failing are listed here."},
	{"Surprises", surprises, surpriseTerms, "No surprises: no plan that the plan gate passed failed verification, and no block was disputed."},
	{"Shadow rules", shadowRules, shadowTerms, "There are no shadow rules."},
	{"Grounding", groundings, groundingTerms, "No plan has been judged yet."},
}

// Retro shows patterns in past work, as of when it was opened.
type Retro struct {
	list[lesson]
	report  *retro.Report
	err     error
	studied time.Time
	table   int
}

// Show takes a report, or the reason why there is none.
func (r *Retro) Show(report retro.Report, err error, at time.Time) {
	r.report, r.err, r.studied, r.upToDate = &report, err, at, false
}

// Selected is the item behind the row under the cursor.
func (r *Retro) Selected() gate.ID {
	row, _ := r.selected()
	return row.id
}

// Move goes up and down a table, and sideways to the next.
func (r *Retro) Move(m widget.Motion) {
	if next := m.Cycle(r.table, len(retroTables)); next != r.table {
		r.table, r.upToDate, m = next, false, widget.Home
	}
	r.list.Move(m)
}

// Draw lists one table, with the selected row in full below it.
func (r *Retro) Draw(width, height int) []widget.Line {
	if r.report == nil {
		return Notice("Retro", "Reading the ledgers…", width, height)
	} else if r.err != nil {
		return Notice("Retro", r.err.Error(), width, height)
	}
	r.sync(0, func() []lesson {
		matches := r.matcher()
		return slices.DeleteFunc(retroTables[r.table].lessons(r.report), func(l lesson) bool { return !matches(l.kind, l.name, l.summary) })
	})
	var names []string
	for _, t := range retroTables {
		names = append(names, t.name)
	}
	box := widget.Box{Title: tabs(names, r.table, width-6), Color: theme.Accent, Note: muted(plain.Count(r.report.Units, "unit") + " at " + r.studied.Format("15:04"))}
	if n := len(r.report.Damaged); n > 0 {
		box.Note = widget.Text(theme.Warning, plain.Count(n, "damaged ledger"))
	}
	if row, ok := r.selected(); ok && height >= 2*minWorkHeight {
		box.Pinned = row.details(width-widget.Padding, min(height*2/5, 10))
	}
	kinds, subjects, figures := 0, 0, 0
	seen := r.cursor.Window(len(r.rows), box.Room(height))
	for _, row := range r.rows[seen.Top : seen.Top+seen.Shown] {
		kinds, subjects, figures = max(kinds, plainText(row.kind).Width()), max(subjects, plainText(row.name).Width()), max(figures, plainText(row.figure).Width())
	}
	return r.draw(table[lesson]{box: box, empty: widget.Wrap(theme.Muted, retroTables[r.table].empty, width-widget.Padding), row: func(row lesson) widget.Line {
		line := widget.Join(widget.Text(row.color, row.kind).Fit(kinds+2), plainText(row.name).Fit(min(subjects, 28, rowWidth(width)-kinds-figures-4)))
		if figures > 0 {
			line = widget.Join(line, bold(row.figure).Right(figures+2))
		}
		if rowWidth(width)-line.Width() < 12 {
			return line
		}
		return widget.Join(line, widget.Gap(2), muted(row.summary))
	}}, width, height)
}

func (l lesson) details(width, height int) []widget.Line {
	p := page{width: width}
	for _, r := range l.rates {
		line := widget.Join(muted(r.name).Fit(17), rateWithRange(r.rate).Fit(15), muted(r.rate.Counts()).Fit(10))
		if bar := width - line.Width(); bar >= 10 && r.rate.Of > 0 {
			line = widget.Join(line, interval(r.rate, nil, 1, bar))
		}
		p.add(line)
	}
	p.rows(slices.DeleteFunc(slices.Clone(l.more), func(row gate.Row) bool { return row.Texts[0].Text == "" }))
	if len(p.lines) > height {
		p.lines[height-1] = muted("… gd retro prints the rest")
	}
	return widget.Fill(p.lines, width, height)
}
