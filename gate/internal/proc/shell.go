package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// A Command is a line for the POSIX shell. Its stdin is at end of file.
type Command struct {
	Line, Dir string
	// Env is added to gd's environment. A name without "=" removes the inherited variable.
	Env []string
	// Timeout is unlimited when zero.
	Timeout time.Duration
	// Watch lists texts to look for in the output, however much of it is kept.
	Watch []string
	// Progress gets each line as it is printed, on another goroutine, and never after Shell has returned.
	Progress func(line string)
}

// A Result is how a Command ended.
type Result struct {
	// Exit is 128+n after signal n, and -1 when gd ended the command.
	Exit int
	// Output is the head and tail of stdout and stderr, interleaved: valid UTF-8 with no escape sequences.
	Output   string
	TimedOut bool
	// Truncated says that the middle of Output was left out.
	Truncated bool
	Took      time.Duration
	// Saw says, for each text of Watch, whether it was printed. Colour is ignored.
	Saw []bool
}

// The shell's statuses for a command that it could not start.
const (
	notExecutable = 126
	notFound      = 127
)

// Unstarted reports whether a program, or the folder to run it in, was missing or unusable.
func (r Result) Unstarted() bool { return r.Exit == notExecutable || r.Exit == notFound }

// Shell runs c to its end. Failing, timing out and being ended at OutputLimit are results; the error says that the
// shell could not start or that ctx ended.
func Shell(ctx context.Context, c Command) (Result, error) {
	if c.Dir != "" {
		// Otherwise the error for a missing folder would say that the shell is missing.
		if _, err := os.Stat(c.Dir); err != nil {
			return Result{Exit: notFound, Output: err.Error() + "\n", Saw: make([]bool, len(c.Watch))}, nil //nolint:nilerr // a result, as it would be after cd
		}
	}
	sh, err := ShellPath()
	if err != nil {
		return Result{}, err
	}
	cmd := exec.Command(sh, "-c", "--", c.Line)
	cmd.Dir = c.Dir
	cmd.Env = environment(cmd, c.Env)
	text := newTranscript(c.Watch, c.Progress)
	began := time.Now()
	exit, err := supervise(ctx, job{cmd: cmd, timeout: c.Timeout, streams: []stream{{text, OutputLimit}}, guarded: true})
	text.endLine()

	result := Result{Exit: exit, Output: text.String(), Truncated: text.omitted() > 0, Took: time.Since(began), Saw: text.saw}
	switch {
	case errors.Is(err, ErrTimeout):
		result.TimedOut = true
	case errors.Is(err, ErrFlood):
		result.Output += fmt.Sprintf("\n[gd ended the command after %d MiB of output]\n", OutputLimit>>20)
	case err != nil:
		return result, fmt.Errorf("run %q: %w", c.Line, err)
	}
	return result, nil
}
