package tui

import (
	"context"
	"maps"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// lookInterval is how often the runner and the agents are looked at. What they do changes no watched file.
const lookInterval = 500 * time.Millisecond

// A control is the dashboard's hold on its runner.
type control struct {
	runner runner       // nil while it is off
	words  widget.Field // a request, until it has been taken

	runDue, lookDue, looking, lookTimerSet bool
}

// startRunner starts the loop, once it is wanted and there is a line to run.
func (m *model) startRunner() tea.Cmd {
	if !m.runDue || m.runner != nil || m.snap.history == nil {
		return nil
	}
	o := m.Runner
	o.Watch, o.SkipCards = true, true // the dashboard tells of cards, also while the runner is off or paused
	r := m.line.Runner(o)
	m.runner, m.state.Run, m.runDue, m.lookDue = r, &gate.RunState{}, false, true
	return m.do(func(ctx context.Context) applyResult {
		_, err := r.Run(ctx)
		if err == nil || ctx.Err() != nil {
			return nil
		}
		return func() tea.Cmd {
			m.runner, m.state.Run = nil, nil
			m.state.Version++
			m.notify(gate.ToneBad, "The line cannot be run: "+err.Error())
			return nil
		}
	})
}

func (m *model) poke() {
	if m.runner != nil {
		m.runner.Poke()
	}
}

// look reads where the runner stands and what each agent does, and again for as long as there is either.
func (m *model) look() tea.Cmd {
	if !m.lookDue || m.looking {
		return nil
	}
	m.lookDue, m.looking = false, true
	r := m.runner
	return m.do(func(context.Context) applyResult {
		agents := m.line.AtWork()
		var run *gate.RunState
		if r != nil {
			run = new(r.State())
		}
		return func() tea.Cmd {
			if m.looking = false; r != m.runner {
				m.lookDue = true
				return nil
			}
			return tea.Batch(m.showRun(run, agents), m.scheduleLook())
		}
	})
}

// showRun rings the bell if an item has come to need help or money.
func (m *model) showRun(run *gate.RunState, agents []gate.AtWork) tea.Cmd {
	before := m.state.Stuck()
	if len(agents) < len(m.state.Agents) { // one whose process was killed changes no file
		m.settleDue = true
		m.reread(change{})
	}
	m.state.Run, m.state.Agents = run, agents
	now := m.state.Stuck()
	if !maps.Equal(before, now) {
		m.state.Version++
	}
	for id, need := range now {
		if need != before[id] && need != gate.NeedsHost && !m.state.RunItem(id).Stopped {
			return m.ringBell()
		}
	}
	return nil
}

func (m *model) scheduleLook() tea.Cmd {
	if m.lookTimerSet || m.runner == nil && len(m.state.Agents) == 0 {
		return nil
	}
	m.lookTimerSet = true
	return m.after(lookInterval, func() tea.Cmd {
		m.lookTimerSet, m.lookDue = false, true
		return nil
	})
}

// takes reports whether the runner will take an item's next job, which the dashboard then leaves to it.
func (m *model) takes(ids []gate.ID) bool {
	return m.runner != nil && !m.isPaused() && !slices.ContainsFunc(ids, func(id gate.ID) bool { return m.state.RunItem(id).Needs == gate.NeedsHelp })
}
