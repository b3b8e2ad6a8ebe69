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

// A feed keeps the state up to date. Each kind of work has one instance running at most, and whatever changes
// meanwhile is handled when it ends, so a burst of events costs two reads and not one each.
type feed struct {
	snap    snapshot
	loaded  bool
	readErr error // why the last read failed; snap is then older than the disk

	due        *change
	reads      int // started so far
	readNumber int // the number of the read that gave snap
	// The number of the read that each part of the state was made from.
	boardOf, costsOf, finishedOf, detailOf int
	detailPane                             *view.Item

	// team adds the receipts in git to the board and the costs.
	team           bool
	unreadReceipts []gate.Finding

	settleDue, costsPaused, studied                                 bool
	reading, settling, computing, loadingDetail, studying, timerSet bool
}

func (m *model) reread(c change) {
	if m.due != nil {
		c = c.and(*m.due)
	}
	m.due, m.settleDue = &c, m.settleDue || c.head
}

// startDueWork starts the background work that is due and is not running yet.
func (m *model) startDueWork() tea.Cmd {
	return tea.Batch(m.read(), m.settle(), m.startRunner(), m.look(), m.computeFigures(), m.detail(), m.study(), m.scheduleReread(), m.updateTitle())
}

func (m *model) read() tea.Cmd {
	if m.due == nil || m.reading {
		return nil
	}
	m.reads++
	c, readNumber := *m.due, m.reads
	m.due, m.reading = nil, true
	return m.do(func(ctx context.Context) applyResult {
		snap, err := m.line.Read(ctx, c)
		return func() tea.Cmd {
			if m.reading, m.readErr = false, err; err != nil {
				return nil
			}
			return m.showSnapshot(snap, readNumber)
		}
	})
}

// showSnapshot shows a new snapshot, and announces each decision that the last one did not hold.
func (m *model) showSnapshot(snap snapshot, readNumber int) tea.Cmd {
	first := !m.loaded || m.snap.unarmed
	var news []gate.Item
	for _, item := range snap.open {
		if first || item.WaitingFor == "" {
			continue
		}
		if was, _ := m.state.Item(item.ID); was.WaitingFor != item.WaitingFor || was.Cards[item.WaitingFor] != item.Cards[item.WaitingFor] {
			news = append(news, item)
		}
	}
	latest, before := m.latest(), m.snap.open
	m.snap, m.readNumber, m.loaded, m.settleDue = snap, readNumber, true, m.settleDue || first
	m.state.Open, m.state.Recent = snap.open, snap.recent
	m.state.Version++
	if m.latest() != latest {
		m.notice.expire(m.state.Now)
	}
	if snap.unarmed {
		m.card, m.review, m.prompt, m.stack = nil, nil, nil, nil
	} else if m.card != nil {
		m.card.check(before, snap.open, readNumber)
	}
	if m.lookDue = true; len(news) == 0 {
		return m.followReview(before)
	}
	return tea.Batch(m.followReview(before), m.ringBell(), m.notifyOfCards(news))
}

func (m *model) latest() (e gate.Entry) {
	if n := len(m.snap.recent); n > 0 {
		e.ID, e.Seq = m.snap.recent[n-1].ID, m.snap.recent[n-1].Seq
	}
	return e
}

// settle has the gate finish interrupted steps and notice what was done by hand: at the start, and when HEAD moves.
func (m *model) settle() tea.Cmd {
	if !m.settleDue || m.settling || m.ReadOnly || m.snap.history == nil {
		return nil
	}
	m.settleDue, m.settling = false, true
	return m.do(func(ctx context.Context) applyResult {
		notes, err := m.line.Settle(ctx)
		return func() tea.Cmd {
			if m.settling = false; err != nil {
				m.notify(gate.ToneBad, err.Error())
			} else if len(notes) > 0 {
				m.notify(gate.TonePlain, strings.Join(notes, " · "))
			}
			return nil
		}
	})
}

func (m *model) detail() tea.Cmd {
	pane, _ := m.pane().(*view.Item)
	if m.paneScope() == onLine {
		pane = m.home.Preview(m.width, m.height-frameRows)
	}
	if pane == nil || m.loadingDetail || m.detailPane == pane && m.detailOf == m.readNumber {
		return nil
	}
	m.loadingDetail, m.detailPane, m.detailOf = true, pane, m.readNumber
	id := pane.Selected()
	return m.do(func(ctx context.Context) applyResult {
		detail, err := m.line.Detail(ctx, id)
		return func() tea.Cmd {
			m.loadingDetail = false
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
	at := m.state.Now
	return m.do(func(ctx context.Context) applyResult {
		report, err := m.line.Study(ctx)
		return func() tea.Cmd {
			m.studying = false
			pane.Show(report, err, at)
			return nil
		}
	})
}

// scheduleReread reads again each minute while something runs, since a stall changes no file, and
// while the last read failed. Otherwise there is no timer.
func (m *model) scheduleReread() tea.Cmd {
	running := slices.ContainsFunc(m.snap.open, func(item gate.Item) bool { return item.State == gate.StateRunning })
	if m.timerSet || m.reading || !running && m.readErr == nil {
		return nil
	}
	m.timerSet = true
	return m.after(time.Minute, func() tea.Cmd {
		m.timerSet = false
		m.reread(change{})
		return nil
	})
}
