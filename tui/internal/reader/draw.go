package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

const (
	// listBeside is the width from which the list of files stands beside the code, and not above it.
	listBeside = 110
	// splitFrom is the width of the code from which old and new stand side by side.
	splitFrom = 150
)

// Title names the change and sums it up.
func (r *Reader) Title(width int) widget.Line {
	added, removed, read := 0, 0, 0
	for _, f := range r.files {
		if added, removed = added+f.Added, removed+f.Removed; f.Read {
			read++
		}
	}
	dot := widget.Text(theme.Muted, " · ")
	left := widget.Join(widget.Text(theme.Accent|theme.Bold|theme.Reverse, " gd "), widget.Gap(1), widget.Text(theme.Bold, string(r.ID)))
	if r.since {
		left = widget.Join(left, dot, widget.Text(theme.Warning|theme.Bold, "since you last looked"))
	} else if !r.Verified {
		left = widget.Join(left, dot, widget.Text(theme.Warning|theme.Bold, "not verified"))
	}
	var remarks widget.Line
	if n := len(r.Remarks); n > 0 {
		remarks = widget.Text(theme.Special, plain.Count(n, "remark"))
	}
	right := widget.Between(dot, remarks, widget.Text(theme.Muted, fmt.Sprintf("%d/%d read", read, len(r.files))), counts(added, removed))
	right = widget.Widest(width-left.Width()-2, right, remarks, nil)
	return widget.Spread(widget.Join(left, dot, widget.Text(theme.Muted|theme.Verbatim, r.Review.Title)), widget.Join(right, widget.Gap(1)), width)
}

func counts(added, removed int) widget.Line {
	var plus, minus widget.Line
	if added > 0 {
		plus = widget.Text(theme.Good, fmt.Sprint("+", added))
	}
	if removed > 0 {
		minus = widget.Text(theme.Bad, fmt.Sprint("-", removed))
	}
	return widget.Between(widget.Gap(1), plus, minus)
}

// Draw gives exactly width by height cells.
func (r *Reader) Draw(width, height int) []widget.Line {
	switch {
	case len(r.files) == 0:
		return widget.Fill([]widget.Line{nil, widget.Text(theme.Muted, " Nothing has changed yet.")}, width, height)
	case r.otherList || height < 12:
		return r.drawFile(width, height)
	case width < listBeside:
		rows := min(len(r.files), height/4)
		return slices.Concat(r.drawList(width, rows), r.drawFile(width, height-rows))
	}
	side := min(width/4, 44)
	rule := slices.Repeat([]widget.Line{widget.Text(theme.Faint, "│")}, height)
	list := append([]widget.Line{heading(widget.Text(theme.Bold, plain.Count(len(r.files), "file")), nil, side)}, r.drawList(side, height-1)...)
	return widget.Beside(widget.Beside(list, rule), r.drawFile(width-side-1, height))
}

func heading(left, right widget.Line, width int) widget.Line {
	if len(right) > 0 {
		right = widget.Join(widget.Gap(1), right, widget.Gap(1))
	}
	left = widget.Join(widget.Text(theme.Faint, "─ "), left.Cut(width-right.Width()-4), widget.Gap(1))
	return widget.Join(left, widget.Repeat(theme.Faint, "─", width-left.Width()-right.Width()), right).Fit(width)
}

func (r *Reader) drawList(width, height int) []widget.Line {
	top := max(min(r.at-height/2, len(r.files)-height), 0)
	var lines []widget.Line
	for i, f := range r.files[top:min(top+height, len(r.files))] {
		mark, name := widget.Gap(1), theme.Verbatim
		if f.Read {
			mark, name = widget.Text(theme.Good, "✓"), theme.Muted|theme.Verbatim
		}
		var notes, class widget.Line
		if n := len(f.Notes) + r.remarksOn(f); n > 0 {
			notes = widget.Text(theme.Warning, fmt.Sprint("◆", n))
		}
		if f.Class != gate.FileCode {
			class = widget.Text(theme.Muted, string(f.Class))
			if width < 40 {
				class = class.Slice(0, 3+strings.Count(string(f.Class), "test"))
			}
		}
		right := widget.Between(widget.Gap(1), notes, class, counts(f.Added, f.Removed))
		row := widget.Spread(widget.Join(mark, widget.Gap(1), tail(widget.Text(name, f.Diff.Path()), width-right.Width()-5)), right, width-2)
		if top+i == r.at {
			lines = append(lines, widget.Join(widget.Text(theme.Accent, "▶"), row, widget.Gap(1)).Marked(theme.Selected))
		} else {
			lines = append(lines, widget.Join(widget.Gap(1), row))
		}
	}
	return widget.Fill(lines, width, height)
}

// tail cuts a path at its start, since its end says more.
func tail(path widget.Line, width int) widget.Line {
	if over := path.Width() - max(width, 1); over > 0 {
		return widget.Join(widget.Text(theme.Muted, "…"), path.Slice(over+1, path.Width()))
	}
	return path
}

func (r *Reader) drawFile(width, height int) []widget.Line {
	r.width, r.height, r.split = width-1, max(height-1, 1), (width >= splitFrom) != r.otherSplit
	f, query := r.file(), r.Query.String()
	from, to := r.selection()
	drawn := map[int][]widget.Line{}
	draw := func(at int) []widget.Line {
		if drawn[at] == nil {
			marks, cursor := theme.Plain, widget.Gap(1)
			if at >= from && at <= to {
				marks, cursor = theme.Selected|theme.Bold, widget.Text(theme.Accent, "┃")
			}
			if at == f.cursor {
				cursor = widget.Text(theme.Accent|theme.Bold, "▶")
			}
			drawn[at] = widget.Hang(cursor, f.draw(f.rows[at], marks, query))
		}
		return drawn[at]
	}
	// Two rows stay in view on each side of the cursor, if there is room for them.
	last := min(f.cursor+min(2, r.height/4), len(f.rows)-1)
	first, used := last, len(draw(last))
	for f.top = max(min(f.top, f.cursor-min(2, r.height/4), len(f.rows)-r.height), 0); first > f.top && used+len(draw(first-1)) <= r.height; first-- {
		used += len(draw(first - 1))
	}
	f.top = min(first, f.cursor)

	state := ""
	if f.Diff.Old == "" {
		state = " new"
	} else if f.Diff.New == "" {
		state = " deleted"
	}
	place := widget.Text(theme.Muted, fmt.Sprintf("file %d/%d · %d%%", r.at+1, len(r.files), (f.cursor+1)*100/len(f.rows)))
	name := widget.Join(tail(widget.Text(theme.Code|theme.Bold, f.Diff.Path()), width-place.Width()-len(state)-6), widget.Text(theme.Muted, state))
	lines := []widget.Line{heading(name, place, width)}
	for at := f.top; at < len(f.rows) && len(lines) < height; at++ {
		lines = append(lines, draw(at)...)
	}
	return widget.Fill(lines, width, height)
}
