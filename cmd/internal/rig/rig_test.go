package rig

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// plugin has one agent, on haiku, and refuses every Bash call.
func plugin(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		".claude-plugin/plugin.json": `{"name": "lab", "version": "1.0.0", "description": "For tests", "author": {"name": "gd"}}`,
		"agents/typist.md":           "---\nname: typist\ndescription: Types\nmodel: haiku\ntools: Write, Bash\n---\nYou are the typist.\n",
		"hooks/hooks.json":           `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo NO_SHELL >&2; exit 2"}]}]}}`,
	} {
		(&Rig{t: t}).write(filepath.Join(dir, name), text)
	}
	return dir
}

// conductor spawns the typist and repeats its report, whenever that comes.
var conductor = Script{Name: "main", When: Main, Turns: []Turn{Spawn("lab:typist", "type it")}, Then: func(r Request) []Block {
	if strings.Contains(r.LastText(), "all typed") {
		return Say("heard from " + r.AgentID())(r)
	}
	return Say("waiting")(r)
}}

func TestPrintRunsASubagent(t *testing.T) {
	if !Enter(t) {
		return
	}
	var r *Rig
	write := func(req Request) []Block { return Write(filepath.Join(r.Project, "a.txt"), "x")(req) }
	r = New(t, Options{Plugins: []string{plugin(t)}, SpacedHome: true, Scripts: []Script{
		conductor,
		{Name: "typist", When: System("You are the typist."), Turns: []Turn{Together(Bash("true"), write), Report("all typed")}},
	}})

	run := r.Print("begin")
	id := r.Requests("main")[1].AgentID()
	if run.Status != 0 || id == "" || !slices.Contains(run.Results, "heard from "+id) {
		t.Fatalf("exit %d, results %q: %s", run.Status, run.Results, run.Stderr)
	}
	if data, err := os.ReadFile(filepath.Join(r.Project, "a.txt")); string(data) != "x" {
		t.Errorf("the agent wrote %q: %v", data, err)
	}
	requests := r.Requests("typist")
	if len(requests) != 2 || requests[0].Model != "claude-haiku-5-5" || !Briefed("type it")(requests[1]) || requests[1].LastResult().Tool != "Write" {
		t.Errorf("the agent's requests: %d", len(requests))
	}
	if results := r.Results("typist"); len(results) != 2 || !results[0].Failed || !strings.Contains(results[0].Text, "NO_SHELL") || results[1].Failed {
		t.Errorf("the agent's results: %+v", results)
	}
	// Two requests on haiku, as the host itself counts them.
	if want := `"claude-haiku-5-5":{"inputTokens":200,"outputTokens":14,"cacheReadInputTokens":600,"cacheCreationInputTokens":40`; !strings.Contains(run.Stdout, want) {
		t.Errorf("no %s in %s", want, run.Stdout[strings.LastIndex(run.Stdout, "modelUsage"):])
	}
}

func TestASessionInAutoModeGetsAHandback(t *testing.T) {
	if !Enter(t) {
		return
	}
	r := New(t, Options{Plugins: []string{plugin(t)}, Mode: "auto", Scripts: []Script{
		conductor,
		{Name: "typist", When: Briefed("type it"), Turns: []Turn{Report("all typed")}},
	}})
	s := r.Start(120, 40)
	s.Send("begin")
	s.Approve()
	s.Wait(`heard from a\w+`)
	r.Await("main", func(req Request) bool { return strings.Contains(req.LastText(), "[Subagent hand-back]") })
	s.Send("thanks")
	r.Await("main", func(req Request) bool { return strings.Contains(req.LastText(), "thanks") })
}

func TestSubcommands(t *testing.T) {
	if !Enter(t) {
		return
	}
	r, dir := New(t, Options{}), plugin(t)
	if out := r.Claude("plugin", "validate", "--strict", dir); out.Status != 0 {
		t.Errorf("a good plugin: %+v", out)
	}
	r.write(filepath.Join(dir, ".claude-plugin", "plugin.json"), "{")
	if out := r.Claude("plugin", "validate", dir); out.Status != 1 {
		t.Errorf("a broken plugin: %+v", out)
	}
}

func TestAnotherInterfaceIsRefused(t *testing.T) {
	lo := net.Interface{Name: "lo", Flags: net.FlagLoopback}
	if err := onlyLoopback([]net.Interface{lo}); err != nil {
		t.Error(err)
	}
	if err := onlyLoopback([]net.Interface{lo, {Name: "eth0"}}); err == nil {
		t.Error("eth0 was accepted")
	}
}
