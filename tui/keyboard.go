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
	inBurst atomic.Bool
}

// burstKey is a key that arrived together with other text. It may move the cursor or fill a field, but never decides.
type burstKey tea.KeyMsg

func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	k.inBurst.Store(utf8.RuneCount(p[:n]) > 1)
	return n, err
}

// markBurst turns text that arrived in one read into a burstKey. It leaves keys such as arrows alone, which are
// several bytes even when typed.
func (k *keyboard) markBurst(_ tea.Model, msg tea.Msg) tea.Msg {
	key, ok := msg.(tea.KeyMsg)
	if ok && k.inBurst.Load() && (key.Type == tea.KeyRunes || key.Type == tea.KeyEnter || key.Type == tea.KeySpace) {
		return burstKey(key)
	}
	return msg
}
