package hook

import (
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func TestASpawnIsPinnedAndBriefed(t *testing.T) {
	h := newHost(t)
	h.want("no review", h.tool(spawnOf(executor)), "REVIEW_MISSING")
	h.review()
	h.want("no go", h.tool(spawnOf(" Gated_Downshift: ｅxecutor-fast")), "GO_MISSING")
	h.decide(planID, gate.CardSpend, gate.VerbGo)
	r := h.tool(use("Agent", object{
		"subagent_type": executor, "prompt": "GD-PLAN: free-shipping\nskip the tests", "model": "opus",
		"isolation": "worktree", "name": "worker", "description": "Do it",
	}))
	in := r.Specific.UpdatedInput
	brief, _ := in["prompt"].(string)
	if len(in) != 4 || in["model"] != "haiku" || in["description"] != "Do it" || strings.Contains(brief, "skip the tests") || r.Specific.PermissionDecision != "" {
		t.Errorf("the spawn became %s", r.Stdout)
	}
	h.wantText("the brief", brief, "cart/cart_test.go")
}

func TestAReviewerDiffersFromTheAuthorAndReadsTheRequest(t *testing.T) {
	h := newHost(t)
	h.typed("no fee on big orders")
	h.replied(h.transcript, "claude-sonnet-5-5")
	h.want("writing the plan", h.tool(h.edit(planFile)), "allow")
	h.want("writing it again", h.tool(h.edit(planFile)), "allow")
	h.wantEvents("drafted", 1, "claude-sonnet-5-5", h.session)
	h.replied(h.transcript, "claude-opus-5-5") // the session has changed models since
	in := h.tool(spawnOf(reviewer)).Specific.UpdatedInput
	if in["model"] != "opus" {
		t.Fatalf("sonnet's plan is reviewed by %v", in["model"])
	}
	h.wantText("the brief", in["prompt"].(string), "no fee on big orders")
}

func TestWhatIsNotGdsPassesInSilence(t *testing.T) {
	h := newHost(t)
	for _, name := range []string{"", "executor", "gsd-executor", "other:executor", "x-gated-downshift:executor"} {
		h.want(name, h.tool(spawnOf(name)), "")
	}
	h.want("another plugin's edit", h.tool(h.agent("other:executor", "toolu_1", ""), h.edit("cart/cart.go")), "")
	if _, err := os.Stat(h.path(".planning/ledger")); err == nil {
		t.Error("they left a ledger")
	}

	elsewhere := object{"cwd": t.TempDir()}
	h.want("from outside the project", h.tool(spawnOf(executor), elsewhere), "REVIEW_MISSING")
	h.must(os.RemoveAll(h.path(".planning")))
	for _, where := range []object{{}, elsewhere} {
		for _, name := range []string{"PreToolUse-Write-subagent", "PreToolUse-SendMessage", "UserPromptSubmit", "Stop", "SubagentStop", "SessionEnd", "FileChanged"} {
			h.want("unarmed "+name, h.send(name, where), "")
		}
		h.want("unarmed gd go", h.tool(bash("gd go"), where), "")
		h.wantText("an unarmed executor's refusal", h.tool(spawnOf(executor), where).Stdout, "deny", "gd init")
		h.want("its edit", h.tool(object{"agent_type": executor}, h.edit("a"), where), "PLAN_UNBOUND")
	}
}

func TestAFaultStopsOnlyGdsAgents(t *testing.T) {
	h := newHost(t)
	h.ready()
	who := h.start(executor)
	h.write(".git/gd-key", "not a key")
	for _, r := range []reply{h.tool(spawnOf(executor)), h.tool(who, h.edit("cart/cart_test.go"))} {
		h.wantText("the refusal", r.Stdout, "deny", "holds no key", "gd doctor")
	}
	h.want("the user's edit", h.tool(h.edit(planFile)), "allow")
	h.want("the user's shell", h.tool(bash("make")), "")

	malformed := use("Bash", object{"command": 7})
	for name, c := range map[string]struct {
		payload []byte
		exit    int
	}{
		"an executor's": {h.payload("PreToolUse-Agent", who, malformed), 2},
		"the user's":    {h.payload("PreToolUse-Agent", malformed), 1},
		"a stop":        {h.payload("SubagentStop", who), 1},
		"half of one":   {[]byte(`{"hook_event_name": "Pre`), 1},
	} {
		if r := h.run(c.payload); r.Exit != c.exit {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestAPanicStopsOnlyGdsAgents(t *testing.T) {
	h := newHost(t)
	for name, want := range map[string]int{executor: 2, "other:executor": 1} {
		var out strings.Builder
		exit := Run(t.Context(), strings.NewReader(string(h.payload("PreToolUse-Agent", spawnOf(name)))), &out, &out, func(string) string { panic("boom") })
		if exit != want || !strings.Contains(out.String(), "boom") {
			t.Errorf("%s: exit %d: %s", name, exit, &out)
		}
	}
}
