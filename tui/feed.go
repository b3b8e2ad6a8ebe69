package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/tui/internal/view"
)

// A feed keeps the scene up to date. Each kind of work has one instance running at most, and whatever changes
// meanwhile is taken up when it ends, so a burst of events costs two reads and not one each.
type feed struct {
	snap   snapshot
	loaded bool
	fault  error // why the last read failed; snap is then older than the disk

	due    *change
	reads  int // started so far
	serial int // the read that gave snap
	// The serials that the parts of the scene were made from.
	boardOf, costsOf, finishedOf, detailOf int
	detailed                               *view.Item

	unsettled, costsResting                          bool
	reading, settling, figuring, detailing, clocking bool
}

func (m *model) reread(c change) {
	if m.due != nil {
		c = c.and(*m.due)
	}
	m.due, m.unsettled = &c, m.unsettled || c.head
}

// pursue starts the work that the state calls for and that is not running yet.
func (m *model) pursue() tea.Cmd {
	return tea.Batch(m.read(), m.settle(), m.figure(), m.detail(), m.keepTime(), m.retitle())
}

func (m *model) read() tea.Cmd {
	if m.due == nil || m.reading {
		return nil
	}
	m.reads++
	c, serial := *m.due, m.reads
	m.due, m.reading = nil, true
	return m.do(func(ctx context.Context) sequel {
		snap, err := m.line.Read(ctx, c)
		return func() tea.Cmd {
			if m.reading, m.fault = false, err; err != nil {
				return nil
			}
			return m.take(snap, serial)
		}
	})
}

// take shows a new snapshot, and rings if it holds a decision that the last one did not.
func (m *model) take(snap snapshot, serial int) tea.Cmd {
	first := !m.loaded || m.snap.unarmed
	news := !first && slices.ContainsFunc(snap.open, func(item gate.Item) bool {
		if item.WaitingFor == "" {
			return false
		}
		was, _ := m.scene.Item(item.ID)
		return was.WaitingFor != item.WaitingFor || was.Cards[item.WaitingFor] != item.Cards[item.WaitingFor]
	})
	latest, before := m.latest(), m.snap.open
	m.snap, m.serial, m.loaded, m.unsettled = snap, serial, true, m.unsettled || first
	m.scene.Open, m.scene.Recent = snap.open, snap.recent
	m.scene.Version++
	if m.latest() != latest {
		m.notice.giveWay(m.scene.Now)
	}
	if snap.unarmed {
		m.card, m.prompt, m.stack = nil, nil, nil
	} else if m.card != nil {
		m.card.check(before, snap.open, serial)
	}
	if news {
		return m.ring()
	}
	return nil
}

func (m *model) latest() (e gate.Entry) {
	if n := len(m.snap.recent); n > 0 {
		e.ID, e.Seq = m.snap.recent[n-1].ID, m.snap.recent[n-1].Seq
	}
	return e
}

// settle has the gate finish interrupted steps and notice what was done by hand: at the start, and when HEAD moves.
func (m *model) settle() tea.Cmd {
	if !m.unsettled || m.settling || m.ReadOnly || m.snap.history == nil {
		return nil
	}
	m.unsettled, m.settling = false, true
	return m.do(func(ctx context.Context) sequel {
		notes, err := m.line.Settle(ctx)
		return func() tea.Cmd {
			if m.settling = false; err != nil {
				m.tell(gate.ToneBad, err.Error())
			} else if len(notes) > 0 {
				m.tell(gate.TonePlain, strings.Join(notes, " · "))
			}
			return nil
		}
	})
}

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

func compute(h history, n needs, now time.Time) figures {
	f := figures{needs: n}
	if n.board {
		f.board = h.Board(spc.Options{Now: now})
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
	n, h, serial, now := m.needs(), m.snap.history, m.serial, m.scene.Now
	if m.figuring || h == nil || n == (needs{}) {
		return nil
	}
	m.figuring = true
	return m.do(func(context.Context) sequel {
		f := compute(h, n, now)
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

func (m *model) detail() tea.Cmd {
	pane, _ := m.pane().(*view.Item)
	if m.paneScope() == onLine {
		pane = m.home.Preview(m.width, m.height-leastChrome)
	}
	if pane == nil || m.detailing || m.detailed == pane && m.detailOf == m.serial {
		return nil
	}
	m.detailing, m.detailed, m.detailOf = true, pane, m.serial
	id := pane.Selected()
	return m.do(func(ctx context.Context) sequel {
		detail, err := m.line.Detail(ctx, id)
		return func() tea.Cmd {
			m.detailing = false
			pane.Show(detail, err)
			return nil
		}
	})
}

// keepTime reads again each minute while something runs, since only the clock can show that it has stalled, and
// while the last read failed. Otherwise there is no timer.
func (m *model) keepTime() tea.Cmd {
	running := slices.ContainsFunc(m.snap.open, func(item gate.Item) bool { return item.State == gate.StateRunning })
	if m.clocking || m.reading || !running && m.fault == nil {
		return nil
	}
	m.clocking = true
	return m.after(time.Minute, func() tea.Cmd {
		m.clocking = false
		m.reread(change{})
		return nil
	})
}
