package tui

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/view"
)

const spinnerInterval = 200 * time.Millisecond

// A job is slow work that this dashboard is running.
type job struct {
	gate.Job
	since time.Time
	doing atomic.Pointer[string] // written by the job, read at each tick
}

func (j *job) progress() view.Progress {
	p := view.Progress{Doing: string(j.Kind), Since: j.since}
	if doing := j.doing.Load(); doing != nil {
		p.Doing += ": " + *doing
	}
	return p
}

func (m *model) start(request gate.Job) tea.Cmd {
	if request.Kind == gate.JobMerge && slices.ContainsFunc(m.jobs, func(j *job) bool { return j.Kind == gate.JobMerge }) {
		m.merges = append(m.merges, request)
		return nil
	}
	j := &job{Job: request, since: m.state.Now}
	request.Progress = func(doing string) { j.doing.Store(&doing) }
	m.jobs = append(m.jobs, j)
	return tea.Batch(m.tick(j), m.do(func(ctx context.Context) applyResult {
		outcomes, err := m.line.Run(ctx, request)
		return func() tea.Cmd {
			m.jobs = slices.DeleteFunc(m.jobs, func(other *job) bool { return other == j })
			for _, id := range j.IDs {
				delete(m.state.Busy, id)
			}
			m.reread(change{ids: j.IDs})
			report := m.report(string(j.Kind), outcomes, err)
			if j.Kind != gate.JobMerge || len(m.merges) == 0 {
				return report
			}
			next := m.merges[0]
			m.merges = m.merges[1:]
			return tea.Batch(report, m.start(next))
		}
	}))
}

// tick shows a job's progress until it ends.
func (m *model) tick(j *job) tea.Cmd {
	if !slices.Contains(m.jobs, j) {
		return nil
	}
	for _, id := range j.IDs {
		m.state.Busy[id] = j.progress()
	}
	if j == m.jobs[0] {
		m.state.Tick++
	}
	return m.after(spinnerInterval, func() tea.Cmd { return m.tick(j) })
}

// report says how a decision or a job ended, and starts any job that follows from it, unless that is the runner's.
func (m *model) report(what string, outcomes []gate.Outcome, err error) tea.Cmd {
	m.poke()
	var cmds []tea.Cmd
	var said []string
	for _, o := range outcomes {
		if o.Then != nil && m.runner == nil {
			cmds = append(cmds, m.start(*o.Then))
		}
		text := what + " done"
		if len(o.Notes) > 0 {
			text = strings.Join(o.Notes, "; ")
		}
		said = append(said, string(o.ID)+": "+text)
	}
	if why := refusal(outcomes, err); why != "" {
		m.notify(gate.ToneBad, why)
	} else {
		m.notify(gate.ToneGood, strings.Join(said, " · "))
	}
	return tea.Batch(cmds...)
}

// refusal is the first reason why something did not pass, or empty if all did.
func refusal(outcomes []gate.Outcome, err error) string {
	if err != nil {
		return err.Error()
	}
	for _, o := range outcomes {
		switch {
		case o.Pass:
		case len(o.Failures) == 0:
			return string(o.ID) + " did not pass. " + strings.Join(o.Notes, "; ")
		case len(o.Failures) == 1:
			return string(o.ID) + ": " + o.Failures[0].String()
		default:
			return string(o.ID) + ", first of " + plain.Count(len(o.Failures), "finding") + ": " + o.Failures[0].String()
		}
	}
	return ""
}

// runnable is the job that the gate offers for the selected item, or the reason why there is none.
func (m *model) runnable() (*gate.Job, string) {
	item, why := m.targetItem()
	if why != "" {
		return nil, why
	}
	for _, step := range item.Steps {
		if step.Job == nil {
			continue
		}
		if slices.ContainsFunc(step.Job.IDs, func(id gate.ID) bool { _, busy := m.state.Busy[id]; return busy }) {
			return nil, "That job is running already."
		}
		if m.takes(step.Job.IDs) {
			return nil, "gd is running the line, and takes that step itself."
		}
		return step.Job, ""
	}
	return nil, strings.TrimSpace("gd has nothing to run for " + string(item.ID) + " now. " + item.Next)
}

func (m *model) runStep() tea.Cmd {
	offered, _ := m.runnable()
	request := *offered
	request.Wake, request.IfDue = true, m.runner != nil
	return m.start(request)
}

func (m *model) runInit() tea.Cmd {
	return m.do(func(ctx context.Context) applyResult {
		notes, err := m.line.Init(ctx)
		return func() tea.Cmd {
			if m.notify(gate.ToneGood, strings.Join(notes, " · ")); err != nil {
				m.notify(gate.ToneBad, err.Error())
			}
			m.reread(change{all: true})
			return nil
		}
	})
}
