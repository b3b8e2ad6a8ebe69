package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// costsRest spares the Line view, which shows only the total, pricing every run again for each event.
const costsRest = 5 * time.Second

// needs names the figures that are in sight and older than the snapshot.
type needs struct{ board, costs, finished bool }

func (m *model) needs() needs {
	in := m.paneScope()
	return needs{
		board:    in&(onLine|onQuality) != 0 && (m.scene.Board == nil || m.boardOf != m.serial),
		costs:    (in == onCost || in == onLine && !m.costsResting) && (m.scene.Costs == nil || m.costsOf != m.serial),
		finished: in == onLine && m.home.ShowsFinished() && m.finishedOf != m.serial,
	}
}

type figures struct {
	needs
	serial   int
	board    spc.Board
	costs    spc.Costs
	finished []gate.Item
}

func (m *model) boardOptions() spc.Options {
	return spc.Options{Now: m.scene.Now, Subgroup: m.Subgroup}
}

func compute(h history, n needs, o spc.Options) figures {
	f := figures{needs: n}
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

func (m *model) adopt(f figures) {
	if f.needs.board {
		m.scene.Board, m.boardOf = &f.board, f.serial
	}
	if f.needs.costs {
		m.scene.Costs, m.costsOf = &f.costs, f.serial
	}
	if f.needs.finished {
		m.scene.Finished, m.finishedOf = f.finished, f.serial
	}
	m.scene.Version++
}

// figure computes after the snapshot is shown, so that the work list never waits for the statistics.
func (m *model) figure() tea.Cmd {
	n, h, serial, o := m.needs(), m.snap.history, m.serial, m.boardOptions()
	if m.figuring || h == nil || n == (needs{}) {
		return nil
	}
	m.figuring = true
	return m.do(func(context.Context) sequel {
		f := compute(h, n, o)
		f.serial = serial
		return func() tea.Cmd {
			m.figuring = false
			if m.adopt(f); !n.costs || m.costsResting {
				return nil
			}
			m.costsResting = true
			return m.after(costsRest, func() tea.Cmd {
				m.costsResting = false
				return nil
			})
		}
	})
}
