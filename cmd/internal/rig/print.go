package rig

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"time"
)

// timeout bounds a run or a wait. It is far above the seconds that they take,
// for the sake of loaded machines.
const timeout = 2 * time.Minute

// Output is how a run of Claude Code ended.
type Output struct {
	Status         int
	Stdout, Stderr string
}

// Run is how a -p session ended.
type Run struct {
	Output
	SessionID string
	Results   []string // the final text of each turn; a background agent's notification starts another
	Denied    []string // the tool of each call that was refused
}

// Claude runs a subcommand, such as plugin validate, in the project.
func (r *Rig) Claude(args ...string) Output {
	r.t.Helper()
	return r.run("", args)
}

// Print runs one claude -p session to its end, background agents included.
func (r *Rig) Print(prompt string, args ...string) Run {
	r.t.Helper()
	run := Run{Output: r.run(prompt, append(r.sessionArgs(args), "-p", "--output-format", "stream-json", "--verbose"))}
	for line := range strings.Lines(run.Stdout) {
		var event struct {
			Type, Result string
			SessionID    string `json:"session_id"`
			Denials      []struct {
				Tool string `json:"tool_name"`
			} `json:"permission_denials"`
		}
		if json.Unmarshal([]byte(line), &event) != nil || event.Type != "result" {
			continue
		}
		run.SessionID, run.Results = event.SessionID, append(run.Results, event.Result)
		for _, denial := range event.Denials {
			run.Denied = append(run.Denied, denial.Tool)
		}
	}
	return run
}

func (r *Rig) run(stdin string, args []string) Output {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, r.binary, args...)
	cmd.Dir, cmd.Env = r.Project, r.Env()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	cmd.WaitDelay = 5 * time.Second
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		r.t.Fatalf("claude %q: %v\n%s", args, errors.Join(ctx.Err(), err), &stderr)
	}
	return Output{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
