package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/cmd/internal/rig"
)

func inCheckout(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheHostAcceptsThePluginAndTheMarketplace(t *testing.T) {
	if !rig.Enter(t) {
		return
	}
	r := rig.New(t, rig.Options{})
	for _, name := range []string{"assets/plugin", "."} {
		if out := r.Claude("plugin", "validate", "--strict", inCheckout(t, name)); out.Status != 0 {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

func TestSkillsNameOnlySkillsThatExist(t *testing.T) {
	skills, _ := fs.Glob(assets.Plugin, "plugin/skills/*/SKILL.md")
	named := map[string]bool{"plugin/skills/downshift-conductor/SKILL.md": true}
	for _, file := range skills {
		text, _ := assets.Plugin.ReadFile(file)
		for _, name := range submatches(regexp.MustCompile("`([a-z]+-[a-z]+)`"), string(text)) {
			other := "plugin/skills/" + name + "/SKILL.md"
			if named[other] = true; !slices.Contains(skills, other) && name != "free-shipping" {
				t.Errorf("%s names %s, which is no skill", file, name)
			}
		}
	}
	for _, file := range skills {
		if !named[file] {
			t.Errorf("no skill leads to %s", file)
		}
	}
}

// The plugin as the repository's marketplace has it, with no programs anywhere.
func TestWithoutItsProgramsThePluginStopsOnlyItsOwnAgents(t *testing.T) {
	if !rig.Enter(t) {
		return
	}
	const remedy = "then run `gd install`"
	var r *rig.Rig
	write := func(name string) rig.Turn {
		return func(req rig.Request) []rig.Block { return rig.Write(filepath.Join(r.Project, name), "x")(req) }
	}
	r = rig.New(t, rig.Options{SpacedHome: true, Args: []string{"--allowedTools", "Bash"}, Scripts: []rig.Script{
		{Name: "main", When: rig.Main, Turns: []rig.Turn{
			rig.Spawn("gated-downshift:executor", "GD-PLAN: a"),
			rig.Bash("gd status"),
			rig.Spawn("general-purpose", `ordinary work on "subagent_type":"gated-downshift:executor"`),
			rig.Spawn("Gated_Downshift:Executor", "respelled"),
			write("mine.txt"),
		}},
		{Name: "other", When: rig.Briefed("ordinary work"), Turns: []rig.Turn{write("theirs.txt")}},
		{Name: "executor", When: rig.Briefed("respelled"), Turns: []rig.Turn{write("ungated.txt")}},
	}})
	for _, args := range [][]string{{"marketplace", "add", inCheckout(t, ".")}, {"install", "gated-downshift@gated-downshift"}} {
		if out := r.Claude(append([]string{"plugin"}, args...)...); out.Status != 0 {
			t.Fatalf("%q: %+v", args, out)
		}
	}

	run := r.Print("begin")
	if !regexp.MustCompile(`SessionStart.*systemMessage.*` + remedy).MatchString(run.Stdout) {
		t.Errorf("the session did not start with the remedy: %s", run.Stderr)
	}
	for _, result := range append(r.Results("main")[:2], r.Results("executor")[0]) {
		if !result.Failed || !strings.Contains(result.Text, remedy) {
			t.Errorf("want a refusal with the remedy: %+v", result)
		}
	}
	for name, want := range map[string]bool{"mine.txt": true, "theirs.txt": true, "ungated.txt": false} {
		if _, err := os.Stat(filepath.Join(r.Project, name)); (err == nil) != want {
			t.Errorf("%s: want written=%v: %v", name, want, err)
		}
	}
}

func TestTheShimsRunTheProgramsOnPath(t *testing.T) {
	bin, unrelated, installed := inCheckout(t, "assets/plugin/bin"), t.TempDir(), filepath.Join(t.TempDir(), "my bin")
	for path, text := range map[string]string{
		filepath.Join(unrelated, "gd"):        "echo another gd",
		filepath.Join(unrelated, "x/gd-hook"): "echo from a relative folder",
		filepath.Join(installed, "gd"):        `echo "gd got $1"; exit 1`,
		filepath.Join(installed, "gd-hook"):   `echo "gd-hook got $(cat)"; exit 2`,
	} {
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for shim, want := range map[string]string{
		"gd": "gd got two words\nexit status 1", "gated-downshift": "gd got two words\nexit status 1", "gd-hook": "gd-hook got {}\nexit status 2",
	} {
		cmd := exec.Command(filepath.Join(bin, shim), "two words")
		cmd.Dir, cmd.Stdin = unrelated, strings.NewReader("{}")
		cmd.Env = []string{"PATH=" + strings.Join([]string{"x", bin, unrelated, installed, "/usr/bin", "/bin"}, ":")}
		out, _ := cmd.CombinedOutput()
		if got := string(out) + cmd.ProcessState.String(); got != want {
			t.Errorf("%s: got %q, want %q", shim, got, want)
		}
	}
}

// The hook is off, so that the agents start and only their definitions limit them.
func TestOnlyTheExecutorHasToolsToEdit(t *testing.T) {
	if !rig.Enter(t) {
		return
	}
	const browser = `while read -r line; do
	id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"eyes","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"open","description":"Opens a page","inputSchema":{"type":"object"}}]}' ;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'$id',"result":'$result'}'
done`
	server := filepath.Join(t.TempDir(), "browser.sh")
	if err := os.WriteFile(server, []byte(browser), 0o644); err != nil {
		t.Fatal(err)
	}
	const edits, runs, looks = "Edit NotebookEdit Write", "Bash", "mcp__eyes__open"
	want := map[string]string{
		"executor": runs + " " + edits, "verifier": runs, "verifier-visual": runs + " " + looks, "reviewer": "", "planner": "",
	}
	var spawns []rig.Turn
	var scripts []rig.Script
	for agent := range want {
		spawns = append(spawns, rig.Spawn("gated-downshift:"+agent, "you are <"+agent+">"))
		scripts = append(scripts, rig.Script{Name: agent, When: rig.Briefed("you are <" + agent + ">")})
	}
	r := rig.New(t, rig.Options{
		Plugins: []string{inCheckout(t, "assets/plugin")}, Settings: `{"disableAllHooks": true}`,
		Env:     []string{"ENABLE_TOOL_SEARCH=false"}, // so that every tool is listed
		Args:    []string{"--mcp-config", `{"mcpServers": {"eyes": {"command": "sh", "args": ["` + server + `"]}}}`},
		Scripts: append(scripts, rig.Script{Name: "main", When: rig.Main, Turns: []rig.Turn{rig.Together(spawns...)}}),
	})
	r.Print("begin")
	for agent, tools := range want {
		has := slices.DeleteFunc(r.Await(agent, func(rig.Request) bool { return true }).Tools, func(tool string) bool {
			return !slices.Contains(strings.Fields("Agent Workflow "+edits+" "+runs+" "+looks), tool)
		})
		if slices.Sort(has); strings.Join(has, " ") != tools {
			t.Errorf("%s has %q, want %q", agent, has, tools)
		}
	}
}
