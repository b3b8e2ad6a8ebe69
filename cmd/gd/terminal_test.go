//go:build unix

package main

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestOnATerminal(t *testing.T) {
	gd := filepath.Join(build(t), "bin", "gd")
	run := func(env string, args ...string) string {
		cmd := exec.Command(gd, args...)
		cmd.Dir, cmd.Env = t.TempDir(), []string{"TERM=xterm-256color", env}
		screen, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
		if err != nil {
			t.Fatal(err)
		}
		defer screen.Close()
		out, _ := io.ReadAll(screen) // which on Linux ends with an error
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	// This terminal never answers, so any question would stall gd for seconds.
	if out := run("NO_COLOR=", "version"); strings.Contains(out, "\x1b") {
		t.Errorf("gd asked the terminal something: %q", out)
	}
	if out := run("NO_COLOR=", "rules", "DRIFT"); !strings.Contains(out, "\x1b[1mDRIFT") {
		t.Errorf("no colour, so TERM was not put back: %q", out)
	}
	if out := run("NO_COLOR=1", "rules", "DRIFT"); strings.Contains(out, "\x1b") {
		t.Errorf("colour in spite of NO_COLOR: %q", out)
	}
}
