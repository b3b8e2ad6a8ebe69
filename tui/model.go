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
	after func(time.Duration, sequel) tea.Cmd

	working sync.RWMutex // read-locked by each piece of work, so that Run can wait for them
	crash   error

	width, height int
	scene         *view.Scene
	feed
	jobs []*job

	home    *view.Line
	quality *view.Quality
	tabs    []tab
	tab     int
	stack   []view.Pane // opened from the tab, the last on top
	card    *card
	opening int // counts actions, so that a card that is no longer wanted can be dropped
	help    *view.Help
	prompt  *prompt
	notice  notice
	title   string // as last written
	titling bool
	leaving bool // q was pressed once while work was running
}

func newModel(ctx context.Context, l line, o Options, t *theme.Theme) *model {
	m := &model{Options: o, ctx: ctx, line: l, theme: t, now: time.Now}
	m.after = func(d time.Duration, then sequel) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return then })
	}
	m.scene = &view.Scene{Now: m.now(), Busy: map[gate.ID]view.Progress{}}
	m.home, m.quality = view.NewLine(m.scene), view.NewQuality(m.scene)
	m.tabs = []tab{
		{"Line", onLine, m.home},
		{"Quality", onQuality, m.quality},
		{"Cost", onCost, view.NewCost(m.scene)},
		{"Retro", onRetro, &view.Retro{}},
		{"Log", onLog, view.NewLog(m.scene)},
	}
	return m
}

// A sequel is what a piece of work leaves for Update to do. It is the only part that may touch the model.
type sequel func() tea.Cmd

// do runs work beside the event loop. A panic in it ends the dashboard in good order, and is Run's error.
func (m *model) do(work func(context.Context) sequel) tea.Cmd {
	return func() (msg tea.Msg) {
		m.working.RLock()
		defer m.working.RUnlock()
		defer func() {
			if cause := recover(); cause != nil {
				crash := fmt.Errorf("the dashboard crashed, which is a fault in gd: %v\n\n%s", cause, debug.Stack())
				msg = sequel(func() tea.Cmd {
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
	m.reread(change{all: true})
	return m.pursue()
}

// Update takes one message, and then starts whatever the new state calls for.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.scene.Now = m.now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		cmd = m.press(msg, false)
	case rushed:
		cmd = m.press(tea.KeyMsg(msg), true)
	case change:
		m.reread(msg)
	case sequel:
		if msg != nil {
			cmd = msg()
		}
	}
	return m, tea.Batch(cmd, m.pursue())
}

// pane is the pane in sight, or the one beneath a card or the help.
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
	if item, ok := m.scene.Item(pane.Selected()); ok && !item.State.Finished() {
		return item, true
	}
	if detail, ok := pane.(*view.Item); ok {
		return detail.Loaded()
	}
	return m.scene.Item(pane.Selected())
}
