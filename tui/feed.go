package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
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

	unsettled, costsResting, studied                           bool
	reading, settling, figuring, detailing, studying, clocking bool
}

func (m *model) reread(c change) {
	if m.due != nil {
		c = c.and(*m.due)
	}
	m.due, m.unsettled = &c, m.unsettled || c.head
}

// pursue starts the work that the state calls for and that is not running yet.
func (m *model) pursue() tea.Cmd {
	return tea.Batch(m.read(), m.settle(), m.figure(), m.detail(), m.study(), m.keepTime(), m.retitle())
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

// study reads every ledger, so it runs once each time that Retro is opened, and not for each change.
func (m *model) study() tea.Cmd {
	pane, ok := m.pane().(*view.Retro)
	if !ok || !m.loaded || m.studied || m.studying {
		return nil
	}
	m.studied, m.studying = true, true
	at := m.scene.Now
	return m.do(func(ctx context.Context) sequel {
		report, err := m.line.Study(ctx)
		return func() tea.Cmd {
			m.studying = false
			pane.Show(report, err, at)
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
