package tmux

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func sh(script string) Program {
	return Program{Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}}
}

func TestInputArrivesAsSent(t *testing.T) {
	pane := New(t).Open(80, 10, sh(`stty -echo; printf '\033[?2004h\033[31mready\033[m\n'; cat -v; exit 3`))
	pane.Wait("^ready$")
	if got := pane.ANSI(); !strings.Contains(got, "\x1b[31mready") {
		t.Errorf("no colour in %q", got)
	}
	pane.Type("-x Enter é;")
	pane.Press("Up")
	pane.Paste("pasted")
	pane.Press("Enter")
	pane.Wait(`^-x Enter M-CM-\);\^\[\[A\^\[\[200~pasted\^\[\[201~$`)
	pane.Press("C-d")
	if status := pane.WaitExit(); status != 3 {
		t.Errorf("exit status %d", status)
	}
}

func TestPanesHaveTheirOwnSizeFolderAndEnvironment(t *testing.T) {
	t.Setenv("OUTER", "leaked")
	program := sh(`while echo "$(stty size) ${PWD##*/} [$OUTER$TMUX]"; do sleep 0.1; done`)
	program.Dir = filepath.Join(t.TempDir(), "a #S")
	if err := os.Mkdir(program.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	left := New(t).Open(80, 10, program)
	left.Wait(`^10 80 a #S \[\]$`)
	left.Resize(101, 20)
	left.WaitGone(`^10 80`)
	left.Split(40, program).Wait(`^20 40 `)
	left.Wait(`^20 60 `)
}

type failure struct {
	testing.TB
	message chan string
}

func (f failure) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAFailedWaitShowsTheScreen(t *testing.T) {
	f := failure{t, make(chan string)}
	pane := New(f).Open(80, 10, sh("echo what was there; cat"))
	pane.Wait("there")
	pane.Timeout = 0
	go func() {
		defer close(f.message)
		pane.Wait("absent")
	}()
	if got := <-f.message; !strings.Contains(got, "absent") || !strings.Contains(got, "what was there") {
		t.Errorf("failed with %q", got)
	}
}

func TestProgramsEndWithTheTest(t *testing.T) {
	program := sh(`trap 'sleep 0.2; touch ended; exit' HUP; echo ready; while :; do sleep 0.1; done`)
	program.Dir = t.TempDir()
	started := false
	t.Run("inner", func(t *testing.T) {
		New(t).Open(80, 10, program).Wait("ready")
		started = true
	})
	if _, err := os.Stat(filepath.Join(program.Dir, "ended")); started && err != nil {
		t.Error(err)
	}
}
