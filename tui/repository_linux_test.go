package tui

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

const greetingPlan = `{
  "plan_id": "greet", "request": "greet the world", "complexity": "trivial", "claim": "The greeting names the world.",
  "grounds": [{"fact": "It says only hello.", "source": "greeting.sh:1"}],
  "warrant": "One line holds the greeting.", "warrant_strength": "strong", "warrant_evidence": "greeting.sh:1",
  "rebuttal": "Another file may greet too.", "failure_path": "Revert greeting.sh.",
  "file_manifest": [{"path": "greeting.sh", "action": "modify", "change": "Name the world."}],
  "acceptance_criteria": [{"id": "A1", "statement": "It names the world.", "verify_command": "sh greeting.sh", "expected": "world"}]
}`

const approval = `{"verdict": "APPROVE", "findings": [], "waiver": false, "checks": {
  "feasibility": {"pass": true, "evidence": "greeting.sh:1 is as described."},
  "completeness": {"pass": true, "evidence": "The output is checked."},
  "scope": {"pass": true, "evidence": "One line changes."}}}`

type checkout struct {
	t   testing.TB
	dir string
}

func newCheckout(t testing.TB) checkout {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	c := checkout{t, t.TempDir()}
	c.git("init -q -b main")
	c.git("config user.name Test")
	c.git("config user.email test@example.com")
	c.write("greeting.sh", "echo hello\n")
	c.git("add .")
	c.git("commit -qm Greet")
	return c
}

func (c checkout) git(args string) string {
	c.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", c.dir}, strings.Fields(args)...)...).CombinedOutput()
	equal(c.t, "git "+args+": "+string(out), err, nil)
	return string(out)
}

func (c checkout) write(name, text string) {
	c.t.Helper()
	path := filepath.Join(c.dir, name)
	equal(c.t, "writing "+name, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)), nil)
}

// agent plays one of the line's agents, which does its work and ends with some text.
func (c checkout) agent(role gate.Role, work func(), text string) {
	c.t.Helper()
	l, err := gate.Open(c.dir)
	equal(c.t, "opening the line", err, nil)
	admission, err := l.Spawn(c.t.Context(), gate.Spawn{Role: role, ID: "call-" + string(role), Session: "session", Dir: c.dir, PlanID: "greet"})
	if err != nil || !admission.Pass {
		c.t.Fatalf("the %s was not let start: %v %v", role, admission.Failures, err)
	}
	work()
	_, err = l.Report(c.t.Context(), gate.Report{Spawn: "call-" + string(role), Model: "claude-" + admission.Model + "-5-5", Text: &text})
	equal(c.t, "reporting", err, nil)
}

func (c checkout) dashboard() *session {
	return running(c.t.(*testing.T), func(ctx context.Context, o Options) error {
		o.Dir = c.dir
		return Run(ctx, o)
	})
}

// verified takes a change from an unarmed repository to its merge card, and presses no key to see what agents did.
func verified(t *testing.T) (checkout, *session) {
	const plan = ".planning/plans/greet.json"
	c := newCheckout(t)
	s := c.dashboard().await("run gd init").write("i").await("Nothing is on the line")
	c.write(plan, greetingPlan[:40])
	s.await("DOC_UNREADABLE")
	c.write(plan, greetingPlan)
	c.agent(gate.RoleReviewer, func() {}, approval)
	s.await("1 needs you - gd").write("g").await("sh greeting.sh")

	c.write(plan, strings.Replace(greetingPlan, "sh greeting.sh", "sh other.sh", 1))
	s.await("This changed while the card was open").write("y").await("Nothing was decided").write("q").await("ready for review")
	s.forget()
	c.write(plan, greetingPlan)
	s.await("1 needs you - gd").write("g").await("sh greeting.sh").write("y").await("greet: ")

	c.agent(gate.RoleExecutor, func() { c.write("greeting.sh", "echo hello world\n") }, "Done.")
	s.await("r run verify").write("r").await("1 needs you - gd")
	return c, s
}

func TestAChangeGoesDownARealLine(t *testing.T) {
	c, s := verified(t)
	s.write("g").await("Merge · greet").write("d").await("file 1/").await("hello world").write("q").await("Merge · greet").write("y").await("Nothing is on the line")
	equal(t, "the committed greeting", c.git("show HEAD:greeting.sh"), "echo hello world\n")
	s.write("4").await("1 unit at")

	equal(t, "disarming", os.RemoveAll(filepath.Join(c.dir, ".planning")), nil)
	s.await("run gd init")
	s.cancel()
	equal(t, "error", s.end(), nil)
}

func TestACommitByHandIsNoticed(t *testing.T) {
	c, s := verified(t)
	s.forget()
	c.git("commit -qam By-hand")
	s.await("Nothing is on the line").cancel()
	equal(t, "error", s.end(), nil)
}

func TestTheDashboardLooksForCIOnWorkThatLandedUnpushed(t *testing.T) {
	c, s := verified(t)
	c.write(".github/workflows/ci.yml", "on: push\n")
	c.git("remote add origin " + c.dir)
	s.forget()
	c.git("commit -qam By-hand")
	s.await("Nothing is on the line").write("f").await("CI not seen yet").cancel()
	equal(t, "error", s.end(), nil)

	// It is pushed to a remote that is gone since, so that the answer needs no gh.
	c.git("fetch -q origin")
	c.git("config --remove-section remote.origin")
	s = c.dashboard().await("origin is not on GitHub")
	s.cancel()
	equal(t, "error", s.end(), nil)
}

func TestArmingElsewhereIsNoticed(t *testing.T) {
	c := newCheckout(t)
	s := c.dashboard().await("run gd init")
	_, err := gate.Init(t.Context(), c.dir)
	equal(t, "arming", err, nil)
	s.await("Nothing is on the line").cancel()
	equal(t, "error", s.end(), nil)
}

func TestRunSaysWhatIsWrong(t *testing.T) {
	var out strings.Builder
	if err := Run(t.Context(), Options{Dir: t.TempDir(), Out: &out}); !errors.Is(err, gate.ErrNoRepository) {
		t.Errorf("outside a repository: got %v", err)
	}
	if err := Run(t.Context(), Options{Theme: "pink", Out: &out}); err == nil || !strings.Contains(err.Error(), "auto, dark or light") {
		t.Errorf("with an unknown theme: got %v", err)
	}
	equal(t, "error", Run(t.Context(), Options{Dir: newCheckout(t).dir, Out: &out}), nil)
	(&harness{t: t, screen: out.String()}).shows("gd init")
}

func TestAnotherClonesWorkIsReportedAndCountsOnlyForTheTeam(t *testing.T) {
	c, s := verified(t)
	s.write("g").await("Merge · greet").write("y").await("Nothing is on the line").cancel()
	equal(t, "error", s.end(), nil)
	c.git("add .planning")
	c.git("commit -qm Arm")
	other := checkout{t, t.TempDir()}
	c.git("clone -q . " + other.dir)

	s = other.dashboard().await("Nothing is on the line")
	s.write("f").await("greet").write("\r").await("reported: plan, review")
	s.write("2").await("0 of 0 passed").write("T").await("Team figures").await("0 of 1 passed").cancel()
	equal(t, "error", s.end(), nil)
}
