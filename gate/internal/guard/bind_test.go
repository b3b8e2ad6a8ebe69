package guard_test

import (
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

func TestASpawnIsForTheItemsThatItNames(t *testing.T) {
	type naming = guard.Naming
	for _, c := range []struct {
		name   string
		role   event.Role
		naming naming
		// want is the ids, or the rules that refuse the spawn.
		want string
	}{
		{"by the prompt's line", event.Executor, naming{Prompt: "Do it.\nGD-PLAN: cart\n", Current: "pay"}, "cart"},
		{"by that line in Markdown", event.Executor, naming{Prompt: "> **gd-plan:** `cart`\r\n"}, "cart"},
		{"by a field", event.Executor, naming{PlanID: "cart"}, "cart"},
		{"by a path", event.Executor, naming{PlanPath: `C:\repo\.planning\plans\cart.json`}, "cart"},
		{"by a field in the prompt", event.Executor, naming{Prompt: "plan_id: cart"}, "cart"},
		{"by a path in the prompt", event.Executor, naming{Prompt: "plan_path: .planning/plans/cart.json"}, "cart"},
		{"twice", event.Executor, naming{PlanID: "cart", Prompt: "GD-PLAN: cart\nplan_id:\nnote: pay"}, "cart"},
		{"two that differ", event.Verifier, naming{PlanID: "cart", Prompt: "GD-PLAN: pay"}, "PLAN_MISMATCH"},
		{"a batch for a verifier", event.Verifier, naming{Prompt: "GD-PLAN: cart,pay\ttax cart"}, "cart pay tax"},
		{"a batch for an executor", event.Executor, naming{Prompt: "GD-PLAN: cart pay"}, "PLAN_UNBOUND"},
		{"a line with no id", event.Verifier, naming{Prompt: "GD-PLAN: ,"}, "PLAN_UNBOUND"},
		{"what is no id", event.Executor, naming{PlanID: "../cart"}, "PLAN_UNBOUND"},
		{"a plan that does not exist", event.Executor, naming{PlanID: "none"}, "PLAN_UNBOUND, DOC_UNREADABLE"},
		{"nothing", event.Verifier, naming{}, "PLAN_UNBOUND"},
		{"the current one, which alone is ready", event.Executor, naming{Current: "cart"}, "cart"},
		{"the current one, while another is ready", event.Reviewer, naming{Current: "cart"}, "PLAN_UNBOUND"},
		{"the current one, while another is blocked", event.Reviewer, naming{Current: "pay"}, "pay"},
	} {
		// cart is ready for an executor, and pay for a reviewer. tax needs another reviewer than its author.
		l := Play(UpToExecutor, Plan("pay"), Plan("tax"), Logged(event.Drafted{Author: "sonnet"}), Approved)
		items, findings := guard.Bind(l.World, c.role, c.naming)
		if got := IDs(items) + rule.Names(findings); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
