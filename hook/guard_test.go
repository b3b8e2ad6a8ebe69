package hook

import (
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func TestAnExecutorKeepsToItsPlan(t *testing.T) {
	h := newHost(t)
	h.ready()
	who := h.start(executor)
	h.must(os.Symlink("cart/cart_test.go", h.path("alias")))
	h.must(os.Symlink("../docs", h.path("cart/out")))
	edits := func(cases map[string]string) {
		t.Helper()
		for name, want := range cases {
			h.want(name, h.tool(who, h.edit(name)), want)
		}
	}
	edits(map[string]string{
		"cart/cart_test.go": "allow", "docs/../cart/cart_test.go": "allow", "alias": "allow", "cart/cart.go": "RED_FIRST",
		"go.mod": "OUT_OF_MANIFEST", "../x": "OUT_OF_MANIFEST", "cart/out/../cart_test.go": "OUT_OF_MANIFEST",
		planFile: "OUT_OF_MANIFEST", ".planning/gd.json": "OUT_OF_MANIFEST", ".planning/ledger/x.jsonl": "STATE_PROTECTED",
	})
	h.write(".planning/plans/other.json", "{}")
	for line, want := range map[string]string{
		"go test ./... && git diff": "", "gd red free-shipping": "allow", "gd red --replay free-shipping": "allow", "gd merge --help": "allow",
		"git commit -am x": "ROLE_EXCEEDED", "git stash": "ROLE_EXCEEDED", "gd merge x": "ROLE_EXCEEDED", "gd new plan x": "ROLE_EXCEEDED",
		"gd branch x": "ROLE_EXCEEDED", "gd rebase x": "ROLE_EXCEEDED", "gd $x": "ROLE_EXCEEDED", "gd check x --from y": "ROLE_EXCEEDED",
		"gd red other": "ROLE_EXCEEDED", "echo 'open": "ROLE_EXCEEDED", "gd go x": "HUMAN_ONLY", "rm -rf .planning": "STATE_PROTECTED",
	} {
		h.want(line, h.tool(who, bash(line)), want)
	}
	h.want("a spawn", h.tool(who, spawnOf("general-purpose")), "ROLE_EXCEEDED")
	h.want("an MCP tool", h.tool(who, use("mcp__db__query", nil)), "")

	h.write("cart/cart_test.go", "echo '--- FAIL: TestShipping'; exit 1\n")
	outcomes, err := h.line.Run(t.Context(), gate.Job{Kind: gate.JobRed, IDs: []gate.ID{planID}})
	if h.must(err); !outcomes[0].Pass {
		t.Fatal(outcomes[0].Failures)
	}
	edits(map[string]string{"cart/cart.go": "allow", "cart/cart_test.go": "TEST_LOCKED", "alias": "TEST_LOCKED"})
	h.want("a replay", h.tool(who, bash("gd red free-shipping --replay")), "TEST_LOCKED")
	h.wantText("the ledger", strings.Join(h.events("refused"), ""), "TEST_LOCKED", "HUMAN_ONLY")

	h.write(planFile, strings.Replace(h.read(h.path(planFile)), "regional", "local", 1))
	edits(map[string]string{"cart/cart.go": "NO_GRANT"})
}

func TestOnlyTheNewestSpawnHasAGrant(t *testing.T) {
	h := newHost(t)
	h.ready()
	replaced, granted := h.start(executor), h.start(executor)
	teammate := object{"agent_id": "aworker-1", "agent_type": "worker"}
	h.write(h.fileOf(teammate, ".meta.json"), strings.ReplaceAll(h.read("../testdata/payloads/subagent-meta-teammate.json"), "probe:cheap-executor", executor))
	calls := []object{h.edit("cart/cart_test.go"), bash("ls"), use("Monitor", object{"command": "ls"}), use("mcp__fs__write", nil)}
	for i, want := range []string{"allow", "", "", ""} {
		h.want("granted", h.tool(granted, calls[i]), want)
	}
	h.stop(granted, "done")
	for name, who := range map[string]object{
		"replaced": replaced, "resumed": granted, "a teammate": teammate, "forked": h.agent(executor, "", ""),
		"--agent": {"agent_type": executor}, "unrecorded": {"agent_id": "a0", "agent_type": executor},
	} {
		for _, call := range calls {
			h.want(name, h.tool(who, call), "NO_GRANT")
		}
		h.want(name+" reading", h.tool(who, use("Read", object{"file_path": h.path("go.mod")})), "")
	}
	h.want("a message to it", h.tool(use("SendMessage", object{"to": granted["agent_id"]})), "NO_GRANT")
	h.want("a message to another", h.tool(use("SendMessage", object{"to": h.agent("Explore", "toolu_x", "")["agent_id"]})), "")
}

func TestJudgesAndThePlannerChangeNothing(t *testing.T) {
	h := newHost(t)
	for name, shell := range map[string]string{"reviewer": "ROLE_EXCEEDED", "planner": "ROLE_EXCEEDED", "verifier": "", "verifier-visual": ""} {
		who := h.agent("gated-downshift:"+name, "toolu_1", "")
		h.want(name+" editing", h.tool(who, h.edit("cart/cart.go")), "ROLE_EXCEEDED")
		h.want(name+" testing", h.tool(who, bash("go test ./...")), shell)
		h.want(name+" moving a ref", h.tool(who, bash("git checkout main")), "ROLE_EXCEEDED")
		h.want(name+" browsing", h.tool(who, use("mcp__browser__open", nil)), "")
	}
}

func TestWhatNoAgentMayDo(t *testing.T) {
	for _, mode := range []string{"block", "shadow"} {
		h := newHost(t)
		h.settings(`, "mode": "` + mode + `"`)
		h.must(os.Symlink(".planning/ledger", h.path("books")))
		for want, commands := range map[string][]string{
			"HUMAN_ONLY": {
				"gd go x", "env A=1 gd reject x", "sh -c 'gd answer x'", "gd resolve x", "gd excuse x", "gd cancel x", "gd doctor --repair=true",
				"gd reject x --note --help", "gd go -- --help", "gd go --help --help=false", "echo {} | gd-hook",
				"tmux send-keys -t 0 go Enter", "tmux send-keys 'go ahead' Enter", "tmux new -d 'gd tui'; tmux send-keys g y",
			},
			"STATE_PROTECTED": {
				"echo x >> .planning/ledger/a.jsonl", "rm -rf .planning/ledger", "touch books/a", "rm books/*", "cat .git/gd-key", "cat .git/gd-*",
				`python3 -c "open('.git/gd-key')"`, "git update-ref -d refs/gd/x/base", "rm -r .git/refs/gd", "echo x >> '" + h.transcript + "'",
			},
			"ask": {
				"git clean -xfd", "rm -rf .planning", "find . -name '*.jsonl' -delete", "grep -r . .git", "sed -i s/1/2/ .planning/gd.json",
				"rm .planning/ENFORCE_EDITS", "gd $verb x", "gd uninstall", "claude plugin disable gated-downshift", "tmux send-keys -t 1 g y",
				`echo '{"disableAllHooks": true}' > .claude/settings.local.json`,
			},
			"": {
				"echo 'open", "gd HEAD~1", "git clean -fd", "git checkout refs/gd/x/canceled -- a.go", "tmux send-keys y Enter",
				"tmux split-window 'gd tui'", "gd status | head", "echo {} > .claude/settings.local.json", "claude plugin list",
			},
			"allow": {"gd go --help", "gd cancel x -h", "gd doctor"},
		} {
			for _, line := range commands {
				h.want(mode+": "+line, h.tool(bash(line)), want)
			}
		}
		for name, want := range map[string]string{
			"books/a.jsonl": "STATE_PROTECTED", ".PLANNING/Ledger/a": "STATE_PROTECTED", ".git/gd-key": "STATE_PROTECTED",
			".planning/gd.json": "ask", ".planning/routing.json": "ask", ".planning/ENFORCE_EDITS": "ask", "../plugin/hooks/hooks.json": "ask",
			".planning/notes.md": "", "cart/cart.go": "",
		} {
			h.want(mode+": "+name, h.tool(h.edit(name)), want)
		}
		h.want("hooks off", h.tool(use("Write", object{"file_path": "~/.claude/settings.json", "content": `{"disableAllHooks": true}`})), "ask")
		h.want("Read of the key", h.tool(use("Read", object{"file_path": h.path(".git/gd-key")})), "STATE_PROTECTED")
		h.want("Grep for the key", h.tool(use("Grep", object{"glob": "**/gd-key"})), "STATE_PROTECTED")
		h.want("Grep of the project", h.tool(use("Grep", object{"glob": "*"})), "")
	}
}

func TestEverydayCommandsPassInSilence(t *testing.T) {
	h, n := newHost(t), 0
	for line := range strings.Lines(h.read("../testdata/shell/everyday.txt")) {
		if line != "\n" && line[0] != '#' {
			n++
			h.want(line, h.tool(bash(strings.ReplaceAll(line, "⏎", "\n"))), "")
		}
	}
	if n < 100 {
		t.Errorf("only %d commands", n)
	}
}

func TestGdsCommandsRunThePluginsBinary(t *testing.T) {
	h := newHost(t)
	binary := "'" + h.env["CLAUDE_PLUGIN_ROOT"] + "/bin/gd'"
	for _, c := range []struct {
		line, mode, decision string
		timeout              any
	}{
		{"gd status", "default", "allow", nil},
		{"cd cart && gd verify x", "default", "allow", 600_000.0},
		{"gd stage x", "default", "", 600_000.0},
		{"gd new plan x", "plan", "", nil},
	} {
		r := h.tool(bash(c.line), object{"permission_mode": c.mode})
		if in := r.Specific.UpdatedInput; in["command"] != strings.Replace(c.line, "gd", binary, 1) || in["timeout"] != c.timeout || r.Specific.PermissionDecision != c.decision {
			t.Errorf("%s became %s", c.line, r.Stdout)
		}
	}
	h.want("beside another program", h.tool(bash("gd status && make")), "")
}

func TestTheEditGateRecordsUntilItIsPromoted(t *testing.T) {
	h := newHost(t)
	h.want("unarmed", h.tool(h.edit("cart/other.go")), "")
	h.write(".planning/ENFORCE_EDITS", "")
	for _, name := range []string{"cart/cart.go", "cart/cart.go", "README.md", "../elsewhere.go"} {
		h.want(name, h.tool(h.edit(name)), "")
	}
	if strays := h.line.Strays(); len(strays) != 1 || strays[0].Finding.Path != "cart/cart.go" || !strays[0].Shadow {
		t.Errorf("recorded %+v", strays)
	}
	h.settings(`, "rules": {"EDIT_UNPLANNED": "block"}`)
	h.want("promoted", h.tool(h.edit("cart/cart.go")), "EDIT_UNPLANNED")
	h.ready()
	h.want("with a go", h.tool(h.edit("cart/cart.go")), "")
	h.write(".planning/routing.json", "{")
	h.want("with broken settings", h.tool(h.edit("cart/other.go")), "")
}

func TestShadowModeRecordsAndPasses(t *testing.T) {
	h := newHost(t)
	h.settings(`, "mode": "shadow"`)
	h.want("outside the manifest", h.tool(h.start(executor), h.edit("go.mod")), "")
	h.wantEvents("refused", 2, "REVIEW_MISSING", "OUT_OF_MANIFEST", `"shadow":true`)
}

func TestKeysAreAGoOnlyIfTheyCouldBeTakenForOne(t *testing.T) {
	h := newHost(t)
	h.review()
	for keys, want := range map[string]string{"go test": "", "go build": "", "go " + planID: "HUMAN_ONLY"} {
		h.want(keys, h.tool(bash("tmux send-keys -t 1 '"+keys+"' Enter")), want)
	}
}

func TestAnExecutorsRedWithNoIDIsJudgedAsTheCurrentPlans(t *testing.T) {
	h := newHost(t)
	h.ready()
	who := h.start(executor)
	h.copyPlan("other")
	for current, want := range map[string]string{planID: "allow", "other": "ROLE_EXCEEDED"} {
		h.write(".planning/CURRENT", current+"\n")
		h.want("with "+current+" current", h.tool(who, bash("gd red --replay")), want)
		h.want("its own by name", h.tool(who, bash("gd red --replay "+planID)), "allow")
	}
}

func TestAFaultLetsNoMessageThroughToAJudge(t *testing.T) {
	h := newHost(t)
	who := h.start(reviewer)
	h.must(os.Remove(h.path(".git/gd-key")))
	h.must(os.Mkdir(h.path(".git/gd-key"), 0o700))
	h.want("the message", h.tool(use("SendMessage", object{"to": who["agent_id"]})), "NO_GRANT")
}
