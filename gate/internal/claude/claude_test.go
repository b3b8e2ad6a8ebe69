package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lane"
)

func TestArguments(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".claude"), 0o700); err != nil {
		t.Fatal(err)
	}
	rules := `{"disableAllHooks": true, "permissions": {"allow": ["Bash(curl *)"], "deny": ["Read(.env)"], "ask": ["Bash(rm *)"]}}`
	if err := os.WriteFile(filepath.Join(root, ".claude", "settings.local.json"), []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	always := []string{"--plugin-dir plugin --agent gated-downshift:executor --model haiku", "--permission-mode dontAsk --strict-mcp-config", `"disableAllHooks":false`}
	for name, c := range map[string]struct {
		edit      func(*Host, *lane.Pass)
		has, lack string
	}{
		"a new session":   {func(*Host, *lane.Pass) {}, "--session-id s1 ", "sandbox"},
		"a resumed one":   {func(_ *Host, p *lane.Pass) { p.Resume = true }, "--resume s1 ", "--session-id"},
		"its limits":      {func(h *Host, _ *lane.Pass) { h.Limits = doc.Run{MaxTurns: 9} }, "--max-turns 9 --max-budget-usd 1.666666 ", "allowedTools"},
		"a tiny share":    {func(_ *Host, p *lane.Pass) { p.MostUSD = 1e-9 }, "--max-budget-usd 0.000001 ", "e-0"},
		"a worktree":      {func(_ *Host, p *lane.Pass) { p.Dir = filepath.Join(root, "tree") }, `"deny":["Read(.env)"],"ask":["Bash(rm *)"]`, "curl"},
		"the sandbox":     {func(h *Host, _ *lane.Pass) { h.Sandbox = true }, `"enabled":true,"allowUnsandboxedCommands":false`, "excludedCommands"},
		"a post's own gd": {func(h *Host, p *lane.Pass) { h.Sandbox, p.Terms.Post = true, "coder" }, `"plugin/bin/gd stage *"`, "bypass"},
	} {
		host := Host{Plugin: "plugin"}
		host.Store.Root = root
		pass := lane.Pass{Agent: lane.Agent{Role: event.Executor, Model: "haiku", Session: "s1", Dir: root}, MostUSD: 5.0 / 3}
		c.edit(&host, &pass)
		got := strings.Join(host.arguments(pass), " ")
		for _, want := range append(always, c.has) {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in %s", name, want, got)
			}
		}
		if strings.Contains(got, c.lack) {
			t.Errorf("%s: %q is in %s", name, c.lack, got)
		}
	}
}
