package tui

import (
	"context"
	"math"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

func runActions() []action {
	isOff := when(func(m *model) bool { return m.runner == nil }, "gd is not running the line. R starts it.")
	// The other views keep their footers for their own keys.
	isHome := func(m *model) bool { return m.paneScope() == onLine }
	return []action{
		{
			keys: keys("s"), doc: "Stop the selected item's agent or job, which uses no attempt; again to resume it", in: onSubject, writes: true,
			label:    func(m *model) string { label, _ := m.stopLabel(); return label },
			disabled: func(m *model) string { _, why := m.stopLabel(); return why },
			run:      starts((*model).toggleStop),
		},
		{
			keys: keys("b"), doc: "Set the budget", in: onPane, writes: true, disabled: isOff, run: does((*model).askBudget),
			label: when(func(m *model) bool { return m.state.Needs(gate.NeedsBudget) }, "budget"),
		},
		{
			keys: keys("R"), doc: "Run the line: take every step that is not yours. After an outage, try again now", in: onPane, writes: true,
			label: func(m *model) string {
				if m.hasOutage() {
					return "try now"
				}
				return when(func(m *model) bool { return m.runner == nil && isHome(m) }, "run")(m)
			},
			disabled: when(func(m *model) bool { return m.runner != nil && !m.isPaused() && !m.hasOutage() }, "gd is running the line already. p pauses it."),
			run:      starts((*model).goOn),
		},
		{
			keys: keys("p"), doc: "Pause the line, so that nothing new starts; again to go on", in: onPane, writes: true, disabled: isOff,
			label: func(m *model) string {
				if m.isPaused() {
					return "go on"
				}
				return when(isHome, "pause")(m)
			},
			run: starts((*model).togglePause),
		},
		{
			keys: keys("N"), doc: "Take a new request in your own words, and run the line", in: onPane, writes: true,
			label: when(isHome, "request"), run: does((*model).askRequest),
		},
	}
}

// steer gives the runner an order. That may have to wait while it starts an agent.
func (m *model) steer(done string, order func(runner)) tea.Cmd {
	r := m.runner
	return m.do(func(context.Context) applyResult {
		order(r)
		return func() tea.Cmd {
			m.lookDue = true
			m.notify(gate.ToneGood, done)
			return nil
		}
	})
}

func (m *model) isPaused() bool { return m.runner != nil && m.state.Run.Paused }

func (m *model) hasOutage() bool { return m.runner != nil && m.state.Run.Outage != "" }

// stepsUnderWay counts the items on which the runner has an agent or a job at work.
func (m *model) stepsUnderWay() (n int) {
	if m.runner != nil {
		for _, item := range m.state.Run.Items {
			if item.Working {
				n++
			}
		}
	}
	return n
}

func (m *model) goOn() tea.Cmd {
	if m.runner == nil {
		m.runDue = true
		return nil
	}
	return m.steer("The line goes on.", func(r runner) { r.Pause(false) })
}

func (m *model) togglePause() tea.Cmd {
	if m.isPaused() {
		return m.goOn()
	}
	return m.steer("Nothing new starts. s stops what is at work.", func(r runner) { r.Pause(true) })
}

// stopLabel says what s would do to the selected item, or else why it can do nothing.
func (m *model) stopLabel() (label, why string) {
	item, why := m.targetItem()
	_, hasAgent := m.state.Agent(item.ID)
	switch run := m.state.RunItem(item.ID); {
	case why != "":
		return "", why
	case run.Stopped:
		return "resume", ""
	case run.Working:
		return "stop", ""
	case run.Needs == gate.NeedsHelp:
		return "try again", ""
	case hasAgent || item.State == gate.StateRunning:
		return "", "This dashboard's runner did not start that work. Stop it where it was started."
	}
	return "", "Nothing is at work on " + string(item.ID) + "."
}

func (m *model) toggleStop() tea.Cmd {
	id := m.pane().Selected()
	if run := m.state.RunItem(id); run.Working && !run.Stopped {
		return m.steer(string(id)+": stopped, with no attempt used. s resumes it.", func(r runner) { r.Stop(id) })
	}
	return m.steer(string(id)+": gd looks at it again.", func(r runner) { r.Resume(id) })
}

func (m *model) askBudget() {
	field := &widget.Field{}
	label := "Spent " + plain.Dollars(m.state.Run.Budget.Spent, 2) + ". New budget: $"
	m.prompt = &prompt{label: label, field: field, decides: true, abandon: func() {}, send: func() tea.Cmd {
		usd, err := strconv.ParseFloat(strings.Trim(field.String(), " $"), 64)
		if err != nil || math.IsNaN(usd) || math.IsInf(usd, 0) || usd <= 0 {
			m.notify(gate.ToneWarning, "A budget is an amount over 0, such as 10 or 7.50.")
			return nil
		}
		if m.prompt = nil; m.runner == nil {
			return nil
		}
		return m.steer("The budget is "+plain.Dollars(usd, 2)+".", func(r runner) { r.SetBudget(usd) })
	}}
}

func (m *model) askRequest() {
	m.prompt = &prompt{label: "Request: ", field: &m.words, decides: true, abandon: m.words.Clear, send: func() tea.Cmd {
		words := m.words.String()
		m.prompt = nil
		return m.do(func(ctx context.Context) applyResult {
			id, err := m.line.Request(ctx, words)
			return func() tea.Cmd {
				if err != nil {
					m.notify(gate.ToneBad, err.Error())
					return nil
				}
				if m.prompt == nil || m.prompt.field != &m.words {
					m.words.Clear()
				}
				m.runDue = m.runner == nil
				m.poke()
				m.reread(change{ids: []gate.ID{id}})
				m.notify(gate.ToneGood, string(id)+": taken. An author writes its plan.")
				return nil
			}
		})
	}}
}
