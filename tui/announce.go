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

func (m *model) ring() tea.Cmd {
	return m.do(func(context.Context) sequel {
		fmt.Fprint(m.Out, "\a")
		return nil
	})
}

// retitle keeps the window's title true. It writes one at a time, because commands may overtake each other.
func (m *model) retitle() tea.Cmd {
	title := "gd"
	if m.snap.project != "" {
		title += " - " + strings.Join(strings.Fields(gate.Visible(m.snap.project)), " ")
	}
	if n := len(m.scene.Waiting()); n > 0 {
		title = view.NeedYou(n) + " - " + title
	}
	if m.titling || title == m.title {
		return nil
	}
	m.title, m.titling = title, true
	return m.do(func(context.Context) sequel {
		fmt.Fprint(m.Out, ansi.SetWindowTitle(title))
		return func() tea.Cmd {
			m.titling = false
			return nil
		}
	})
}
