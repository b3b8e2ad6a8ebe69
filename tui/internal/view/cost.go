package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// The tables under the totals.
const (
	byItem = iota
	byRun
	offRoute
)

var costTables = []string{byItem: "By item", byRun: "Runs", offRoute: "Not on the routed model"}

// A costRow is an item's total, or one run.
type costRow struct {
	total *spc.Total
	run   *spc.PricedRun
}

func (r costRow) key() string {
	if r.run != nil {
		return r.run.ID + r.run.Role + r.run.At.String()
	}
	return r.total.Name
}

// Cost shows what the agents cost.
type Cost struct {
	list[costRow]
	state *State
	table int
}

// NewCost makes the Cost view.
func NewCost(state *State) *Cost { return &Cost{state: state} }

// Selected is the item of the row under the cursor.
func (c *Cost) Selected() gate.ID {
	switch row, ok := c.selected(); {
	case !ok:
		return ""
	case row.run != nil:
		return gate.ID(row.run.ID)
	default:
		return gate.ID(row.total.Name)
	}
}

// Move goes up and down a table, and sideways to the next.
func (c *Cost) Move(m widget.Motion) {
	if next := m.Cycle(c.table, len(costTables)); next != c.table {
		c.table, c.upToDate, m = next, false, widget.Home
	}
	c.list.Move(m)
}

func (c *Cost) build() []costRow {
	costs, matches := c.state.Costs, c.matcher()
	var rows []costRow
	if c.table == byItem {
		for i := range costs.ByItem {
			if total := &costs.ByItem[i]; matches(total.Name) {
				rows = append(rows, costRow{total: total})
			}
		}
		return rows
	}
	for i := range slices.Backward(costs.Runs) {
		if run := &costs.Runs[i]; (c.table == byRun || ranOnOtherModel(run)) && matches(run.ID, run.Role, run.Model, run.Routed) {
			rows = append(rows, costRow{run: run})
		}
	}
	return rows
}

func ranOnOtherModel(run *spc.PricedRun) bool { return run.Held != nil && !*run.Held }

// Draw puts the totals over a table, and leaves out the breakdowns where the table would have no room.
func (c *Cost) Draw(width, height int) []widget.Line {
	costs := c.state.Costs
	if costs == nil {
		return Notice("Cost", "Adding up the costs…", width, height)
	}
	if len(costs.Runs) == 0 && costs.Apart.Runs == 0 {
		return Notice("Cost", "No agent has run yet. Each run's tokens are read from its transcript, and priced here by the model that ran.", width, height)
	}
	c.sync(c.state.Version, c.build)
	top, half := totals(costs, width), width/2
	rows := min(max(len(costs.ByRole), len(costs.ByModel)), 6)
	parts := widget.Beside(breakdown("By role", costs.ByRole, half, rows), breakdown("By model", costs.ByModel, width-half, rows))
	if width < mediumWidth {
		parts = slices.Concat(breakdown("By role", costs.ByRole, width, len(costs.ByRole)), breakdown("By model", costs.ByModel, width, min(len(costs.ByModel), 6)))
	}
	if len(top)+len(parts)+minWorkHeight <= height {
		top = slices.Concat(top, parts)
	}
	t := c.items(width)
	if c.table != byItem {
		t = c.runs(width)
	}
	t.box = widget.Box{Title: tabs(costTables, c.table, width-6), Color: theme.Accent}
	return widget.Fill(slices.Concat(top, c.draw(t, width, height-len(top))), width, height)
}

// totalDollars marks a total that some runs are missing from.
func totalDollars(total spc.Total) string {
	if total.LowerBound && total.USD != nil {
		return cost(total.USD) + "+"
	}
	return cost(total.USD)
}

func totals(costs *spc.Costs, width int) []widget.Line {
	total, savings := costs.Total, costs.Savings
	p := page{width: width - widget.Padding}
	estimate := savings.Words(dollars)
	cells := max(plainText(totalDollars(total)).Width(), plainText(estimate).Width())
	figure := func(name string, color theme.Style, value, note string) {
		label := widget.Join(plainText(name).Fit(9), widget.Text(color|theme.Bold, value).Right(cells), widget.Gap(2))
		if width < mediumWidth {
			p.add(label)
			label = widget.Gap(2)
		}
		p.hang(label, theme.Muted, note)
	}
	note := plain.Count(total.Runs, "run")
	if total.NotHeld > 0 {
		note += fmt.Sprintf(" · %d not on the routed model", total.NotHeld)
	}
	if total.Unpriced > 0 {
		note += fmt.Sprintf(" · %d unpriced", total.Unpriced)
	}
	figure("Spent", theme.Plain, totalDollars(total), note)

	color, note := theme.Muted, "no executor run can be compared with its author's model yet"
	if savings.USD != nil {
		if color = theme.Good; *savings.USD < 0 {
			color = theme.Bad
		}
		side := "less"
		if savings.Gross < 0 {
			side = "more"
		}
		note = fmt.Sprintf("executors cost %s %s than the author's model would; the author, review and verification cost %s",
			dollars(math.Abs(savings.Gross)), side, dollars(savings.Overhead))
	}
	if n := savings.LeftOut - savings.NoAuthor; n > 0 {
		note += " · " + plain.Count(n, "item") + " left out"
	}
	figure("Estimate", color, estimate, note)
	if costs.Apart.Runs > 0 {
		figure("Apart", theme.Plain, totalDollars(costs.Apart), "sessions, for no item; in no other figure")
	}
	if savings.NoAuthor > 0 {
		p.paragraph(theme.Warning, "The author is not counted for "+plain.Count(savings.NoAuthor, "item")+", so the total is too low, and no saving is claimed there.")
	}
	return widget.Box{Title: bold("Cost"), Note: muted("list prices as of " + costs.AsOf)}.Draw(p.lines, width, len(p.lines)+2)
}

// costBar is a bar for a total, scaled to the costliest one.
func costBar(color theme.Style, total, costliest spc.Total, width int) widget.Line {
	if total.USD == nil || costliest.USD == nil {
		return widget.Gap(width)
	}
	return widget.Bar(color, *total.USD / *costliest.USD, width)
}

func modelName(model string) string { return strings.TrimPrefix(model, "claude-") }

func breakdown(title string, totals []spc.Total, width, rows int) []widget.Line {
	names := 8
	for _, total := range totals {
		names = max(names, min(plainText(modelName(total.Name)).Width(), width/3))
	}
	var body []widget.Line
	for _, total := range totals {
		figures := plainText(totalDollars(total)).Right(9)
		if width >= 48 {
			figures = widget.Join(muted(plain.Count(total.Runs, "run")).Right(11), figures)
		}
		bar := costBar(theme.Special, total, totals[0], width-widget.Padding-names-1-figures.Width())
		body = append(body, widget.Join(plainText(modelName(total.Name)).Fit(names), widget.Gap(1), bar, figures))
	}
	box := widget.Box{Title: bold(title)}
	if len(totals) > rows {
		box.Foot = muted(fmt.Sprintf("and %d cheaper", len(totals)-rows))
	}
	return box.Draw(body, width, rows+2)
}

// tokenColumns gives the token counts that fit, or their headings for nil.
func tokenColumns(tokens *spc.Tokens, width int) widget.Line {
	cells := []string{"in", "out", "cache read", "cache write"}
	if tokens != nil {
		cells = []string{shortCount(tokens.Input), shortCount(tokens.Output), shortCount(tokens.CacheRead), shortCount(tokens.CacheWrite)}
	}
	var line widget.Line
	if width >= mediumWidth {
		line = widget.Join(muted(cells[0]).Right(6), muted(cells[1]).Right(6))
	}
	if width >= wideWidth {
		line = widget.Join(line, muted(cells[2]).Right(12), muted(cells[3]).Right(13))
	}
	return line
}

func (c *Cost) items(width int) table[costRow] {
	room := rowWidth(width)
	names := min(room*2/5, 32)
	row := func(name widget.Line, bar func(int) widget.Line, runs, tokens, usd widget.Line) widget.Line {
		figures := widget.Join(runs.Right(5), tokens, usd.Right(9))
		return widget.Join(name.Fit(names), widget.Gap(1), bar(room-names-1-figures.Width()), figures)
	}
	return table[costRow]{
		head: row(muted("item"), widget.Gap, muted("runs"), tokenColumns(nil, width), muted("cost")),
		row: func(r costRow) widget.Line {
			bar := func(cells int) widget.Line { return costBar(theme.Accent, *r.total, c.state.Costs.ByItem[0], cells) }
			return row(plainText(r.total.Name), bar, muted(strconv.Itoa(r.total.Runs)), tokenColumns(&r.total.Tokens, width), plainText(totalDollars(*r.total)))
		},
	}
}

func (c *Cost) runs(width int) table[costRow] {
	room := rowWidth(width)
	row := func(name, role, models, tokens, usd widget.Line) widget.Line {
		line := widget.Join(name.Fit(min(room/4+1, 32)), widget.Gap(1))
		if width >= mediumWidth {
			line = widget.Join(line, role.Fit(10))
		}
		return widget.Spread(widget.Join(line, models), widget.Join(tokens, usd.Right(7)), room)
	}
	return table[costRow]{
		head:  row(muted("item"), muted("role"), muted("  routed → ran"), tokenColumns(nil, width), muted("cost")),
		empty: widget.Wrap(theme.Muted, "No run is known to have used another model than the routed one.", width-widget.Padding),
		row: func(r costRow) widget.Line {
			color, mark := theme.Muted, muted("? ")
			if r.run.Held != nil {
				color, mark = verdictMark(*r.run.Held)
			}
			models := widget.Join(mark, plainText(fmt.Sprintf("%-6s", r.run.Routed)), muted(" → "), widget.Text(color, modelName(r.run.Model)))
			usd := totalDollars(spc.Total{USD: r.run.USD, LowerBound: r.run.LowerBound})
			return row(plainText(r.run.ID), muted(r.run.Role), models, tokenColumns(&r.run.Tokens, width), plainText(usd))
		},
	}
}
