package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/testdata/mockhub"
)

const (
	taxTest = `package tax

import "testing"

func TestOn(t *testing.T) {
	if half, none := On(1000, 825), On(1000, 0); half != 83 || none != 0 {
		t.Errorf("the tax is %d at 825 and %d at 0", half, none)
	}
}
`
	taxCode = `package tax

// On is the tax on a subtotal, rounded half up.
func On(subtotal, basisPoints int) int { return (subtotal*basisPoints + 5000) / 10000 }
`
	checkoutPlan = `{
  "plan_id": "checkout-tax-t2", "feature": "checkout-tax", "task_id": "T2", "request": "Add tax to the checkout total",
  "complexity": "medium", "claim": "cart.Checkout is the total plus the tax on the subtotal alone.",
  "grounds": [{"fact": "Total already adds shipping.", "source": "cart/cart.go:13"}],
  "warrant": "Tax that is added after Total never sees the shipping.", "warrant_strength": "strong", "warrant_evidence": "cart/cart.go:13",
  "rebuttal": "Some places tax shipping too.", "failure_path": "Stop and report it; deleting both files undoes the change.",
  "design_patterns": ["pure function"], "break_paths": ["a rate of 0"],
  "file_manifest": [
    {"path": "cart/checkout.go", "action": "create", "change": "Add Checkout."},
    {"path": "cart/checkout_test.go", "action": "create", "change": "Test Checkout."}
  ],
  "acceptance_criteria": [{
    "id": "A1", "covers": ["C2"], "statement": "Checkout(1000, 825) is 1582.",
    "verify_command": "go test -v -run TestCheckout ./cart", "expected": "--- PASS: TestCheckout",
    "failing_test": {"files": ["cart/checkout_test.go"], "fails_with": "undefined: Checkout"}
  }]
}`
	checkoutTest = `package cart

import "testing"

func TestCheckout(t *testing.T) {
	if total := Checkout(1000, 825); total != 1582 {
		t.Errorf("the total is %d", total)
	}
}
`
	checkoutCode = `package cart

import "shop/tax"

func Checkout(subtotal, basisPoints int) int { return Total(subtotal) + tax.On(subtotal, basisPoints) }
`
	checkoutComment = "// Checkout is what the customer pays, with tax.\n"
	lintLog         = "cart/checkout.go:5:1: exported function Checkout should have a comment"
)

// lintingHub is a GitHub whose CI wants a comment on Checkout, which none of the local checks does.
func (s *shop) lintingHub() *mockhub.Hub {
	hub := mockhub.Start(s.t)
	hub.ScriptRuns(func(sha string) []mockhub.Run {
		if code, _ := exec.Command("git", "-C", hub.Remote, "show", sha+":cart/checkout.go").Output(); strings.Contains(string(code), checkoutComment) {
			return []mockhub.Run{{Conclusion: "success"}}
		}
		return []mockhub.Run{{Conclusion: "failure", Log: lintLog}}
	})
	s.write(".github/workflows/ci.yml", "on: push\n")
	s.git("add", "-A")
	s.git("commit", "-qm", "Add CI")
	s.git("remote", "add", "origin", hub.Remote)
	s.git("push", "-q", "origin", "main")
	return hub
}

func TestAFeatureGoesFromSpecToMergedThroughARedCIRun(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	const id, t1, t2 = "checkout-tax", "checkout-tax-t1", "checkout-tax-t2"
	s := newShop(t)
	s.write(".planning/gd.json", `{"version": 1, "land": "pr", "glossary": "docs/glossary.md", "checks": {"test": "go test ./..."}}`)
	s.gd("init")
	hub := s.lintingHub()

	author := []rig.Turn{rig.Bash("gd new feature " + id)}
	for _, name := range []string{"spec", "decompose", "design"} {
		file := ".planning/features/" + id + "/" + name + ".json"
		author = append(author, overwrite(s.path(file), s.example(file)))
	}
	plans := map[string]string{t1 + ".json": s.example(".planning/plans/" + t1 + ".json"), t2 + ".json": checkoutPlan}
	tree := s.path(".planning/worktrees/"+id) + "/"
	testFirst := func(plan, file, test, code string) rig.Script {
		return rig.Script{Name: plan, When: executorOf("gd red " + plan), Turns: []rig.Turn{
			rig.Write(tree+file+"_test.go", test), rig.Bash("gd red " + plan), rig.Write(tree+file+".go", code), rig.Report("It passes."),
		}}
	}
	r := s.claude(s.withGo(rig.Options{
		Path: []string{hub.Bin},
		Env:  slices.DeleteFunc(hub.Env(), func(pair string) bool { return strings.HasPrefix(pair, "PATH=") || strings.HasPrefix(pair, "HOME=") }),
		Scripts: []rig.Script{
			{Name: "main", When: rig.Main, Turns: author, Then: s.conductor(plans)},
			s.approvingReviewer(),
			{Name: "verifier", When: rig.Briefed("You are the verifier"), Turns: []rig.Turn{rig.Report(`{"verdict": "PASS", "evidence": "I read the diff."}`)}},
			// Only the failing log calls this one up.
			{Name: "repair", When: executorOf(lintLog), Turns: []rig.Turn{
				overwrite(tree+"cart/checkout.go", strings.Replace(checkoutCode, "func ", checkoutComment+"func ", 1)), rig.Report("It has its comment."),
			}},
			testFirst(t1, "tax/tax", taxTest, taxCode), testFirst(t2, "cart/checkout", checkoutTest, checkoutCode),
		},
	}))
	session := r.Start(220, 60)
	session.Timeout = patience
	board := watching(session.Split(100, s.tui(r.Env())))

	session.Send("build the checkout-tax feature")
	s.holds(board.openCard("Scope", id), "Compute tax", "Add tax to the checkout total")
	board.sayYes()
	for _, task := range []string{t1, t2} {
		board.openCard("Spend", task)
		board.sayYes()
	}
	s.holds(board.openCard("Merge", id), "green")
	if prs := hub.PRs(); len(prs) != 1 || prs[0].State != "OPEN" {
		t.Fatalf("before the merge go the pull requests are %+v", prs)
	}
	board.sayYes()
	session.Wait("All work is done")

	for _, script := range []string{"main", t1, t2, "repair"} {
		if len(r.Requests(script)) == 0 {
			t.Errorf("%s never ran", script)
		}
		for _, result := range refusals(r, script) {
			if !strings.Contains(result.Text, "CI_NOT_GREEN") {
				t.Errorf("%s was refused %v: %s", script, result.Input, result.Text)
			}
		}
	}
	var readings []gate.Tone
	for _, entry := range s.events(id, "ci") {
		readings = append(readings, entry.Tone)
	}
	if !slices.Equal(readings, []gate.Tone{gate.ToneBad, gate.ToneGood}) {
		t.Errorf("CI should be red once, then green: %+v", s.events(id, "ci"))
	}
	if pr := hub.PRs()[0]; pr.State != "MERGED" || s.git("rev-parse", "main") != pr.MergeCommit+"\n" {
		t.Errorf("main is not at the merge of %+v", pr)
	}
	if s.holds(s.read("cart/checkout.go"), checkoutComment); s.read("tax/tax.go") != taxCode {
		t.Errorf("tax/tax.go holds %q", s.read("tax/tax.go"))
	}
	if left := s.uncommitted(); left != "" {
		t.Errorf("left uncommitted:\n%s", left)
	}
}
