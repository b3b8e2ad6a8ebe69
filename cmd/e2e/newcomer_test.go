package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/cmd/internal/rig"
)

// A newcomer has gd's programs on PATH, and a Claude Code that has never seen them.
type newcomer struct {
	*testing.T
	*rig.Rig
}

const (
	newcomerSettings = `{"cleanupPeriodDays": 45}`
	greetingTest     = "grep -q welcome README.md || { echo no welcome; exit 1; }\necho passed\n"
	greetingPlan     = `{"plan_id": "greet", "request": "say welcome", "complexity": "medium", "claim": "The README says welcome.",
"grounds": [{"fact": "It says hello.", "source": "README.md:1"}], "warrant": "That is its one line.", "warrant_strength": "strong",
"warrant_evidence": "README.md:1", "rebuttal": "Another file greets too.", "failure_path": "Revert the README.",
"design_patterns": ["plain text"], "break_paths": ["an empty file"],
"file_manifest": [{"path": "README.md", "action": "modify"}, {"path": "test/greet.sh", "action": "create"}],
"acceptance_criteria": [{"id": "A1", "statement": "It says welcome.", "verify_command": "sh test/greet.sh", "expected": "passed",
"failing_test": {"files": ["test/greet.sh"], "fails_with": "no welcome"}}]}`
	greetingApproval = `{"verdict": "APPROVE", "checks": {"feasibility": {"pass": true, "evidence": "README.md:1 says hello."},
"completeness": {"pass": true, "evidence": "read"}, "scope": {"pass": true, "evidence": "read"}}}`
)

func newcomerWith(t *testing.T, bin string) *newcomer {
	u := &newcomer{T: t}
	rewrite := func(name, text string) rig.Turn {
		return func(r rig.Request) []rig.Block {
			path := filepath.Join(u.Project, name)
			return rig.Together(rig.Call("Read", rig.Input{"file_path": path}), rig.Write(path, text))(r)
		}
	}
	asked := func(text string) func(rig.Request) bool {
		return func(r rig.Request) bool { return !r.Subagent && strings.Contains(r.Prompt(), text) }
	}
	// await spawns in the foreground, so that the script's next turn follows the agent's report.
	await := func(agent string) rig.Turn {
		return rig.Call("Agent", rig.Input{
			"subagent_type": "gated-downshift:" + agent, "description": "Take the step", "prompt": "GD-PLAN: greet", "run_in_background": false,
		})
	}
	u.Rig = rig.New(t, rig.Options{SpacedHome: true, Path: []string{bin}, Settings: newcomerSettings, Scripts: []rig.Script{
		{Name: "author", When: asked("please say welcome"), Turns: []rig.Turn{
			rig.Call("Skill", rig.Input{"skill": "gated-downshift:plan-author"}),
			rig.Bash("gd new plan greet"), rewrite(".planning/plans/greet.json", greetingPlan), rig.Bash("gd check greet"),
			await("reviewer"), rig.Bash("gd next"),
		}},
		{Name: "conductor", When: asked("please carry on"), Turns: []rig.Turn{rig.Bash("gd next"), await("executor"), rig.Bash("gd verify greet")}},
		{Name: "reviewer", When: rig.Briefed("You are the reviewer"), Turns: []rig.Turn{rig.Report(greetingApproval)}},
		{Name: "executor", When: rig.Briefed("You are the executor"), Turns: []rig.Turn{
			func(r rig.Request) []rig.Block {
				return rig.Write(filepath.Join(u.Project, "test/greet.sh"), greetingTest)(r)
			},
			rig.Bash("gd red greet"), rewrite("README.md", "welcome\n"), rig.Report("done"),
		}},
		{Name: "idle", When: rig.Main},
	}})
	return u
}

// run goes through env, which searches the newcomer's PATH and not the test's.
func (u *newcomer) run(words ...string) string {
	u.Helper()
	return mustRun(u.T, u.Project, u.Env(), "env", words...)
}

func (u *newcomer) sees(text, part string) {
	u.Helper()
	if !strings.Contains(text, part) {
		u.Fatalf("%q is not in:\n%s", part, text)
	}
}

func (u *newcomer) install() {
	u.Helper()
	root := filepath.Join(u.Home, ".claude", "gated-downshift")
	u.sees(u.run("gd", "install", "--dry-run"), "would run `claude plugin install")
	if _, err := os.Stat(root); err == nil || u.run("cat", filepath.Join(u.Home, ".claude", "settings.json")) != newcomerSettings {
		u.Fatal("the dry run changed something")
	}
	u.run("gd", "install")
	u.sees(u.run("gated-downshift", "install"), "up to date")
	u.sees(u.run("sh", "-c", `cat "$0"/backups/*/settings.json`, root), newcomerSettings)
}

func (u *newcomer) addFromMarketplace(repository string) {
	u.Helper()
	u.run("claude", "plugin", "marketplace", "add", repository)
	u.run("claude", "plugin", "install", "gated-downshift@gated-downshift")
}

func (u *newcomer) uninstall() {
	u.Helper()
	u.sees(u.run("gd", "uninstall", "--dry-run"), "would remove")
	u.sees(u.run("gd", "uninstall"), "claude plugin uninstall")
	u.sees(u.run("gd", "uninstall"), "not installed")
	settings := u.run("cat", filepath.Join(u.Home, ".claude", "settings.json"))
	if u.sees(settings, `"cleanupPeriodDays": 45`); strings.Contains(settings, "gated-downshift") {
		u.Errorf("the settings still name gd: %s", settings)
	}
	if left := u.run("ls", "-A", filepath.Join(u.Home, ".claude", "gated-downshift")); left != "backups\n" {
		u.Errorf("left behind: %s", left)
	}
	u.sees(u.run("gd", "status", "greet"), "landed")
}

// carryOneChange grants no permissions beyond edits, so it also shows that the line needs none.
func (u *newcomer) carryOneChange() {
	u.Helper()
	u.run("gd", "init")
	u.run("sh", "-c", "git add -A && git commit -qm Arm")
	u.Print("please say welcome")
	u.sayGo()
	u.Print("please carry on")
	u.sayGo()

	for _, script := range []string{"author", "conductor", "executor"} {
		for _, result := range u.Results(script) {
			if result.Failed {
				u.Errorf("the %s's %s failed: %s", script, result.Tool, result.Text)
			}
		}
	}
	for _, script := range []string{"author", "reviewer"} {
		requests := u.Requests(script)
		u.sees(strings.Join(requests[len(requests)-1].Texts, ""), "| speculative generality |")
	}
	u.sees(u.Requests("executor")[0].Model, "haiku")
	u.sees(u.run("git", "show", "HEAD:README.md"), "welcome")
	if files := u.run("git", "show", "--name-only", "--format="); files != ".planning/plans/greet.json\n.planning/receipts/greet.json\nREADME.md\ntest/greet.sh\n" {
		u.Errorf("the commit holds:\n%s", files)
	}
}

func (u *newcomer) sayGo() {
	u.Helper()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		u.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	cmd := exec.CommandContext(u.Context(), "env", "gd", "go", "greet")
	cmd.Dir, cmd.Env, cmd.Stdin = u.Project, u.Env(), terminal
	_, typed := keyboard.WriteString("y\n")
	if out, err := cmd.CombinedOutput(); cmp.Or(typed, err) != nil {
		u.Fatalf("gd go: %v\n%s", cmp.Or(typed, err), out)
	}
}

// weigh compares the first request of a session before and after the install. English takes about four bytes to a
// token; the budget of 1,500 tokens assumes three.
func (u *newcomer) weigh() {
	first := func() string {
		before := len(u.Requests("idle"))
		u.Print("hello")
		r := u.Requests("idle")[before]
		return r.System + r.Prompt()
	}
	u.run("gd", "init")
	without := first()
	u.run("gd", "install")
	with := first()

	// Finding each description in the measured text shows that none travels elsewhere in the request.
	agents, _ := fs.Glob(assets.Plugin, "plugin/agents/*.md")
	skills, _ := fs.Glob(assets.Plugin, "plugin/skills/*/SKILL.md")
	for _, name := range append(agents, skills...) {
		text, _ := assets.Plugin.ReadFile(name)
		u.sees(with, string(regexp.MustCompile(`description: (.*)`).FindSubmatch(text)[1]))
	}
	added := len(with) - len(without)
	if u.Logf("the plugin adds %d bytes", added); added > 3*1500 {
		u.Error("that is over budget")
	}
}
