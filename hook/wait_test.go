package hook

import (
	"os"
	"testing"
	"testing/synctest"
	"time"
)

// onABusyHost runs a test on a fake clock. What it hands to late happens five seconds on.
func onABusyHost(t *testing.T, open func(*testing.T) *host, test func(h *host, late func(write func()))) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t)
		h.env["CLAUDECODE"] = "1"
		test(h, func(write func()) { time.AfterFunc(5*time.Second, write) })
	})
}

func fresh(t *testing.T) *host { return newHost(t) }

// reached adds the line by which the hook knows that the transcript has come as far as a call, or a prompt.
func (h *host) reached(id string) { h.record(h.transcript, object{"type": "marker", "id": id}) }

func TestALateTranscriptStillNamesTheAuthorAndTheRequest(t *testing.T) {
	onABusyHost(t, fresh, func(h *host, late func(func())) {
		late(func() {
			h.typed("no fee on big orders")
			h.replied(h.transcript, "claude-sonnet-5-5")
			h.reached("toolu_late")
		})
		in := h.tool(spawnOf(reviewer), object{"tool_use_id": "toolu_late"}).Specific.UpdatedInput
		if in["model"] != "opus" {
			h.t.Errorf("sonnet's plan is reviewed by %v", in["model"])
		}
		h.wantText("the brief", in["prompt"].(string), "no fee on big orders")
	})
}

func TestALateTranscriptStillConfirmsAGo(t *testing.T) {
	for name, next := range map[string]func(*host) reply{
		"a spawn": func(h *host) reply { return h.tool(spawnOf(executor), object{"tool_use_id": "late"}) },
		"a stop":  func(h *host) reply { return h.send("Stop", object{"prompt_id": "late"}) },
	} {
		t.Run(name, func(t *testing.T) {
			onABusyHost(t, atTheCard, func(h *host, late func(func())) {
				h.prompt("go")
				late(func() { h.typed("go"); h.reached("late") })
				h.wantText("the person's message", next(h).SystemMessage, "is recorded")
			})
		})
	}
}

func TestALateRecordOfAnAgentCostsItNoGrant(t *testing.T) {
	onABusyHost(t, func(t *testing.T) *host { h := newHost(t); h.ready(); return h }, func(h *host, late func(func())) {
		who := h.start(executor)
		record := h.fileOf(who, ".meta.json")
		h.must(os.Rename(record, record+".late"))
		late(func() { h.must(os.Rename(record+".late", record)) })
		h.want("its edit", h.tool(who, h.edit("cart/cart_test.go")), "allow")
	})
}

func TestALateLastMessageIsStillCounted(t *testing.T) {
	onABusyHost(t, func(t *testing.T) *host { h := newHost(t); h.ready(); return h }, func(h *host, late func(func())) {
		who := h.start(executor)
		h.record(h.fileOf(who, ".jsonl"), object{"type": "user", "message": object{"content": "a tool's result"}})
		late(func() { h.replied(h.fileOf(who, ".jsonl"), "claude-haiku-5-5") })
		h.stop(who, "done")
		snapshot, err := h.line.Snapshot(h.t.Context())
		h.must(err)
		if runs := snapshot.Runs(); len(runs) != 2 || runs[0].Output+runs[1].Output != 21 {
			h.t.Errorf("the runs are %+v", runs)
		}
	})
}

func TestATranscriptThatNeverComesHoldsNoSpawnForGood(t *testing.T) {
	onABusyHost(t, fresh, func(h *host, _ func(func())) {
		start := time.Now()
		in := h.tool(spawnOf(reviewer)).Specific.UpdatedInput
		// A stop waits as long, and hooks.json gives it 30 s for this and for the lock.
		if waited := time.Since(start); waited > 15*time.Second {
			h.t.Errorf("the hook waited %v", waited)
		}
		h.wantText("the brief", in["prompt"].(string), "What the person typed is not known")
	})
}
