package tui

import (
	"os"
	"sync/atomic"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// A keyboard is a terminal that notices when several characters arrive in one read. That is how a paste looks
// where the terminal does not mark it, and Bubble Tea would hand on "a y" as three presses.
type keyboard struct {
	*os.File
	crowded atomic.Bool
}

// rushed is a key that arrived together with other text. It may move or type, and never decides.
type rushed tea.KeyMsg

func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	k.crowded.Store(utf8.RuneCount(p[:n]) > 1)
	return n, err
}

// mark tells the text of a crowded read from typed keys. Arrows and the like are several bytes each, and pass.
func (k *keyboard) mark(_ tea.Model, msg tea.Msg) tea.Msg {
	key, ok := msg.(tea.KeyMsg)
	if ok && k.crowded.Load() && (key.Type == tea.KeyRunes || key.Type == tea.KeyEnter || key.Type == tea.KeySpace) {
		return rushed(key)
	}
	return msg
}
