package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A scope is a set of places where a key works.
type scope uint

const (
	onLine scope = 1 << iota
	onQuality
	onCost
	onRetro
	onLog
	onUnits
	onItem
	onWelcome
	onCard
	onReview
	onHelp
	onPrompt

	onList    = onLine | onCost | onRetro | onLog | onUnits
	onSubject = onList | onItem // where an item can be selected
	onPane    = onSubject | onQuality
)

func (m *model) paneScope() scope {
	switch m.pane().(type) {
	case view.Welcome:
		return onWelcome
	case *view.Item:
		return onItem
	case *view.Units:
		return onUnits
	}
	return m.tabs[m.tab].scope
}

// scope is the place that receives keys now.
func (m *model) scope() scope {
	switch {
	case m.prompt != nil:
		return onPrompt
	case m.help != nil:
		return onHelp
	case m.review != nil:
		return onReview
	case m.card != nil:
		return onCard
	}
	return m.paneScope()
}

// A prompt is a text field that is being typed in.
type prompt struct {
	label   string
	field   *widget.Field
	decides bool // sending it is a decision
	send    func() tea.Cmd
	abandon func()
}

const pastedText = "Pasted text is ignored here."

// press handles a key. Pasted text can only fill a field. Keys that arrive in one read can also move the cursor.
func (m *model) press(key tea.KeyMsg, inBurst bool) tea.Cmd {
	m.notice, m.pressed = notice{}, key
	text := key.Type == tea.KeyRunes && !key.Alt || key.Type == tea.KeySpace
	switch {
	case m.prompt != nil && text:
		m.prompt.field.Insert(string(key.Runes))
	case m.prompt != nil && (m.prompt.decides || m.prompt.field.Multiline) && inBurst && key.Type == tea.KeyEnter:
		m.prompt.field.Insert("\n")
	case key.Paste:
		m.notify(gate.ToneWarning, pastedText)
	case text && len(key.Runes) > 1:
		return m.pressEach(key.Runes)
	default:
		return m.act(keyName(key), inBurst && m.prompt == nil)
	}
	return nil
}

// pressEach handles letters that arrived in one read one by one, and stops at the first that is refused.
func (m *model) pressEach(letters []rune) tea.Cmd {
	var cmds []tea.Cmd
	for i, letter := range letters {
		if m.prompt != nil {
			m.prompt.field.Insert(string(letters[i:]))
			break
		}
		if cmds = append(cmds, m.act(string(letter), true)); m.notice.text != "" {
			break
		}
	}
	return tea.Batch(cmds...)
}

func keyName(key tea.KeyMsg) string {
	if key.Type == tea.KeySpace {
		return "space"
	}
	return key.String()
}

func (m *model) act(key string, inBurst bool) tea.Cmd {
	in, all := m.scope(), actions()
	at := slices.IndexFunc(all, func(a action) bool { return a.in&in != 0 && slices.Contains(a.keys, key) })
	if key != "q" {
		m.quitAsked = false
	}
	switch {
	case inBurst && (at < 0 || !all[at].safeInBurst):
		m.notify(gate.ToneWarning, "Keys that arrive together are treated as pasted text. Press one at a time.")
	case at < 0 && in != onPrompt:
		m.notify(gate.ToneMuted, key+" does nothing here. ? lists the keys.")
	case at < 0:
	case all[at].whyNot(m) != "":
		m.notify(gate.ToneWarning, all[at].whyNot(m))
	default:
		m.actionCount++ // a card that is still loading is no longer wanted
		return all[at].run(m, key)
	}
	return nil
}

func (m *model) move(motion widget.Motion) {
	switch m.scope() {
	case onHelp:
		m.help.Move(motion)
	case onReview:
		m.moveInReview(motion)
	case onCard:
		m.card.Move(motion)
	default:
		m.pane().Move(motion)
	}
}

func (m *model) goTo(tab int) { m.tab, m.stack, m.studied = tab, nil, false }

func (m *model) open() {
	if m.paneScope() == onQuality {
		m.stack = append(m.stack, m.quality.SelectedUnits())
		return
	}
	m.stack = append(m.stack, view.NewItem(m.state, m.pane().Selected()))
}

func (m *model) filter() *view.Filter {
	if pane, ok := m.pane().(interface{ Query() *view.Filter }); ok {
		return pane.Query()
	}
	return nil
}

func (m *model) startFilter() {
	field := &m.filter().Field
	m.prompt = &prompt{label: "/", field: field, abandon: field.Clear, send: func() tea.Cmd {
		m.prompt = nil
		return nil
	}}
}

// back closes the innermost thing that is open.
func (m *model) back() tea.Cmd {
	switch filter := m.filter(); {
	case m.prompt != nil:
		m.prompt.abandon()
		m.prompt = nil
	case m.help != nil:
		m.help = nil
	case m.review != nil && m.review.IsSelecting():
		m.review.ToggleRange()
	case m.review != nil && m.review.Query.String() != "":
		m.review.Query.Clear()
	case m.review != nil:
		return m.closeReview()
	case m.card != nil && m.card.Side() != view.Front:
		m.card.Toggle(view.Front)
	case m.card != nil && m.card.picked != nil:
		m.card.picked = nil
	case m.card != nil:
		m.card = nil
		return m.nextInQueue()
	case filter != nil && filter.String() != "":
		filter.Clear()
	case len(m.stack) > 0:
		m.stack = m.stack[:len(m.stack)-1]
	default:
		m.tab = 0
	}
	return nil
}

func (m *model) quit() tea.Cmd {
	switch n := m.stepsUnderWay(); {
	case m.quitAsked || n+len(m.jobs) == 0:
		return tea.Quit
	case n > 0:
		m.notify(gate.ToneWarning, "gd is still at work on "+plain.Count(n, "item")+". Press q again to stop its agents and quit. No work is lost.")
	default:
		m.notify(gate.ToneWarning, "gd is still running "+string(m.jobs[0].Kind)+". Press q again to stop it and quit.")
	}
	m.quitAsked = true
	return nil
}
