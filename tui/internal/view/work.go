package view

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

type workRow struct {
	item *gate.Item
	// branch joins a task to its feature, or shows whether a feature is folded.
	branch string
}

func (r workRow) key() string { return string(r.item.ID) }

// A group is a plan alone, or a feature with its tasks.
type group struct {
	head  *gate.Item
	tasks []*gate.Item
	// first is the member that is most urgent, and decides the group's place in the list.
	first *gate.Item
}

// byUrgency puts what needs the person first, and of that what has waited longest. The rest go by name, so that rows
// do not trade places with every event.
func (s *State) byUrgency(a, b *gate.Item) int {
	order := cmp.Compare(s.styleOf(a).urgency, s.styleOf(b).urgency)
	if order == 0 && a.State == gate.StateWaiting {
		order = a.Since.Compare(b.Since)
	}
	return cmp.Or(order, cmp.Compare(a.ID, b.ID))
}

func (s *State) groups() []*group {
	items := s.Open
	var all []*group
	features := map[gate.ID]*group{}
	for i := range items {
		if item := &items[i]; item.Kind == gate.KindFeature {
			features[item.ID] = &group{head: item, first: item}
			all = append(all, features[item.ID])
		}
	}
	for i := range items {
		item := &items[i]
		switch feature := features[item.Feature]; {
		case item.Kind == gate.KindFeature:
		case feature == nil:
			all = append(all, &group{head: item, first: item})
		default:
			if feature.tasks = append(feature.tasks, item); s.byUrgency(item, feature.first) < 0 {
				feature.first = item
			}
		}
	}
	for _, g := range all {
		slices.SortFunc(g.tasks, s.byUrgency)
	}
	slices.SortFunc(all, func(a, b *group) int { return s.byUrgency(a.first, b.first) })
	return all
}

func (l *Line) build() []workRow {
	matchesText := l.matcher()
	matches := func(item *gate.Item) bool {
		return matchesText(string(item.ID), item.Title, item.Summary, string(item.Station), string(item.State), string(item.Feature))
	}
	var rows []workRow
	listed := map[gate.ID]bool{}
	for _, g := range l.state.groups() {
		listed[g.head.ID] = true
		rows = append(rows, g.rows(matches, l.folded[g.head.ID])...)
	}
	for i := range l.state.Finished {
		if item := &l.state.Finished[i]; l.finished && !listed[item.ID] && matches(item) {
			rows = append(rows, workRow{item: item})
		}
	}
	return rows
}

func (g *group) rows(matches func(*gate.Item) bool, folded bool) []workRow {
	rows := []workRow{{item: g.head}}
	for _, task := range g.tasks {
		// Folding never hides a decision.
		if matches(task) && (!folded || task.State == gate.StateWaiting) {
			rows = append(rows, workRow{task, "├ "})
		}
	}
	if len(rows) > 1 {
		rows[len(rows)-1].branch = "└ "
	} else if !matches(g.head) {
		return nil
	}
	if g.head.Kind == gate.KindFeature {
		if rows[0].branch = "▾ "; folded {
			rows[0].branch = "▸ "
		}
	}
	return rows
}

func (l *Line) name(row workRow) widget.Line {
	st, id := l.state.status(row.item), string(row.item.ID)
	style := theme.Plain
	if row.item.State == gate.StateWaiting {
		style = theme.Bold
	}
	switch {
	case row.item.Kind == gate.KindFeature:
		return widget.Join(st.mark(), widget.Text(theme.Special|style, id), muted(" "+row.branch).Slice(0, 2))
	case row.branch != "":
		return widget.Join(faint(row.branch), st.mark(), muted(row.item.Task+" "), widget.Text(style, id))
	}
	return widget.Join(st.mark(), widget.Text(style, id))
}

// minSummaryWidth fits "needs your go: spend". If long names leave less room, the station's column is dropped.
const minSummaryWidth = 20

func (l *Line) work(width, height int) []widget.Line {
	room := rowWidth(width)
	names := 14
	seen := l.cursor.Window(len(l.rows), height-2)
	for _, row := range l.rows[seen.Top : seen.Top+seen.Shown] {
		names = max(names, l.name(row).Width())
	}
	names = min(names, room*2/5+2, 40)

	t := table[workRow]{box: widget.Box{Title: bold("Work"), Color: theme.Accent}, empty: l.firstSteps(width - widget.Padding)}
	if n := len(l.state.Waiting()); n > 0 {
		t.box.Title = joinWithDots(t.box.Title, widget.Text(theme.Warning|theme.Bold, NeedYou(n)))
	}
	if l.finished {
		t.box.Note = muted("with finished work")
	}
	t.row = func(row workRow) widget.Line {
		st := l.state.status(row.item)
		line := widget.Join(l.name(row).Fit(names), widget.Gap(2))
		if room < 52 {
			return widget.Join(line, st.words())
		}
		if room-line.Width()-9-7 >= minSummaryWidth {
			line = widget.Join(line, plainText(stationName(row.item.Station)).Fit(9))
		}
		if rest := room - line.Width() - 7; rest >= 64 && !st.long {
			line = widget.Join(line, st.words().Fit(min(rest*2/5, 48)), widget.Gap(2), muted(row.item.Title))
		} else {
			line = widget.Join(line, st.words())
		}
		return widget.Spread(line, muted(st.when), room)
	}
	return l.draw(t, width, height)
}

func (l *Line) firstSteps(width int) []widget.Line {
	p := page{width: width}
	p.paragraph(theme.Bold, "Nothing is on the line.")
	p.space()
	p.hang(widget.Text(theme.Accent, "1 "), theme.Plain, "Press N, or ask Claude Code, for a change in your own words.")
	p.hang(widget.Text(theme.Accent, "2 "), theme.Plain, "Its plan shows here as it is checked and reviewed.")
	p.hang(widget.Text(theme.Accent, "3 "), theme.Plain, "When the bell rings, g opens the card and y approves it.")
	p.space()
	p.hang(muted("To write a plan yourself: "), theme.Code, "gd new plan ID")
	return p.lines
}
