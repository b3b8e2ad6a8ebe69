package tui

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/tui/internal/view"
)

// A tab is one of the five views.
type tab struct {
	name  string
	scope scope
	pane  view.Pane
}

// model is the dashboard. Update and View do no I/O: all of it goes through do.
type model struct {
	Options
	ctx   context.Context
	line  line
	theme *theme.Theme
	now   func() time.Time
	after func(time.Duration, applyResult) tea.Cmd

	working sync.RWMutex // read-locked by each piece of work, so that Run can wait for them
	crash   error

	width, height int
	state         *view.State
	feed
	control
	jobs []*job
	// merges wait for the one that is running, so that they land in the order of their gos.
	merges []gate.Job

	home         *view.Line
	quality      *view.Quality
	tabs         []tab
	tab          int
	stack        []view.Pane // opened from the tab, the last on top
	card         *card
	review       *review // on the whole screen, over the card
	queue        queue
	actionCount  int // counts actions, so that a card that is no longer wanted can be dropped
	help         *view.Help
	pressed      tea.KeyMsg // the key that is being handled
	prompt       *prompt
	notice       notice
	title        string // as last written
	writingTitle bool
	quitAsked    bool // q was pressed once while work was running
}

func newModel(ctx context.Context, l line, o Options, t *theme.Theme) *model {
	m := &model{Options: o, ctx: ctx, line: l, theme: t, now: time.Now}
	m.after = func(d time.Duration, then applyResult) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return then })
	}
	m.state = &view.State{Now: m.now(), Busy: map[gate.ID]view.Progress{}}
	m.home, m.quality = view.NewLine(m.state), view.NewQuality(m.state)
	m.tabs = []tab{
		{"Line", onLine, m.home},
		{"Quality", onQuality, m.quality},
		{"Cost", onCost, view.NewCost(m.state)},
		{"Retro", onRetro, &view.Retro{}},
		{"Log", onLog, view.NewLog(m.state)},
	}
	return m
}

// An applyResult is a function that background work returns for Update to call. Only it may change the model.
type applyResult func() tea.Cmd

// do runs work in the background. A panic in it closes the dashboard cleanly, and becomes Run's error.
func (m *model) do(work func(context.Context) applyResult) tea.Cmd {
	return func() (msg tea.Msg) {
		m.working.RLock()
		defer m.working.RUnlock()
		defer func() {
			if cause := recover(); cause != nil {
				crash := fmt.Errorf("the dashboard crashed, which is a bug in gd: %v\n\n%s", cause, debug.Stack())
				msg = applyResult(func() tea.Cmd {
					m.crash = crash
					return tea.Quit
				})
			}
		}()
		if m.ctx.Err() != nil {
			return nil
		}
		return work(m.ctx)
	}
}

// Init starts the first read.
func (m *model) Init() tea.Cmd {
	m.runDue = m.Run && !m.ReadOnly
	m.reread(change{all: true})
	return m.startDueWork()
}

// Update takes one message, and then starts any work that is now due.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.state.Now = m.now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		cmd = m.press(msg, false)
	case burstKey:
		cmd = m.press(tea.KeyMsg(msg), true)
	case change:
		m.poke()
		m.reread(msg)
	case applyResult:
		if msg != nil {
			cmd = msg()
		}
	}
	return m, tea.Batch(cmd, m.startDueWork())
}

// pane is the pane on screen, or the one beneath a card or the help.
func (m *model) pane() view.Pane {
	if m.snap.unarmed {
		return view.Welcome{}
	}
	if n := len(m.stack); n > 0 {
		return m.stack[n-1]
	}
	return m.tabs[m.tab].pane
}

// selected is the item that keys act on. It is false for none, and for a finished one that is not loaded.
func (m *model) selected() (gate.Item, bool) {
	pane := m.pane()
	if item, ok := m.state.Item(pane.Selected()); ok && !item.State.Finished() {
		return item, true
	}
	if detail, ok := pane.(*view.Item); ok {
		return detail.Loaded()
	}
	return m.state.Item(pane.Selected())
}
