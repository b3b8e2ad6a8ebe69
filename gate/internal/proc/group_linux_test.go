package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// awaitDeath fails unless the process with the printed id ends. A zombie has ended.
func awaitDeath(t *testing.T, printed string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(printed))
	if err != nil {
		t.Fatal(err)
	}
	for range 2000 {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Fatalf("process %d lives on", pid)
}

func TestCancelEndsAGroupThatIgnoresTerm(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := Shell(ctx, Command{Line: "trap '' TERM; sleep 600 & echo $!; wait", Progress: func(string) { cancel() }})
	if !errors.Is(err, context.Canceled) || got.TimedOut {
		t.Fatalf("%+v, %v", got, err)
	}
	awaitDeath(t, got.Output)
}

func TestChildLeftBehindIsEnded(t *testing.T) {
	t.Parallel()
	got, err := Shell(t.Context(), Command{Line: "sleep 600 & echo $!"})
	if err != nil || got.Exit != 0 {
		t.Fatalf("%+v, %v", got, err)
	}
	awaitDeath(t, got.Output)
}

func TestDaemonCannotHoldThePipe(t *testing.T) {
	t.Parallel()
	line := `setsid sh -c 'echo $$ >pid; while echo tick; do sleep 0.05; done' & until [ -s pid ]; do sleep 0.01; done`
	dir := t.TempDir()
	if got, err := Shell(t.Context(), Command{Line: line, Dir: dir}); err != nil || got.Exit != 0 {
		t.Fatalf("%+v, %v", got, err)
	}
	pid, _ := os.ReadFile(dir + "/pid")
	awaitDeath(t, string(pid)) // of the closed pipe
}

func TestSlowProgressLosesNoOutput(t *testing.T) {
	t.Parallel()
	got, err := Shell(t.Context(), Command{Line: "echo first; sleep 0.05; echo last", Progress: func(string) { time.Sleep(3 * pipeWait) }})
	if err != nil || got.Output != "first\nlast\n" {
		t.Fatalf("%+v, %v", got, err)
	}
}

func TestCommandsDieWithGd(t *testing.T) {
	const report = ">/proc/$PPID/fd/1"
	switch os.Getenv("ACT_AS_GD") {
	case "shell":
		// The pause lets gd hand the group to its guard.
		_, _ = Shell(t.Context(), Command{Line: "sleep 600 & sleep 0.3; echo $! " + report + "; wait"})
		return
	case "run":
		_, _ = Run(t.Context(), Program{Path: "sh", Args: []string{"-c", "echo $$ " + report + "; exec sleep 600"}})
		return
	}
	t.Parallel()
	for _, how := range []string{"shell", "run"} {
		gd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		gd.Env = append(os.Environ(), "ACT_AS_GD="+how)
		out, err := gd.StdoutPipe()
		if err := errors.Join(err, gd.Start()); err != nil {
			t.Fatal(err)
		}
		pid, _ := bufio.NewReader(out).ReadString('\n')
		_ = gd.Process.Kill()
		_ = gd.Wait()
		awaitDeath(t, pid)
	}
}
