package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

func itemTitle(item *gate.Item) widget.Line {
	title := joinWithDots(bold(string(item.ID)), muted(string(item.Kind)), muted(string(item.Tier)))
	if item.Feature != "" {
		title = joinWithDots(title, widget.Text(theme.Special, item.Task+" of "+string(item.Feature)))
	}
	if item.Prototype {
		title = joinWithDots(title, widget.Text(theme.Warning, "prototype"))
	}
	return title
}

// writeStatus answers "why is it here, and what do I do?".
func (s *State) writeStatus(p *page, item *gate.Item) {
	label := func(text string) widget.Line { return muted(text).Fit(7) }
	if item.Title != "" {
		// A long request must not push the answer off screen. The plan has all of it.
		asked := widget.Wrap(theme.Plain, item.Title, p.width-7)
		if len(asked) > 2 {
			asked = []widget.Line{asked[0], widget.Join(asked[1].Slice(0, p.width-8), muted("…"))}
		}
		p.add(widget.Hang(label("Asked"), asked)...)
	}
	st := s.status(item)
	p.hang(widget.Join(label("Now"), st.mark()), st.color, st.summary)
	if agent, ok := s.Agent(item.ID); ok {
		p.hang(label("Agent"), theme.Plain, fmt.Sprintf("the %s, on %s since %s", agent.Role, modelName(agent.Model), s.timeOrDate(agent.Since, "15:04:05")))
	}
	if next, key := s.nextStep(item); next != "" {
		if p.hang(label("Next"), theme.Bold, next); key != nil {
			p.add(widget.Join(label(""), key))
		}
	}
	if len(item.Findings) > 0 {
		p.space()
		p.findings(item.Findings, theme.Bad, "✗")
	}
}

// nextStep says who acts next, and which key does it from the dashboard. The gate's steps are worded for Claude Code,
// so they are labelled as such.
func (s *State) nextStep(item *gate.Item) (string, widget.Line) {
	if item.WaitingFor != "" {
		return "It waits for your decision.", Hint{Key: "g", Label: "opens the " + string(item.WaitingFor) + " card"}.Line()
	}
	if slices.ContainsFunc(s.Open, func(task gate.Item) bool { return task.Feature == item.ID && task.WaitingFor == gate.CardSpend }) {
		return "One of its tasks waits for your decision.", Hint{Key: "g", Label: "opens the spend card"}.Line()
	}
	switch run := s.RunItem(item.ID); {
	case isStuck(run):
		return stuckStep(run)
	case run.Next != "" && run.Needs != gate.NeedsAuthor:
		return run.Next, nil
	}
	if len(item.Steps) == 0 || item.Steps[0].Action == gate.ActionWait || item.Steps[0].Action == gate.ActionDecide {
		return item.Next, nil
	}
	var key widget.Line
	if step := item.Steps[0]; step.Job != nil {
		key = Hint{Key: "r", Label: "runs it from here"}.Line()
	} else if step.Action == gate.ActionWrite {
		key = Hint{Key: "e", Label: "edits it from here"}.Line()
	}
	return "For Claude Code: " + item.Next, key
}

// taskGraph draws each task under the last task that it needs, and names all that it needs.
func (s *State) taskGraph(p *page, tasks []gate.Task) {
	if len(tasks) == 0 {
		return
	}
	p.heading("Tasks")
	const root = -1
	children, place := map[int][]int{}, map[string]int{}
	for i, task := range tasks {
		// Only earlier tasks are placed yet, so a graph with a cycle still gives a tree.
		parent := root
		for _, id := range task.DependsOn {
			if at, ok := place[id]; ok {
				parent = max(parent, at)
			}
		}
		children[parent], place[task.ID] = append(children[parent], i), i
	}
	var walk func(parent int, indent string)
	walk = func(parent int, indent string) {
		for n, i := range children[parent] {
			branch, below := "├─", "│ "
			if parent == root || len(indent) > p.width/2 {
				branch, below = "", ""
			} else if n == len(children[parent])-1 {
				branch, below = "└─", "  "
			}
			p.add(s.taskLine(faint(indent+branch), tasks[i], p.width))
			walk(i, indent+below)
		}
	}
	walk(root, "")
}

func (s *State) taskLine(branch widget.Line, task gate.Task, width int) widget.Line {
	st := status{stateStyle: styleReady, summary: "no plan yet"}
	if task.Done {
		st = status{stateStyle: styleDone, summary: styleDone.meaning}
	} else if at := slices.IndexFunc(s.Open, func(item gate.Item) bool { return item.ID == task.Plan }); at >= 0 {
		st = s.status(&s.Open[at])
	} else if task.Plan != "" {
		st.summary = string(task.Plan)
	}
	column := min(max(width-minSummaryWidth-2, width/2), width*2/3, 64)
	line := widget.Join(branch, st.mark(), bold(task.ID), plainText(" "+task.Title))
	if len(task.DependsOn) > 0 {
		needs := muted(" ← " + strings.Join(task.DependsOn, ", ")).Cut(width / 4)
		line = widget.Join(line.Cut(column-needs.Width()), needs)
	}
	return widget.Join(line.Fit(column), widget.Gap(2), st.words())
}

// route draws the ten stations with one item's progress, and names those that this clone has not seen it pass.
func (s *State) route(detail *gate.Detail, width int) (lines []widget.Line, skipped widget.Line) {
	st := s.status(&detail.Item)
	var names, track, here widget.Line
	marked := map[gate.Mark][]string{}
	for _, stop := range detail.Route {
		text, column := stationName(stop.Station), columnWidth(stop.Station, width)
		name, part := muted(text), segment(theme.Faint, "━", muted("○"), column)
		switch marked[stop.Mark] = append(marked[stop.Mark], text); stop.Mark {
		case gate.MarkPassed:
			name, part = plainText(text), segment(theme.Good, "━", widget.Text(theme.Good|theme.Bold, "✓"), column)
		case gate.MarkSkipped:
			name, part = faint(text), segment(theme.Faint, "┄", faint("·"), column)
		case gate.MarkReported:
			name, part = plainText(text), segment(theme.Muted, "━", muted("✓"), column)
		case gate.MarkNotKnown:
			name, part = faint(text), segment(theme.Faint, "┄", muted("?"), column)
		case gate.MarkHere:
			if st.glyph == styleReady.glyph {
				st.color, st.glyph = theme.Accent, "●" // ○ would look like a station that is still ahead
			}
			name, part = widget.Text(st.color|theme.Bold, text), segment(theme.Faint, "━", widget.Text(st.color|theme.Bold, st.glyph), column)
			here = widget.Join(widget.Gap(min(track.Width()+(column-len(text))/2, width-len(text))), name)
		}
		names, track = widget.Join(names, name.Center(column)), widget.Join(track, part)
	}
	if width <= 70 {
		names = here
	}
	for _, mark := range []gate.Mark{gate.MarkReported, gate.MarkNotKnown, gate.MarkSkipped} {
		if len(marked[mark]) > 0 {
			skipped = joinWithDots(skipped, muted(strings.ReplaceAll(string(mark), "_", " ")+": "+strings.Join(marked[mark], ", ")))
		}
	}
	return []widget.Line{names, track}, skipped
}
