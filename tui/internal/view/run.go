package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

func (s *State) runItems() []gate.RunItem {
	if s.Run == nil {
		return nil
	}
	return s.Run.Items
}

// RunItem is where the runner has got with an item. It is zero while the runner is off.
func (s *State) RunItem(id gate.ID) gate.RunItem {
	items := s.runItems()
	if at, ok := slices.BinarySearchFunc(items, id, func(item gate.RunItem, id gate.ID) int { return cmp.Compare(item.ID, id) }); ok {
		return items[at]
	}
	return gate.RunItem{}
}

// Agent finds the agent that a gd has at work on an item.
func (s *State) Agent(id gate.ID) (gate.AtWork, bool) {
	if at := slices.IndexFunc(s.Agents, func(a gate.AtWork) bool { return a.ID == id }); at >= 0 {
		return s.Agents[at], true
	}
	return gate.AtWork{}, false
}

// Needs reports whether the runner holds some item for this need.
func (s *State) Needs(need gate.Need) bool {
	return slices.ContainsFunc(s.runItems(), func(item gate.RunItem) bool { return item.Needs == need })
}

// isStuck leaves out an item that needs its author, whose own state says so.
func isStuck(item gate.RunItem) bool {
	return item.Needs == gate.NeedsHelp || item.Needs == gate.NeedsBudget || item.Needs == gate.NeedsHost
}

// Stuck gives what each item needs that the runner cannot get further.
func (s *State) Stuck() map[gate.ID]gate.Need {
	stuck := map[gate.ID]gate.Need{}
	for _, item := range s.runItems() {
		if isStuck(item) {
			stuck[item.ID] = item.Needs
		}
	}
	return stuck
}

// WhyParked says why the runner has given up on an item and what to do, or is empty.
func (s *State) WhyParked(id gate.ID) string {
	if item := s.RunItem(id); item.Needs == gate.NeedsHelp && !item.Stopped {
		return item.Next
	}
	return ""
}

func stuckWords(item gate.RunItem) string {
	switch {
	case item.Stopped:
		return "stopped by you"
	case item.Needs == gate.NeedsBudget:
		return "needs a larger budget"
	case item.Needs == gate.NeedsHost:
		return "waits for Claude Code"
	}
	return item.Next
}

// stuckStep says what gets a stuck item going, and with which key.
func stuckStep(item gate.RunItem) (string, widget.Line) {
	switch {
	case item.Stopped:
		return "gd leaves it alone until you resume it.", Hint{Key: "s", Label: "resumes it"}.Line()
	case item.Needs == gate.NeedsBudget:
		return "Its next agent cannot start, since the budget is spent.", Hint{Key: "b", Label: "raises the budget"}.Line()
	case item.Needs == gate.NeedsHost:
		return item.Next, Hint{Key: "R", Label: "tries again now"}.Line()
	}
	return "", nil // why it is parked says what to do
}

// agentWords puts the action last, since a narrow row cuts it.
func (s *State) agentWords(a gate.AtWork) string {
	return strings.Join([]string{modelName(a.Model), plain.Duration(s.Now.Sub(a.Since)), dollars(a.USD), cmp.Or(a.Doing, "starting")}, " · ")
}

// RunBanner says that the runner is on, and how it stands. It is empty while the runner is off.
func (s *State) RunBanner() (theme.Style, string) {
	run := s.Run
	switch {
	case run == nil:
		return theme.Plain, ""
	case run.Items == nil && run.Outage == "":
		return theme.Accent, "Starting to run the line…"
	}
	left := dollars(run.Budget.Left()) + " of " + dollars(run.Budget.Limit) + " left"
	if n := len(s.Agents); n > 0 {
		left += " · " + plain.Count(n, "agent") + " at work"
	}
	switch {
	case run.Paused:
		return theme.Warning | theme.Reverse, "Paused · " + left + " · p goes on"
	case run.Outage != "" && run.Until.IsZero():
		return theme.Bad | theme.Reverse, "Held up: " + run.Outage
	case run.Outage != "":
		until, layout := run.Until.In(s.Now.Location()), "15:04:05"
		if until.YearDay() != s.Now.YearDay() {
			layout = "Jan 2 15:04"
		}
		return theme.Bad | theme.Reverse, "Held up, next try " + until.Format(layout) + ": " + run.Outage
	case s.Needs(gate.NeedsBudget):
		return theme.Bad | theme.Reverse, "Out of budget: " + dollars(run.Budget.Spent) + " of " + dollars(run.Budget.Limit) + " spent · b raises it"
	}
	return theme.Accent, "Running the line · " + left
}
