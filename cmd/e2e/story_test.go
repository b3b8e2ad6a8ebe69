package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

const shippingTest = `package cart

import "testing"

func TestShipping(t *testing.T) {
	if below, at := Shipping(4999), Shipping(5000); below != 499 || at != 0 {
		t.Errorf("shipping is %d at 4999 and %d at 5000", below, at)
	}
}
`

// The person types one request and presses four keys. Everything else has to follow from those.
func TestOneChangeGoesDownTheLine(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	const id, planFile, request = "free-shipping", ".planning/plans/free-shipping.json", "make shipping free from 50 dollars"
	s := newShop(t)
	s.must(os.RemoveAll(s.path(".planning")))
	s.holds(s.gd("init"), "go test ./...")
	s.git("add", "-A")
	s.git("commit", "-qm", "Arm gd")
	start, glossary := s.git("rev-parse", "HEAD"), s.read("docs/glossary.md")+"- **Coupon**: still being written.\n"
	s.write("docs/glossary.md", glossary)

	code := strings.Replace(s.read("cart/cart.go"), "\treturn shippingFee", "\tif subtotal >= 5000 {\n\t\treturn 0\n\t}\n\treturn shippingFee", 1)
	execute := rig.Spawn(executorName, "GD-PLAN: "+id)
	r := s.claude(s.withGo(rig.Options{Scripts: []rig.Script{
		{Name: "main", When: rig.Main, Then: s.conductor(nil), Turns: []rig.Turn{
			rig.Bash("gd new plan " + id), overwrite(s.path(planFile), s.example(planFile)), rig.Bash("gd check " + id), execute,
		}},
		s.approvingReviewer(),
		{Name: "executor", When: executorOf(id), Turns: []rig.Turn{
			overwrite(s.path("cart/cart.go"), code), // too early
			rig.Write(s.path("cart/cart_test.go"), shippingTest), rig.Bash("gd red " + id),
			overwrite(s.path("cart/cart.go"), code), rig.Report("Shipping is free from 5000."),
		}},
	}}))
	session := r.Start(220, 60)
	session.Timeout = patience
	board := watching(session.Split(100, s.tui(r.Env())))

	session.Send(request)
	session.Wait("Type go to approve") // shown when the session comes to rest
	early := refusals(r, "main")
	if len(early) != 1 || early[0].Tool != "Agent" || len(r.Requests("executor")) > 0 {
		t.Fatalf("before the go, the conductor was refused %+v, and an executor made %d requests", early, len(r.Requests("executor")))
	}
	s.holds(early[0].Text, "REVIEW_MISSING", "gated-downshift:reviewer")
	s.holds(board.openCard("Spend", id), request, "APPROVE by sonnet", "haiku", "cart/cart_test.go", "go test -v -run TestShipping ./cart")
	board.sayYes()

	r.Await("main", wasTold("next for "+id))
	s.holds(board.openCard("Merge", id), "cart/cart.go  +3")
	board.Press("d")
	s.holds(board.Wait("file 1/2"), "if subtotal >= 5000")
	board.Press("q")
	board.Wait("esc not now")
	if head := s.git("rev-parse", "HEAD"); head != start {
		t.Fatal("it was committed before the merge go")
	}
	board.sayYes()
	session.Wait("All work is done")

	if early = refusals(r, "executor"); len(early) != 1 || !strings.Contains(early[0].Text, "RED_FIRST") {
		t.Errorf("the executor was refused %+v, want only its write before RED", early)
	}
	for _, made := range r.Requests("executor") {
		if made.Model != "claude-haiku-5-5" {
			t.Errorf("the executor's turn %d ran on %s", made.Turn, made.Model)
		}
	}
	if files := s.git("show", "--name-only", "--format=%P"); files != start+"\n"+planFile+"\n.planning/receipts/free-shipping.json\ncart/cart.go\ncart/cart_test.go\n" {
		t.Errorf("the commit's parent and files are:\n%s", files)
	}
	s.holds(s.git("show", "HEAD:cart/cart.go"), code)
	s.holds(s.git("log", "-1"), "Refs: "+id, "GD-Plan-SHA256: ")
	if left := s.uncommitted(); left != " M docs/glossary.md\n" || s.read("docs/glossary.md") != glossary {
		t.Errorf("the person's own edit should be all that is left, and as it was:\n%s", left)
	}
}
