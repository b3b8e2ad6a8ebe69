package tui

import (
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
