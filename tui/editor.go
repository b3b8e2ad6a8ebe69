package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"mvdan.cc/sh/v3/shell"

	"github.com/gated-downshift/gd/gate"
)

// edit opens the first of the selected item's documents.
func (m *model) edit() tea.Cmd {
	id := m.pane().Selected()
	return fetch(m, func(ctx context.Context) (gate.Detail, error) { return m.line.Detail(ctx, id) }, func(detail gate.Detail) tea.Cmd {
		if len(detail.Files) == 0 {
			m.notify(gate.ToneBad, string(id)+" has no document to edit")
			return nil
		}
		return m.runEditor(id, detail.Files[0], 0)
	})
}

// runEditor opens one of an item's files, at a line unless that is 0, and reads the item again afterwards.
func (m *model) runEditor(id gate.ID, file string, line int) tea.Cmd {
	return fetch(m, func(context.Context) (*exec.Cmd, error) { return editorFor(file, line) }, func(editor *exec.Cmd) tea.Cmd {
		editor.Stdin = m.In // the terminal itself, not the keyboard type that wraps it
		return tea.ExecProcess(editor, func(err error) tea.Msg {
			return applyResult(func() tea.Cmd {
				if m.reread(change{ids: []gate.ID{id}}); err != nil {
					m.notify(gate.ToneBad, fmt.Sprintf("The editor failed: %v. Check $VISUAL and $EDITOR.", err))
				}
				m.title = "" // editors set their own
				return nil
			})
		})
	})
}

func editorFor(file string, line int) (*exec.Cmd, error) {
	setting := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	words, err := shell.Fields(setting, nil)
	if _, missing := exec.LookPath(setting); missing == nil {
		words, err = []string{setting}, nil // a bare path may hold spaces and backslashes
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the editor setting %q is not a command: %w", setting, err)
	case len(words) == 0:
		return nil, errors.New("no editor is set: set $VISUAL or $EDITOR, or open " + file)
	}
	return exec.Command(words[0], append(words[1:], atLine(words[0], file, line)...)...), nil
}

// atLine gives the arguments with which an editor opens a file at a line.
func atLine(editor, file string, line int) []string {
	if line == 0 {
		return []string{file}
	}
	switch place := fmt.Sprint(file, ":", line); strings.TrimSuffix(filepath.Base(editor), filepath.Ext(editor)) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", place}
	case "subl", "zed", "hx", "helix":
		return []string{place}
	case "idea", "goland", "pycharm", "webstorm":
		return []string{"--line", strconv.Itoa(line), file}
	}
	return []string{fmt.Sprint("+", line), file}
}
