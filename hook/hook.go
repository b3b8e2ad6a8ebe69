// Package hook stands between Claude Code and the gate. It turns one hook payload into calls of the gate, and the
// results into the reply that Claude Code (the host) expects. It decides nothing itself.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

// payloadTimeout is how long the payload may take to arrive.
const payloadTimeout = 10 * time.Second

// Run answers the one payload on stdin, and returns the exit status: 2 for a deny or a wake, 1 for a fault that
// blocks nothing, else 0. env looks up the variables that the host gives its hooks. Without CLAUDE_PLUGIN_ROOT
// among them, no command is rewritten to the plugin's gd and none is started.
func Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer, env func(name string) string) (exit int) {
	payload, err := wire.Read(stdin, payloadTimeout)
	v := &invocation{Payload: payload, ctx: ctx, env: env}
	answer, err := v.answer(err)
	switch {
	case err == nil:
	case v.needsApproval():
		answer = wire.Deny(fmt.Sprintf("gd could not decide, so it refuses the call: %v. Fix: stop and report this; a person runs `gd doctor`", err))
	default:
		fmt.Fprintln(stderr, "gd-hook:", err)
		return 1
	}
	return answer.Write(v.Event, stdout, stderr)
}

// An invocation is one run of the hook.
type invocation struct {
	wire.Payload
	ctx context.Context
	env func(string) string
	// line is nil outside a repository where gd is set up.
	line *gate.Line
	// caller is the agent that the event is about, and zero for the session's own events.
	caller  agent
	awaited bool
}

// answer turns a panic into an error, since Go's own exit status for one would block any tool.
func (v *invocation) answer(readErr error) (answer wire.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in gd: %v", cause)
		}
	}()
	v.caller.role = roleOf(v.AgentType)
	if v.Event == wire.PreToolUse || v.Event == wire.SubagentStop {
		v.caller = v.findAgent(v.AgentID, v.AgentType)
	}
	if err := cmp.Or(readErr, v.open()); err != nil {
		return wire.Answer{}, err
	}
	switch {
	case v.Event == wire.SessionStart:
		return v.start(), nil
	case v.Event == wire.CwdChanged:
		return wire.Answer{WatchPaths: v.watched()}, nil
	case v.line == nil:
		return v.withoutLine(), nil
	case v.isOwnSession() && v.Event != wire.PreToolUse:
		return wire.Answer{}, nil
	}
	switch v.Event {
	case wire.PreToolUse:
		return v.beforeTool()
	case wire.PostToolUse:
		return v.spawnReturned()
	case wire.PostToolUseFailure:
		return wire.Answer{}, v.spawnFailed()
	case wire.SubagentStop:
		return v.agentStopped()
	case wire.UserPromptSubmit:
		return v.prompted()
	case wire.Stop:
		answer := v.showWaitingCard()
		if err := v.countTurn(min(v.transcriptWait(), transcript.ShortWait)); err != nil {
			answer.Message = lines(answer.Message, "gd could not count this turn's tokens: "+err.Error())
		}
		return answer, nil
	case wire.FileChanged:
		return v.wake()
	case wire.SessionEnd:
		return wire.Answer{}, errors.Join(v.end(), v.countTurn(0))
	}
	return wire.Answer{}, nil
}

// dirs lists where the line may be found. The hook's own working directory need not be the session's, so it is not
// used.
func (v *invocation) dirs() []string {
	var dirs []string
	for _, dir := range []string{v.Cwd, v.env("CLAUDE_PROJECT_DIR")} {
		if filepath.IsAbs(dir) && (len(dirs) == 0 || dirs[0] != dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (v *invocation) open() (err error) {
	for _, dir := range v.dirs() {
		if v.line, err = gate.Open(dir); !errors.Is(err, gate.ErrNoRepository) && !errors.Is(err, gate.ErrUnarmed) {
			return err
		}
	}
	return nil
}

// needsApproval reports whether this call may go ahead only if the gate allows it, so that an error must deny it.
func (v *invocation) needsApproval() bool {
	if v.Event != wire.PreToolUse || v.Tool == wire.ToolHandback {
		return false
	}
	return v.caller.role != "" || v.spawning() != ""
}

// withoutLine answers where gd is not set up. It stops only an executor, which would otherwise write with no gate at
// all.
func (v *invocation) withoutLine() wire.Answer {
	_, looks := v.Input.(wire.Lookup)
	if !v.needsApproval() || looks || v.caller.role != gate.RoleExecutor && v.spawning() != gate.RoleExecutor {
		return wire.Answer{}
	}
	return wire.Deny(fmt.Sprintf("PLAN_UNBOUND: %s is not set up for gd, so no plan can have passed. Fix: run `gd init` in a git repository, and plan the change", v.Cwd))
}

// binary is the plugin's own gd, or empty if no plugin runs the hook.
func (v *invocation) binary() string {
	root := v.env("CLAUDE_PLUGIN_ROOT")
	switch {
	case root == "":
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(root, "bin", "gd.exe")
	}
	return filepath.Join(root, "bin", "gd")
}

func reasons(findings []gate.Finding) string { return (&gate.Refusal{Findings: findings}).Error() }

// lines joins the texts that are not empty.
func lines(texts ...string) string {
	var b strings.Builder
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			b.WriteString(text + "\n")
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}
