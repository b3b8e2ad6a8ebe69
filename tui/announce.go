package tui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/view"
)

func (m *model) ringBell() tea.Cmd {
	return m.do(func(context.Context) applyResult {
		fmt.Fprint(m.Out, "\a")
		return nil
	})
}

// notifyOfCards tells the user's command of new cards. The runner tells it of all else.
func (m *model) notifyOfCards(items []gate.Item) tea.Cmd {
	if m.Runner.Notify == "" || m.ReadOnly {
		return nil
	}
	return m.do(func(ctx context.Context) applyResult {
		var err error
		for _, item := range items {
			err = cmp.Or(err, m.line.NotifyOfCard(ctx, m.Runner.Notify, item))
		}
		return func() tea.Cmd {
			if err != nil {
				m.notify(gate.ToneBad, err.Error())
			}
			return nil
		}
	})
}

// updateTitle keeps the window's title up to date. It writes one at a time, because commands may finish out of order.
func (m *model) updateTitle() tea.Cmd {
	title := "gd"
	if m.snap.project != "" {
		title += " - " + strings.Join(strings.Fields(gate.Visible(m.snap.project)), " ")
	}
	if n := len(m.state.Waiting()); n > 0 {
		title = view.NeedYou(n) + " - " + title
	}
	if m.writingTitle || title == m.title {
		return nil
	}
	m.title, m.writingTitle = title, true
	return m.do(func(context.Context) applyResult {
		fmt.Fprint(m.Out, ansi.SetWindowTitle(title))
		return func() tea.Cmd {
			m.writingTitle = false
			return nil
		}
	})
}
