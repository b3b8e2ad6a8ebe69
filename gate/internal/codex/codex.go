// Package codex runs the Codex CLI for one pass, in a sandbox that the user's own configuration cannot widen.
// Codex exits 0 after many kinds of failure, so nothing here goes by its exit status.
package codex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/route"
)

// timeout bounds one pass.
const timeout = time.Hour

var (
	// ErrMissing means that PATH has no codex.
	ErrMissing = errors.New("codex is not on PATH")
	// ErrSandbox means that Codex's sandbox did not start, or does not hold.
	ErrSandbox = errors.New("the sandbox of Codex does not work here")
)

// writeProfile is Codex's workspace sandbox, which keeps .git read-only, with .planning read-only too.
const writeProfile = `permissions.gd={extends=":workspace",filesystem={":workspace_roots"={".planning"="read"}}}`

// Host is the codex on PATH.
type Host struct{}

// Name implements lane.Host.
func (Host) Name() string { return "Codex" }

// Model stands for whichever model Codex runs, which it does not report. It has no price.
func (Host) Model() route.Model { return "codex" }

func arguments(p lane.Pass, schema string) []string {
	// A user's allow rule or automatic reviewer would otherwise let a command out of the sandbox.
	args := []string{
		"exec", "--json", "--ephemeral", "--ignore-rules", "-c", "approval_policy=never", "-c", "approvals_reviewer=user",
		"--disable", "unbounded_connection_retries",
	}
	if p.Write { // with no --sandbox, which would silently discard the profile
		args = append(args, "-c", writeProfile, "-c", "default_permissions=gd")
	} else {
		args = append(args, "--sandbox", "read-only")
	}
	if p.Schema != nil {
		args = append(args, "--output-schema", schema)
	}
	return append(args, "-")
}

// Run implements lane.Host.
func (Host) Run(ctx context.Context, p lane.Pass) (lane.Result, error) {
	file := func(name string) string { return filepath.Join(p.Scratch, name) }
	prompt, schema, events, stderr := file("prompt.md"), file("schema.json"), file("events.jsonl"), file("stderr.txt")
	if err := prepare(p, prompt, schema, events, stderr); err != nil {
		return lane.Result{}, err
	}
	ran, err := proc.Shell(ctx, proc.Command{
		Line: fmt.Sprintf("codex %s <%s 2>%s | tee %s", quoted(arguments(p, schema)...), quoted(prompt), quoted(stderr), quoted(events)),
		Dir:  p.Dir, Timeout: timeout,
		Progress: func(line string) {
			if doing := parse([]byte(line)).doing(p.Dir); doing != "" {
				p.Progress(doing)
			}
		},
	})
	stream, unread := os.ReadFile(events)
	result, fault := read(stream)
	switch {
	case err != nil:
		return result, err
	case ran.TimedOut:
		return result, fmt.Errorf("codex was still at work after %v", timeout)
	case unread != nil:
		return result, fmt.Errorf("codex could not be run: %s", lastLine(ran.Output))
	case fault == nil && result.Usage[0].LowerBound:
		said, _ := os.ReadFile(stderr)
		return result, fmt.Errorf("codex ended before its turn did: %s", lastLine(string(said)))
	}
	if p.Schema != nil {
		result.Reply = withoutNulls(result.Reply)
	}
	return result, fault
}

// prepare writes a pass's inputs, and removes the last one's outputs so that they cannot stand in for its own.
func prepare(p lane.Pass, prompt, schema string, outputs ...string) error {
	errs := []error{os.MkdirAll(p.Scratch, 0o755), os.WriteFile(prompt, []byte(p.Prompt), 0o644)}
	if p.Schema != nil {
		text, err := strict(p.Schema)
		errs = append(errs, err, os.WriteFile(schema, text, 0o644))
	}
	for _, output := range outputs {
		errs = append(errs, os.RemoveAll(output))
	}
	return errors.Join(errs...)
}

// Version is what Codex calls itself.
func Version(ctx context.Context) (string, error) {
	out, err := call(ctx, "", "--version")
	if err == nil && out.Exit != 0 {
		err = fmt.Errorf("codex --version exits %d: %s", out.Exit, lastLine(out.Stderr))
	}
	return strings.TrimSpace(string(out.Stdout)), err
}

func call(ctx context.Context, dir string, args ...string) (proc.Output, error) {
	out, err := proc.Run(ctx, proc.Program{Path: "codex", Args: args, Dir: dir, Timeout: time.Minute})
	if errors.Is(err, exec.ErrNotFound) {
		err = ErrMissing
	}
	return out, err
}

func quoted(words ...string) string {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// lastLine finds the cause in a program's error output: its last line that is marked as an error, or else its last.
func lastLine(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for _, line := range slices.Backward(lines) {
		if strings.HasPrefix(strings.ToLower(line), "error") {
			return line
		}
	}
	if last := lines[len(lines)-1]; last != "" {
		return last
	}
	return "it said nothing"
}
