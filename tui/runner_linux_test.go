package tui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// controlRoom opens a dashboard on a real line, whose agents take the greeting down it. The first executor never ends
// by itself, and is slow to stop. told is the file that the user's command appends to.
func controlRoom(t *testing.T) (c checkout, s *session, stopped *atomic.Bool, told string) {
	c, stopped, told = newCheckout(t), &atomic.Bool{}, filepath.Join(t.TempDir(), "told")
	_, err := gate.Init(t.Context(), c.dir)
	equal(t, "arming", err, nil)
	script := func(ctx context.Context, call gate.AgentCall) (string, []gate.Usage, error) {
		usage := []gate.Usage{{Model: "claude-" + call.Model + "-5-5", Tokens: spc.Tokens{Output: 20000}}}
		switch {
		case call.Role == gate.RolePlanner:
			return greetingPlan, usage, nil
		case call.Role == gate.RoleReviewer:
			return approval, usage, nil
		case stopped.Load():
			return "Done.", usage, os.WriteFile(filepath.Join(call.Dir, "greeting.sh"), []byte("echo hello world\n"), 0o644)
		}
		call.Used(usage)
		call.Progress("pondering")
		<-ctx.Done()
		time.Sleep(100 * time.Millisecond)
		stopped.Store(true)
		return "", usage, ctx.Err()
	}
	s = running(t, func(ctx context.Context, o Options) error {
		o.Dir, o.Script, o.Runner = c.dir, script, gate.RunOptions{BudgetUSD: 0.3, Notify: "cat >>" + told}
		return Run(ctx, o)
	})
	s.await("Nothing is on the line").write("N").await("Request:").write("\x1b[200~greet\x1b[201~").await("greet").write("\r")
	s.await("Out of budget").write("b").await("New budget").write("9").await("$9").write("\r")
	s.await("1 needs you - gd").write("g").await("sh greeting.sh").write("y").await("$0.01 · pondering")
	return c, s, stopped, told
}

func TestARequestLandsByKeysAlone(t *testing.T) {
	c, s, _, told := controlRoom(t)
	s.write("s").await("stopped by you").await("s resume").forget().write("s")
	s.await("1 needs you - gd").write("g").await("greeting.sh  +1 -1").forget().write("y").await("Nothing is on the line").cancel()
	equal(t, "error", s.end(), nil)
	equal(t, "the committed greeting", c.git("show HEAD:greeting.sh"), "echo hello world\n")
	text, _ := os.ReadFile(told)
	for _, need := range []string{"of the budget", "needs your go: spend", "needs your go: merge"} {
		equal(t, "how often it was told of "+need+" in\n"+string(text), strings.Count(string(text), need), 1)
	}
}

func TestQuittingWaitsForTheAgents(t *testing.T) {
	_, s, stopped, _ := controlRoom(t)
	s.await("s stop").write("q").await("still at work on 1 item").write("q")
	equal(t, "error", s.end(), nil)
	equal(t, "the agent has ended", stopped.Load(), true)
	s.await("Stopping 1 step")
}

func TestACardIsLeftToAnotherRunnerThatTells(t *testing.T) {
	c, told := newCheckout(t), filepath.Join(t.TempDir(), "told")
	_, err := gate.Init(t.Context(), c.dir)
	equal(t, "arming", err, nil)
	c.write(".planning/plans/greet.json", greetingPlan)
	c.agent(gate.RoleReviewer, func() {}, approval)
	l, err := gate.Open(c.dir)
	equal(t, "opening the line", err, nil)
	lines := func() int { text, _ := os.ReadFile(told); return strings.Count(string(text), "\n") }

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	other, ended := l.Runner(gate.RunOptions{Watch: true, Notify: "cat >>" + told}), make(chan error)
	other.Script = func(context.Context, gate.AgentCall) (string, []gate.Usage, error) { return "", nil, os.ErrInvalid }
	go func() { _, err := other.Run(ctx); ended <- err }()
	for lines() == 0 && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	equal(t, "error", l.NotifyOfCard(t.Context(), "cat >>"+told, gate.Item{ID: "greet"}), nil)
	equal(t, "told beside the runner", lines(), 1)
	stop()
	<-ended
	equal(t, "error", l.NotifyOfCard(t.Context(), "cat >>"+told, gate.Item{ID: "greet"}), nil)
	equal(t, "told once it has gone", lines(), 2)
}

func TestAnOutageIsToldOnceForAllItems(t *testing.T) {
	c, bin := newCheckout(t), t.TempDir()
	_, err := gate.Init(t.Context(), c.dir)
	equal(t, "arming", err, nil)
	const noLogin = `#!/bin/sh
echo '{"type":"result","is_error":true,"result":"Not logged in","api_error_status":401}'
`
	for _, name := range []string{"claude", "gd-hook"} {
		equal(t, "writing "+name, os.WriteFile(filepath.Join(bin, name), []byte(noLogin), 0o755), nil)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	s := running(t, func(ctx context.Context, o Options) error {
		o.Dir, o.Runner.Notify = c.dir, "cat >>"+filepath.Join(bin, "told")
		return Run(ctx, o)
	}).await("Nothing is on the line")
	for _, words := range []string{"greet", "wave"} {
		s.forget().write("N").await("Request:").write(words).await("Request: " + words).write("\r").await("waits for Claude Code")
	}
	s.await("■ wave").cancel()
	equal(t, "error", s.end(), nil)
	text, _ := os.ReadFile(filepath.Join(bin, "told"))
	equal(t, "how often it was told in\n"+string(text), strings.Count(string(text), "no login"), 1)
}
