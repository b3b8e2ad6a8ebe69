package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
)

// A queue steps through the merge cards that were waiting when it began.
type queue struct {
	ids []gate.ID
	// opened counts those that have had their turn.
	opened int
}

func (m *model) waitingMerges() (ids []gate.ID) {
	for _, item := range m.state.Waiting() {
		if item.WaitingFor == gate.CardMerge {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func (m *model) startQueue() tea.Cmd {
	m.queue = queue{ids: m.waitingMerges()}
	return m.nextInQueue()
}

// nextInQueue opens the next card that still waits, or ends the queue.
func (m *model) nextInQueue() tea.Cmd {
	for q := &m.queue; q.opened < len(q.ids); {
		item, _ := m.state.Item(q.ids[q.opened])
		if q.opened++; item.WaitingFor == gate.CardMerge {
			return m.openCard(request{gate.CardMerge, []gate.ID{item.ID}}, "")
		}
	}
	m.queue = queue{}
	return nil
}

// holds reports whether a card is the one whose turn it is.
func (q queue) holds(c gate.Card) bool {
	return q.opened > 0 && c.Kind == gate.CardMerge && c.Subjects[0].ID == q.ids[q.opened-1]
}

func (q queue) place() string { return fmt.Sprintf(" · %d of %d", q.opened, len(q.ids)) }
