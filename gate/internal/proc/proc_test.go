//go:build unix

package proc

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestShell(t *testing.T) {
	t.Setenv("INHERITED", "kept")
	t.Setenv("UNWANTED", "x")
	for _, c := range []struct {
		name, line, output string
		exit               int
	}{
		{"streams interleave", "echo a; echo b >&2; echo c; exit 3", "a\nb\nc\n", 3},
		{"stdin is closed", "cat; echo done", "done\n", 0},
		{"environment", "echo $INHERITED $ADDED ${UNWANTED-gone}", "kept yes gone\n", 0},
		{"a signal", "kill -9 $$", "", 137},
		{"a missing program", "no-such-program 2>/dev/null", "", 127},
		{"a leading dash", "-x 2>/dev/null", "", 127},
	} {
		got, err := Shell(t.Context(), Command{Line: c.line, Env: []string{"ADDED=yes", "UNWANTED"}})
		if err != nil || got.Exit != c.exit || got.Output != c.output || got.TimedOut || got.Truncated {
			t.Errorf("%s: %+v, %v", c.name, got, err)
		}
	}
}

func TestMissingFolderIsNamed(t *testing.T) {
	r, err := Shell(t.Context(), Command{Line: "true", Dir: filepath.Join(t.TempDir(), "nowhere")})
	if err != nil || !r.Unstarted() || !strings.Contains(r.Output, "nowhere") {
		t.Fatal(r, err)
	}
}

func TestTimeoutIsNeverSuccess(t *testing.T) {
	t.Parallel()
	got, err := Shell(t.Context(), Command{Line: "trap 'exit 0' TERM; sleep 600 & wait", Timeout: 200 * time.Millisecond})
	if err != nil || !got.TimedOut || got.Exit != -1 {
		t.Fatalf("%+v, %v", got, err)
	}
}

func TestEndlessOutputIsEnded(t *testing.T) {
	t.Parallel()
	got, err := Shell(t.Context(), Command{Line: "yes"})
	if err != nil || got.Exit != -1 || !got.Truncated || len(got.Output) > 40<<10 || !strings.Contains(got.Output, "256 MiB") {
		t.Fatalf("exit %d, truncated %v, %d bytes, %v", got.Exit, got.Truncated, len(got.Output), err)
	}
}

func TestRunKeepsStreamsApart(t *testing.T) {
	input := strings.Repeat("\x00\xff\x1b[0m", 100_000)
	got, err := Run(t.Context(), Program{Path: "sh", Args: []string{"-c", "cat; echo oh >&2; exit 2"}, Stdin: []byte(input)})
	if err != nil || got.Exit != 2 || string(got.Stdout) != input || got.Stderr != "oh\n" {
		t.Fatalf("exit %d, %d bytes, stderr %q, %v", got.Exit, len(got.Stdout), got.Stderr, err)
	}
}

func TestRunErrors(t *testing.T) {
	for want, p := range map[error]Program{
		exec.ErrNotFound: {Path: "no-such-program"},
		ErrTimeout:       {Path: "sleep", Args: []string{"600"}, Timeout: 10 * time.Millisecond},
		ErrFlood:         {Path: "yes", Limit: 10},
	} {
		if got, err := Run(t.Context(), p); !errors.Is(err, want) || got.Exit != -1 || len(got.Stdout) != p.Limit {
			t.Errorf("%s: %+v, %v; want %v", p.Path, got, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Program{Path: "true"}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
