package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// costsInterval limits how often the Line view prices every run again. It shows only the total, which may lag.
const costsInterval = 5 * time.Second

// staleFigures names the figures that are on screen and older than the snapshot.
type staleFigures struct{ board, costs, finished bool }

func (m *model) staleFigures() staleFigures {
	in := m.paneScope()
	return staleFigures{
		board:    in&(onLine|onQuality) != 0 && (m.state.Board == nil || m.boardOf != m.readNumber),
		costs:    (in == onCost || in == onLine && !m.costsPaused) && (m.state.Costs == nil || m.costsOf != m.readNumber),
		finished: in == onLine && m.home.ShowsFinished() && m.finishedOf != m.readNumber,
	}
}

type figures struct {
	staleFigures
	readNumber int
	board      spc.Board
	costs      spc.Costs
	finished   []gate.Item
}

func (m *model) boardOptions() spc.Options {
	return spc.Options{Now: m.state.Now, Subgroup: m.Subgroup}
}

func compute(h history, n staleFigures, o spc.Options) figures {
	f := figures{staleFigures: n}
	if n.board {
		f.board = h.Board(o)
	}
	if n.costs {
		f.costs = h.Costs()
	}
	if n.finished {
		f.finished = h.Finished()
	}
	return f
}

func (m *model) showFigures(f figures) {
	if f.staleFigures.board {
		m.state.Board, m.boardOf = &f.board, f.readNumber
	}
	if f.staleFigures.costs {
		m.state.Costs, m.costsOf = &f.costs, f.readNumber
	}
	if f.staleFigures.finished {
		m.state.Finished, m.finishedOf = f.finished, f.readNumber
	}
	m.state.Version++
}

// computeFigures runs after the snapshot is shown, so that the work list never waits for the statistics.
func (m *model) computeFigures() tea.Cmd {
	n, snap, team, readNumber, o := m.staleFigures(), m.snap, m.team, m.readNumber, m.boardOptions()
	if m.computing || snap.history == nil || n == (staleFigures{}) {
		return nil
	}
	m.computing = true
	return m.do(func(context.Context) applyResult {
		h, unread, err := snap.history, []gate.Finding(nil), error(nil)
		if team {
			h, unread, err = snap.team()
		}
		var f figures
		if err == nil {
			f = compute(h, n, o)
		}
		f.readNumber = readNumber
		return func() tea.Cmd {
			if m.computing = false; err != nil && m.team {
				m.toggleTeam()
				m.notify(gate.ToneBad, "The receipts cannot be read: "+err.Error())
			}
			if m.unreadReceipts = unread; team != m.team {
				return nil
			}
			if m.showFigures(f); !n.costs || m.costsPaused {
				return nil
			}
			m.costsPaused = true
			return m.after(costsInterval, func() tea.Cmd {
				m.costsPaused = false
				return nil
			})
		}
	})
}

// toggleTeam drops the figures on screen, so that none stands under the wrong heading.
func (m *model) toggleTeam() {
	m.team, m.costsPaused, m.unreadReceipts = !m.team, false, nil
	m.state.Board, m.state.Costs = nil, nil
	m.state.Version++
}
