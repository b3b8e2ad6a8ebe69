package tui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/gated-downshift/gd/gate"
)

// A session is the real program on a pseudo-terminal.
type session struct {
	t         *testing.T
	keys, tty *os.File
	modes     *unix.Termios // before it started
	ended     chan error
	cancel    context.CancelFunc

	mu     sync.Mutex
	output strings.Builder
	grew   chan struct{}
}

func (s *session) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return s.output.Write(p)
}

func (s *session) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

func (s *session) termios() *unix.Termios {
	modes, err := unix.IoctlGetTermios(int(s.tty.Fd()), unix.TCGETS)
	equal(s.t, "reading the terminal's modes", err, nil)
	return modes
}

func onTerminal(t *testing.T, l line) *session {
	return running(t, func(ctx context.Context, o Options) error { return show(ctx, l, o) })
}

func running(t *testing.T, run func(context.Context, Options) error) *session {
	keys, tty, err := pty.Open()
	equal(t, "opening a terminal", err, nil)
	t.Cleanup(func() { keys.Close(); tty.Close() })
	equal(t, "sizing it", pty.Setsize(keys, &pty.Winsize{Cols: 80, Rows: 24}), nil)
	t.Setenv("TERM", "dumb") // no colour codes between the words that tests look for
	t.Setenv("COLORTERM", "")
	ctx, cancel := context.WithCancel(t.Context())
	s := &session{t: t, keys: keys, tty: tty, ended: make(chan error, 1), cancel: cancel, grew: make(chan struct{}, 1)}
	s.modes = s.termios()
	go func() { _, _ = io.Copy(s, keys) }()
	go func() { s.ended <- run(ctx, Options{Theme: Dark, In: tty, Out: tty}) }()
	return s
}

// waitLimit only keeps a broken test from hanging.
const waitLimit = 30 * time.Second

func (s *session) await(text string) *session {
	s.t.Helper()
	for !strings.Contains(s.text(), text) {
		select {
		case <-s.grew:
		case <-time.After(waitLimit):
			s.t.Fatalf("the terminal never showed %q:\n%q", text, s.text())
		}
	}
	return s
}

func (s *session) forget() *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output.Reset()
	return s
}

// write sends text in one write, and forgets what was shown before.
func (s *session) write(text string) *session {
	_, err := s.forget().keys.WriteString(text)
	equal(s.t, "typing", err, nil)
	return s
}

// end waits for the program, and checks that the terminal is as it was.
func (s *session) end() (err error) {
	s.t.Helper()
	select {
	case err = <-s.ended:
	case <-time.After(waitLimit):
		s.t.Fatalf("the program did not end:\n%q", s.text())
	}
	for _, restore := range []string{restoreTitle, "\x1b[?1049l", "\x1b[?25h", "\x1b[?2004l"} {
		s.await(restore)
	}
	equal(s.t, "the terminal's modes", s.termios(), s.modes)
	return err
}

func TestTheTerminalIsRestored(t *testing.T) {
	signal := func(sig syscall.Signal) func(*session) {
		return func(s *session) { equal(s.t, "signalling", syscall.Kill(os.Getpid(), sig), nil) }
	}
	for name, stop := range map[string]func(*session){
		"q":       func(s *session) { s.write("q") },
		"ctrl+c":  func(s *session) { s.write("\x03") },
		"context": func(s *session) { s.cancel() },
		"SIGINT":  signal(syscall.SIGINT),
		"SIGTERM": signal(syscall.SIGTERM),
		"SIGHUP":  signal(syscall.SIGHUP),
	} {
		t.Run(name, func(t *testing.T) {
			s := onTerminal(t, shop()).await("free-shipping")
			equal(t, "echo while it runs", s.termios().Lflag&unix.ECHO, 0)
			stop(s)
			equal(t, "error", s.end(), nil)
		})
	}
}

func TestTheTerminalIsRestoredAfterAPanicInACommand(t *testing.T) {
	f := shop()
	f.card = func(gate.CardKind) gate.Card { panic("out of cards") }
	if err := onTerminal(t, f).await("free-shipping").write("g").end(); err == nil || !strings.Contains(err.Error(), "out of cards") {
		t.Fatalf("got %v, want the panic", err)
	}
}

// A panickingError error panics when the frame is drawn with it.
type panickingError struct{}

func (panickingError) Error() string { panic("meant by the test") }

func TestTheTerminalIsRestoredAfterAPanicInTheLoop(t *testing.T) {
	f := shop()
	f.readErr = panickingError{}
	if err := onTerminal(t, f).end(); err == nil || !strings.Contains(err.Error(), "panic") {
		t.Fatalf("got %v, want the panic", err)
	}
}

func TestQuittingWaitsForAJobToStop(t *testing.T) {
	f, started, stopped := shop(), make(chan struct{}), false
	f.open = []gate.Item{*f.item("date-filter")}
	f.run = func(ctx context.Context, _ gate.Job) []gate.Outcome {
		close(started)
		<-ctx.Done()
		time.Sleep(50 * time.Millisecond) // cleaning up
		stopped = true
		return nil
	}
	s := onTerminal(t, f).await("date-filter").write("r")
	<-started
	equal(t, "error", s.write("q").await("Press q again").write("q").end(), nil)
	equal(t, "stopped", stopped, true)
}

func TestAPasteInATerminalDecidesNothing(t *testing.T) {
	for _, paste := range []string{"\x1b[200~y\x1b[201~", "y es", "y\r", "yy"} {
		f := shop()
		s := onTerminal(t, f).await("free-shipping").write("g").await("You asked").write(paste).await("asted text")
		equal(t, "error", s.write("\x03").end(), nil)
		undecided(t, f)
	}
	f := shop()
	onTerminal(t, f).await("free-shipping").write("g").await("You asked").write("y").await("go done").write("q").await(restoreTitle)
	equal(t, "decisions", len(f.decisions), 1)
}

func TestTheEditorGetsTheTerminal(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	record := filepath.Join(t.TempDir(), "record")
	t.Setenv("VISUAL", `sh -c 'test -t 0 && test -t 1 && echo "$1" >"$0" && echo edited' `+record)
	s := onTerminal(t, shop()).await("free-shipping").write("e").await("edited").await("free-shipping")
	equal(t, "error", s.write("q").end(), nil)
	got, _ := os.ReadFile(record)
	equal(t, "the edited file", string(got), "/shop/.planning/plans/free-shipping.json\n")
}
