package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"
	"mvdan.cc/sh/v3/shell"

	"github.com/gated-downshift/gd/gate"
)

// edit opens the first of the selected item's documents, and reads the item again afterwards.
func (m *model) edit() tea.Cmd {
	id := m.pane().Selected()
	return m.do(func(ctx context.Context) applyResult {
		editor, err := m.editorFor(ctx, id)
		return func() tea.Cmd {
			if err != nil {
				m.notify(gate.ToneBad, err.Error())
				return nil
			}
			return tea.ExecProcess(editor, func(err error) tea.Msg {
				return applyResult(func() tea.Cmd {
					if m.reread(change{ids: []gate.ID{id}}); err != nil {
						m.notify(gate.ToneBad, fmt.Sprintf("The editor failed: %v. Check $VISUAL and $EDITOR.", err))
					}
					m.title = "" // editors set their own
					return nil
				})
			})
		}
	})
}

func (m *model) editorFor(ctx context.Context, id gate.ID) (*exec.Cmd, error) {
	detail, err := m.line.Detail(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(detail.Files) == 0 {
		return nil, fmt.Errorf("%s has no document to edit", id)
	}
	setting := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	words, err := shell.Fields(setting, nil)
	if _, missing := exec.LookPath(setting); missing == nil {
		words, err = []string{setting}, nil // a bare path may hold spaces and backslashes
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the editor setting %q is not a command: %w", setting, err)
	case len(words) == 0:
		return nil, errors.New("no editor is set: set $VISUAL or $EDITOR, or open " + detail.Files[0])
	}
	editor := exec.Command(words[0], append(words[1:], detail.Files[0])...)
	editor.Stdin = m.In // the terminal itself, not the keyboard type that wraps it
	return editor, nil
}
