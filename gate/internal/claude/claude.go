// Package claude runs Claude Code headless for one pass, as one of the plugin's agents and behind gd's hook. It uses
// whatever login that has, and never reads it.
package claude

import (
	"context"
	"errors"
	"math"
	"os/exec"
	"strconv"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/store"
)

// timeout bounds one pass.
const timeout = 2 * time.Hour

// The variables by which a gd command knows that one of gd run's agents has started it, and which post that holds.
const (
	AgentVar  = "GD_AGENT"
	HolderVar = "GD_HOLDER"
)

// Host is the claude on PATH.
type Host struct {
	Store store.Store
	// Plugin is the folder that WritePlugin has filled.
	Plugin string
	Limits doc.Run
	// Sandbox turns Claude Code's sandbox on.
	Sandbox bool
}

// Name implements lane.Host.
func (Host) Name() string { return "Claude Code" }

// Model implements lane.Host.
func (Host) Model() route.Model { return "" }

// arguments allow nothing by themselves: with dontAsk, only the hook or one of the user's own rules lets a call by.
// A resumed session forgets its flags, so it is given them all again.
func (h Host) arguments(p lane.Pass) []string {
	session := "--session-id"
	if p.Resume {
		session = "--resume"
	}
	return []string{
		"-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages", session, p.Session,
		"--plugin-dir", h.Plugin, "--agent", flow.Plugin + ":" + string(p.Role), "--model", string(p.Model),
		"--max-turns", strconv.Itoa(h.Limits.Turns()), "--max-budget-usd", strconv.FormatFloat(max(math.Floor(p.MostUSD*1e6), 1)/1e6, 'f', -1, 64),
		"--permission-mode", "dontAsk", "--strict-mcp-config", "--settings", h.settings(p),
	}
}

// Run implements lane.Host.
func (h Host) Run(ctx context.Context, p lane.Pass) (lane.Result, error) {
	// The first would hide the plugin. A background task would keep the process alive after its report.
	env := []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", AgentVar + "=" + string(p.Spawn)}
	if p.Terms.Post != "" {
		env = append(env, HolderVar+"="+guard.RunnerAs(p.Terms.Post))
	}
	s := &stream{pass: p}
	out, err := proc.Run(ctx, proc.Program{
		Path: "claude", Args: h.arguments(p), Dir: p.Dir, Env: env, Stdin: []byte(p.Prompt), Timeout: timeout, Lines: s.take, Gentle: true,
	})
	result := lane.Result{Usage: s.usage()}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return result, &lane.Outage{Why: "claude is not on PATH", Fix: "install Claude Code", Lasting: true}
	case errors.Is(err, proc.ErrTimeout), errors.Is(err, proc.ErrFlood):
		result.Cut = "it " + errors.Unwrap(err).Error()
		return result, nil
	case err != nil:
		return result, err
	}
	result.Reply, result.Cut, err = s.ending(out.Exit, out.Stderr)
	return result, err
}
