// Package tui is gd's dashboard: it shows a line live, and takes the person's decisions.
package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/tui/internal/theme"
	"github.com/gated-downshift/gd/watcher"
)

// A Theme names the background that the dashboard's colours are chosen for.
type Theme string

// The themes. Auto asks the terminal.
const (
	Auto  Theme = "auto"
	Dark  Theme = "dark"
	Light Theme = "light"
)

// Options say what to show, and where. The zero value shows the current folder's line on the process's terminal.
type Options struct {
	Dir      string // any folder of the repository
	Theme    Theme  // Auto if empty
	ASCII    bool   // draw borders and marks in ASCII
	ReadOnly bool   // take no decision, run no job and write nothing
	Banner   string // a line that stays under the header
	Subgroup int    // verified plans per point of the control chart; 20 if 0
	In       io.Reader
	Out      io.Writer

	// Run starts the runner at once. It is ignored if the dashboard is read-only, or only prints a frame.
	Run bool
	// Runner is for whenever the runner is started. Its Notify is told of new cards while the runner is off too.
	Runner gate.RunOptions
	// Script, if set, plays the runner's agents in place of Claude Code.
	Script Script
}

// A Script plays one agent, as [gate.Runner]'s does.
type Script = func(context.Context, gate.AgentCall) (reply string, usage []gate.Usage, err error)

// Run shows the dashboard until the person quits, ctx ends or the process is told to stop, none of which is an
// error. It stops the jobs and agents that it started, waits for them, and
// restores the terminal, also after a panic. Unless both In and Out
// are terminals, it prints one frame and returns.
func Run(ctx context.Context, o Options) error {
	if o.Theme = cmp.Or(o.Theme, Auto); o.Theme != Auto && o.Theme != Dark && o.Theme != Light {
		return fmt.Errorf("there is no theme %q: use auto, dark or light", o.Theme)
	}
	if o.In == nil {
		o.In = os.Stdin
	}
	if o.Out == nil {
		o.Out = os.Stdout
	}
	repo := &repository{dir: cmp.Or(o.Dir, "."), script: o.Script, followsCI: !o.ReadOnly}
	if _, err := gate.Open(repo.dir); err != nil && !errors.Is(err, gate.ErrUnarmed) {
		return err
	}
	if terminal(o.In) == nil || terminal(o.Out) == nil {
		return printFrame(ctx, repo, o)
	}
	repo.started = make(chan *watcher.Watcher, 1)
	defer repo.close()
	return show(ctx, repo, o)
}

func terminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(file.Fd()) {
		return file
	}
	return nil
}

const (
	// framesPerSecond bounds how late a change is drawn. Bubble Tea wakes this often even when nothing changes.
	framesPerSecond = 20

	saveTitle    = "\x1b[22;0t"
	restoreTitle = "\x1b[23;0t"
)

func show(ctx context.Context, l line, o Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	m := newModel(ctx, l, o, themeFor(o))
	keys := &keyboard{File: terminal(o.In)}
	// Bubble Tea's own handler knows no SIGHUP, and can block its shutdown when ctx ends with the same signal.
	program := tea.NewProgram(m, tea.WithInput(keys), tea.WithOutput(o.Out), tea.WithFilter(keys.markBurst),
		tea.WithAltScreen(), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler())
	context.AfterFunc(ctx, program.Quit)
	watch := m.do(func(ctx context.Context) applyResult {
		l.Watch(ctx, func(c change) { program.Send(c) })
		return nil
	})
	go func() { program.Send(watch()) }()

	fmt.Fprint(o.Out, saveTitle)
	_, err := program.Run()
	if n := m.stepsUnderWay(); n > 0 {
		fmt.Fprintf(o.Out, "Stopping %s. The next run resumes the work.\n", plain.Count(n, "step"))
	}
	stop()
	m.working.Lock()
	defer m.working.Unlock()
	fmt.Fprint(o.Out, restoreTitle)
	return cmp.Or(m.crash, err)
}

// printFrame prints the Line view once, as wide as $COLUMNS and as tall as $LINES or as its work needs.
func printFrame(ctx context.Context, l line, o Options) error {
	snap, err := l.Read(ctx, change{all: true})
	if err != nil {
		return err
	}
	m := newModel(ctx, l, o, themeFor(o))
	m.snap, m.loaded, m.state.Printed = snap, true, true
	m.state.Open, m.state.Recent, m.state.Agents = snap.open, snap.recent, l.AtWork()
	if snap.history != nil {
		m.showFigures(compute(snap.history, m.staleFigures(), m.boardOptions()))
	}
	m.width = size("COLUMNS", 100)
	m.height = size("LINES", max(23, len(snap.open)+12)+len(m.banners()))
	_, err = fmt.Fprintln(o.Out, m.View())
	return err
}

func size(variable string, otherwise int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil && n > 0 && n <= 1000 {
		return n
	}
	return otherwise
}

func themeFor(o Options) *theme.Theme {
	// Left to itself, termenv takes CI=true to mean that there is no terminal.
	isTerminal := terminal(o.Out) != nil
	renderer := lipgloss.NewRenderer(o.Out, termenv.WithTTY(isTerminal))
	background := theme.Dark
	switch {
	case isTerminal && renderer.Output().EnvNoColor():
		// NO_COLOR forbids colour, not bold or reverse.
		renderer.SetColorProfile(termenv.ANSI)
		background = theme.Colorless
	case o.Theme == Light, o.Theme == Auto && isTerminal && !renderer.HasDarkBackground():
		background = theme.Light
	}
	return theme.New(renderer, background, o.ASCII)
}
