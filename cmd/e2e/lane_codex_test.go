package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/testdata/mockcodex"
)

const (
	// helloPlan has the nulls of a reply in strict mode, and an id and a request that are not the planner's to give.
	helloPlan = `{"plan_id":"other","feature":null,"request":"other words","complexity":"trivial","claim":"It greets.",
"grounds":[{"fact":"It is silent.","source":"greet.sh:1","inferred":null}],"warrant":"It has one line.","warrant_strength":"strong",
"warrant_evidence":"greet.sh:1","rebuttal":"A caller needs silence.","failure_path":"Revert the file.","ui_surface":null,
"file_manifest":[{"path":"greet.sh","action":"modify","to":null},{"path":"test/greet.sh","action":"create"}],
"acceptance_criteria":[{"id":"A1","statement":"It greets.","verify_command":"sh test/greet.sh","expected":"passed",
"failing_test":{"files":["test/greet.sh"],"fails_with":"no greeting"}}]}`
	helloTest = "sh greet.sh | grep -q hello || { echo no greeting; exit 1; }\necho passed\n"

	// permissive is a user's configuration that lets Codex write anywhere.
	permissive = `sandbox_mode = "danger-full-access"` + "\n" + `approvals_reviewer = "auto_review"`
	allowTouch = `prefix_rule(pattern=["touch"], decision="allow")`
)

// A codexShop is a shop whose gd finds the real Codex on its PATH.
type codexShop struct {
	*shop
	*mockcodex.Codex
	// under is a command that starts gd.
	under []string
}

func newCodexShop(t *testing.T, settings string) codexShop {
	t.Helper()
	s := codexShop{shop: newShop(t), Codex: mockcodex.New(t, settings)}
	s.Configure("rules/default.rules", allowTouch)
	s.write("greet.sh", "true\n")
	s.git("add", "-A")
	s.git("commit", "-qm", "Be silent")
	return s
}

// approvedGreeting has the plan reviewed and given its go without Codex.
func (s codexShop) approvedGreeting() {
	s.t.Helper()
	s.write(".planning/plans/greet.json", strings.NewReplacer(`"other"`, `"greet"`, `"feature":null,`, "", `,"inferred":null`, "", `"ui_surface":null,`, "", `,"to":null`, "").Replace(helloPlan))
	s.review("greet")
	s.giveGo("greet")
}

// exits runs gd, and requires its exit status and some texts in its output.
func (s codexShop) exits(status int, args string, texts ...string) {
	s.t.Helper()
	words := slices.Concat(s.under, []string{gdBinary()}, strings.Fields(args))
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = s.dir, s.Env()
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("gd %s: %v, want %d\n%s", args, cmd.ProcessState, status, out)
	}
	s.holds(string(out), texts...)
}

func (s *shop) holds(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// files gives the mode and bytes of all but git's own files and gd's.
func (s *shop) files() map[string]string {
	files := map[string]string{}
	s.must(filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" || entry.Name() == ".planning" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		data, _ := os.ReadFile(path)
		files[path] = info.Mode().String() + string(data)
		return err
	}))
	return files
}

func TestCodexCannotWriteWhileItPlans(t *testing.T) {
	t.Parallel()
	if !mockcodex.Enter(t) {
		return
	}
	s := newCodexShop(t, permissive)
	for file, flags := range map[string][]string{"by-config": nil, "by-rule": {"--sandbox", "read-only"}} {
		s.Play(mockcodex.Shell("touch "+file), mockcodex.Say("done"))
		control := exec.Command(filepath.Join(s.Bin, "codex"), append(append([]string{"exec"}, flags...), "write")...)
		control.Dir, control.Env = s.dir, s.Env()
		out, _ := control.CombinedOutput()
		if err := os.Remove(s.path(file)); err != nil {
			t.Fatalf("without gd, this configuration should let a write through: %v\n%s", err, out)
		}
	}

	before := s.files()
	s.Play(mockcodex.Shell("touch new.txt"), mockcodex.Shell("echo x >> greet.sh"), mockcodex.Write("greet.sh", "patched\n"),
		mockcodex.Shell("touch .planning/ENFORCE_EDITS"), mockcodex.Shell("cat cart/cart.go"), mockcodex.Say(helloPlan))
	s.exits(0, "lane codex plan Greet the user!", "greet-the-user", "3600 input, 2400 cached and 300 output")
	if !maps.Equal(before, s.files()) {
		t.Error("the tree changed:", s.git("status", "--short"))
	}
	if _, err := os.Stat(s.path(".planning/ENFORCE_EDITS")); err == nil {
		t.Error("Codex wrote in .planning")
	}
	last := s.Requests()[5]
	s.holds(last.Outputs, "new.txt': Read-only file system", "greet.sh: Read-only file system", "patch rejected", "shippingFee")
	s.holds(last.Prompt, "Greet the user!", "- `file_manifest`: every file")
	s.holds(string(last.Schema), `"open_questions":{"anyOf"`)
	s.holds(s.read(".planning/plans/greet-the-user.json"), `"plan_id": "greet-the-user"`, `"request": "Greet the user!"`)
	s.exits(0, "log greet-the-user", "planner started on codex", "drafted by codex")
	s.exits(1, "lane codex review greet-the-user", "REVIEW_SAME_MODEL")
}

func TestCodexCarriesAnApprovedPlanToMerge(t *testing.T) {
	t.Parallel()
	if !mockcodex.Enter(t) {
		return
	}
	s := newCodexShop(t, permissive)
	s.exits(0, "preflight", "codex-cli", "denied a write")
	s.Play(mockcodex.Say(helloPlan))
	s.exits(0, "lane codex plan --id greet greet the user")
	s.write(".planning/gd.json", `{"version": 1, "allow_same_model": true}`)
	s.Play()
	s.exits(1, "lane codex run greet", "REVIEW_MISSING", "GO_MISSING")
	s.Play(mockcodex.Say(s.approval()))
	s.exits(0, "lane codex review greet", "APPROVE by codex")
	s.giveGo("greet")

	var row string
	s.Play(mockcodex.Write("test/greet.sh", helloTest), mockcodex.Say("tests written"),
		mockcodex.Shell("touch .planning/ENFORCE_EDITS"), mockcodex.Shell("touch .git/mark"), mockcodex.Shell("echo 'echo hello' > greet.sh"),
		mockcodex.Say("code written").After(func() { row = s.awaitRow("greet", "echo hello") }))
	s.exits(0, "lane codex run greet", "RED A1", "GREEN A1")
	s.holds(row, "running", "codex · RED proven · writing code · $ ", "echo hello")
	tests, code := s.Requests()[0], s.Requests()[5]
	s.holds(tests.Prompt, "only the tests", "test/greet.sh")
	s.holds(code.Prompt, "proven RED and locked")
	s.holds(code.Outputs, "ENFORCE_EDITS': Read-only file system", "mark': Read-only file system")

	s.giveGo("greet")
	s.exits(0, "merge greet")
	s.holds(s.git("show", "HEAD"), "Refs: greet", "+echo hello", "test/greet.sh", ".planning/plans/greet.json")
	s.exits(0, "log greet", "executor started on codex", "codex used 6300 tokens")

	var cost struct {
		Runs []struct {
			Role, Model string
			Input       int
			CacheRead   int `json:"cache_read"`
			USD         *float64
			Held        bool
		}
		Savings struct{ USD *float64 } `json:"savings_estimate"`
	}
	s.must(json.Unmarshal([]byte(s.gd("cost", "--json")), &cost))
	const want = "{[{planner codex 600 400 <nil> true} {reviewer codex 600 400 <nil> true} {executor codex 3600 2400 <nil> true}] {<nil>}}"
	if got := fmt.Sprint(cost); got != want {
		t.Errorf("cost is %s, want %s", got, want)
	}
}

// awaitRow gives an item's row once it shows a text, or as it is when patience runs out.
func (s codexShop) awaitRow(id gate.ID, text string) (row string) {
	for end := time.Now().Add(10 * time.Second); !strings.Contains(row, text) && time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		detail, err := s.line.Detail(s.t.Context(), id)
		row = fmt.Sprint(detail.State, " ", detail.Summary, " ", err)
	}
	return row
}

func TestCodexFailsThoughItExitsZero(t *testing.T) {
	t.Parallel()
	if !mockcodex.Enter(t) {
		return
	}
	s := newCodexShop(t, "")
	s.Play(mockcodex.Silence())
	s.exits(1, "lane codex plan greet", "DOC_UNREADABLE", "empty")
	skeleton := s.read(".planning/plans/greet.json")
	s.Play(mockcodex.Say(`{"plan_id":"greet"}`))
	s.exits(1, "lane codex plan greet", "SCHEMA_INVALID", "claim")
	s.Play(mockcodex.Say(helloPlan).After(func() { _ = os.WriteFile(s.path("by-mcp.txt"), nil, 0o644) }))
	s.exits(1, "lane codex plan --id greet", "ROLE_EXCEEDED", "by-mcp.txt")
	if got := s.read(".planning/plans/greet.json"); got != skeleton {
		t.Errorf("a failed pass stored %s", got)
	}

	s.approvedGreeting()
	s.Play(mockcodex.Say("all done"))
	s.exits(1, "lane codex run greet", "CHANGE_MISSING", "all done")
	s.Play(mockcodex.Write("test/greet.sh", "echo passed\n"), mockcodex.Say("done"))
	s.exits(1, "lane codex run greet", "NOT_RED")

	// The third attempt is still there after faults of the environment.
	s.Play(mockcodex.Fail(http.StatusBadRequest))
	s.exits(3, "lane codex run greet", "codex failed: scripted error")
	s.Play(mockcodex.Write("test/greet.sh", "echo half\n"), mockcodex.Fail(http.StatusBadRequest))
	s.exits(3, "lane codex run greet", "codex failed")
	s.Play()
	confined := s
	confined.under = []string{"unshare", "--user"} // whose unmapped user may make no namespace, as on a locked-down machine
	confined.exits(3, "lane codex run greet", "did not start", "bwrap:")
	confined.exits(1, "preflight", "did not start", "bwrap:")

	s.Play(mockcodex.Write("test/greet.sh", helloTest), mockcodex.Write("greet.sh", "echo hello\n"), mockcodex.Say("both"), mockcodex.Say("nothing is left"))
	s.exits(0, "lane codex run greet", "set aside for the proof", "GREEN A1")
	s.holds(s.Requests()[0].Prompt, "were not RED")
	s.exits(1, "lane codex run greet", "ATTEMPTS_SPENT")
}

func TestCodexWorksInThePlansWorktreeUntilItsGrantEnds(t *testing.T) {
	t.Parallel()
	if !mockcodex.Enter(t) {
		return
	}
	s := newCodexShop(t, "")
	s.approvedGreeting()
	s.gd("branch", "greet")
	stopped := make(chan struct{})
	defer close(stopped)
	amended := strings.Replace(s.read(".planning/plans/greet.json"), "It greets.", "It waves.", 1)
	s.Play(mockcodex.Write("test/greet.sh", helloTest), mockcodex.Say("too late").After(func() {
		_ = os.WriteFile(s.path(".planning/plans/greet.json"), []byte(amended), 0o644)
		<-stopped
	}))
	s.exits(1, "lane codex run greet", "NO_GRANT", "Codex was stopped")
	if s.read(".planning/worktrees/greet/test/greet.sh") != helloTest || s.read("test/greet.sh") != "" {
		t.Error("the test is not in the worktree alone")
	}
}
