// Package proc runs other programs so that they cannot outlive gd: a timeout or cancel ends a command with all that it
// started, nothing it leaves behind can hold gd up, and its output takes bounded memory.
//
// A command has no terminal, so one that asks for a password fails at once instead of waiting.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// OutputLimit is how much a command may print before it is ended.
const OutputLimit = 256 << 20

var (
	// ErrTimeout says that a program was ended because its time was up.
	ErrTimeout = errors.New("timed out")
	// ErrFlood says that a program was ended because it printed more than its limit.
	ErrFlood = errors.New("printed too much")
)

// A Program is run directly, with no shell.
type Program struct {
	Path string
	Args []string
	Dir  string
	// Env is added to gd's environment. A name without "=" removes the inherited variable.
	Env []string
	// Stdin is all the input there is; the program then reads end of file.
	Stdin []byte
	// Timeout is unlimited when zero.
	Timeout time.Duration
	// Limit replaces OutputLimit for Stdout.
	Limit int
	// Lines, if set, gets each line of Stdout as it is printed, on another goroutine, and Stdout is not kept.
	Lines func(line []byte)
	// Gentle is for a program whose children have groups of their own, so that only it can end them. It is interrupted
	// and given time, also if gd is killed.
	Gentle bool
}

// Output is what a Program printed. Stdout is exact; Stderr is capped plain text.
type Output struct {
	Exit   int
	Stdout []byte
	Stderr string
}

// Run runs p to its end. A non-zero exit is a result. The error is exec.ErrNotFound, ErrTimeout, ErrFlood, the
// context's, or another failure to start; Output then holds what was printed so far.
func Run(ctx context.Context, p Program) (Output, error) {
	cmd := exec.Command(p.Path, p.Args...)
	cmd.Dir = p.Dir
	cmd.Env = environment(cmd, p.Env)
	if len(p.Stdin) > 0 {
		cmd.Stdin = bytes.NewReader(p.Stdin)
	}
	var stdout bytes.Buffer
	var stderr transcript
	var to io.Writer = &stdout
	if p.Lines != nil {
		to = &liner{each: p.Lines}
	}
	exit, err := supervise(ctx, job{cmd: cmd, timeout: p.Timeout, guarded: p.Gentle, gentle: p.Gentle, streams: []stream{
		{to, cmp.Or(p.Limit, OutputLimit)},
		{&stderr, OutputLimit},
	}})
	if err != nil {
		err = fmt.Errorf("%s: %w", p.Path, err)
	}
	return Output{Exit: exit, Stdout: stdout.Bytes(), Stderr: stderr.String()}, err
}

// A liner hands on whole lines.
type liner struct {
	each    func([]byte)
	pending []byte
}

func (l *liner) Write(chunk []byte) (int, error) {
	for part := range bytes.Lines(chunk) {
		if l.pending = append(l.pending, part...); part[len(part)-1] == '\n' {
			l.each(l.pending)
			l.pending = l.pending[:0]
		}
	}
	return len(chunk), nil
}

func environment(cmd *exec.Cmd, changes []string) []string {
	env := slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(changes, name)
	})
	for _, change := range changes {
		if strings.Contains(change, "=") {
			env = append(env, change)
		}
	}
	return env
}

// A stream takes up to limit bytes of a command's output.
type stream struct {
	to    io.Writer
	limit int
}

// drain copies a pipe until its end, or until its read deadline passes.
func (s stream) drain(pipe *os.File) error {
	buf := make([]byte, 32<<10)
	for last := false; ; {
		n, err := pipe.Read(buf)
		_, _ = s.to.Write(buf[:min(n, s.limit)])
		if s.limit -= n; s.limit < 0 {
			return ErrFlood
		}
		switch {
		case last || errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			// The deadline may have passed only because gd read slowly. One large read empties the pipe.
			last, buf = true, make([]byte, 1<<20)
			_ = pipe.SetReadDeadline(time.Now().Add(pipeWait))
		case err != nil:
			return err
		}
	}
}
