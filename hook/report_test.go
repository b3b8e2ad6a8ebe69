package hook

import (
	"fmt"
	"testing"
)

func TestAVerdictIsSealedWithItsTokens(t *testing.T) {
	h := newHost(t)
	who := h.start(reviewer)
	if r := h.stop(who, "Looks fine."); r.Exit != 0 || r.Decision != "block" {
		t.Errorf("a report with no verdict gave %+v", r)
	}
	h.wantEvents("reviewed", 0)
	h.replied(h.fileOf(who, ".jsonl"), "claude-sonnet-5-5")
	h.want("the mended one", h.stop(who, h.approval()), "")
	h.wantEvents("reviewed", 1, "APPROVE", "claude-sonnet-5-5")
	snapshot, err := h.line.Snapshot(t.Context())
	h.must(err)
	if runs := snapshot.Runs(); len(runs) != 1 || runs[0].Input != 200 || runs[0].Output != 14 || runs[0].LowerBound {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestAHandBackIsDeniedUntilItHoldsAVerdict(t *testing.T) {
	h := newHost(t)
	who := h.start(reviewer)
	h.wantText("no verdict", h.tool(who, use("SubagentHandback", object{"message": "fine"})).Stdout, "deny", "cannot seal")
	h.want("a verdict", h.tool(who, use("SubagentHandback", object{"message": h.approval()})), "")
	h.want("its stop", h.send("SubagentStop-auto-mode", who), "")
	h.wantEvents("reviewed", 1)
	h.wantEvents("used", 1)
	h.wantEvents("stopped", 0)
}

func TestAJudgeWithNoVerdictIsLetGo(t *testing.T) {
	h := newHost(t)
	who := h.start(reviewer)
	for try := range 4 {
		if r := h.stop(who, "fine"); (r.Decision == "block") != (try < 3) {
			t.Errorf("try %d gave %+v", try, r)
		}
	}
	h.wantEvents("stopped", 1)
	h.review()
}

func TestWhatEndsAGrant(t *testing.T) {
	task := func(id string) object {
		return object{"background_tasks": []object{{"id": id, "type": "shell", "status": "running", "command": "'/my plugin/bin/gd' red free-shipping"}}}
	}
	notice := func(status string) func(*host, object) {
		return func(h *host, who object) {
			h.send("UserPromptSubmit", object{"prompt": fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<status>%s</status>\n<result><status>killed</status>", who["agent_id"], status)})
		}
	}
	for name, c := range map[string]struct {
		happen func(h *host, who object)
		ending string
	}{
		"a stop":                 {func(h *host, who object) { h.stop(who, "done") }, "finished"},
		"beside another's gd":    {func(h *host, who object) { h.stop(who, "done", task("btheirs")) }, "finished"},
		"while its own gd runs":  {func(h *host, who object) { h.stop(who, "waiting", task("bmine")) }, ""},
		"a kill":                 {notice("killed"), "killed"},
		"a result that says so":  {notice("completed"), ""},
		"the session's end":      {func(h *host, _ object) { h.send("SessionEnd") }, "killed"},
		"another session's end":  {func(h *host, _ object) { h.send("SessionEnd", object{"session_id": "session-2"}) }, ""},
		"a cleared conversation": {func(h *host, _ object) { h.send("SessionEnd", object{"reason": "clear"}) }, ""},
		"a spawn that failed": {func(h *host, _ object) {
			h.send("PostToolUseFailure-Agent", spawnOf(executor), object{"tool_use_id": "toolu_002"})
		}, "never_started"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			h.ready()
			who := h.start(executor)
			h.record(h.fileOf(who, ".jsonl"), object{"type": "attachment", "text": "moved to the background with ID: bmine"})
			c.happen(h, who)
			if c.ending == "" {
				h.want("its edit", h.tool(who, h.edit("cart/cart_test.go")), "allow")
				return
			}
			h.want("its edit", h.tool(who, h.edit("cart/cart_test.go")), "NO_GRANT")
			h.wantEvents("stopped", 1, c.ending)
		})
	}
}

func TestAVerdictIsThatOfTheModelWhichWroteIt(t *testing.T) {
	h := newHost(t)
	h.replied(h.transcript, "claude-opus-5-5")
	who := h.start(reviewer)
	h.replied(h.fileOf(who, ".jsonl"), "claude-opus-5-5") // the host falls back to the author's model
	h.stop(who, h.approval())
	h.wantEvents("reviewed", 1, `"model":"claude-opus-5-5"`)
	h.wantText("the spawn", h.tool(spawnOf(executor)).Stdout, "REVIEW_SAME_MODEL")
}
