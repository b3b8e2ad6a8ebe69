package hook

import (
	"bytes"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// A hotPath is one of the calls that the host waits on all day.
type hotPath struct {
	name    string
	payload []byte
	outcome string
}

// hotPaths leaves an executor at work on one plan, beside a second plan that has no review.
func (h *host) hotPaths() []hotPath {
	h.ready()
	who := h.start(executor)
	h.copyPlan("unreviewed")
	call := func(fields ...object) []byte { return h.payload("PreToolUse-Agent", fields...) }
	return []hotPath{
		{"pass-through edit", call(h.edit("cart/cart.go")), ""},
		{"pass-through shell", call(bash("go test ./... 2>&1 | tail -n 20")), ""},
		{"allowed edit", call(who, h.edit("cart/cart_test.go")), "allow"},
		{"denied edit", call(who, h.edit("go.mod")), "OUT_OF_MANIFEST"},
		{"denied spawn", call(use("Agent", object{"subagent_type": executor, "prompt": "GD-PLAN: unreviewed"})), "REVIEW_MISSING"},
	}
}

func (h *host) copyPlan(id gate.ID) {
	h.write(".planning/plans/"+string(id)+".json", strings.Replace(h.read(h.path(planFile)), planID, string(id), 1))
}

func BenchmarkHook(b *testing.B) {
	h := newHost(b)
	env := func(name string) string { return h.env[name] }
	for _, path := range h.hotPaths() {
		h.want(path.name, h.run(path.payload), path.outcome)
		b.Run(path.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Run(b.Context(), bytes.NewReader(path.payload), io.Discard, io.Discard, env)
			}
		})
	}
}

func TestTheHookLinksNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../cmd/gd-hook").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "/gd/gate\n") {
		t.Fatalf("go list: %v: %s", err, out)
	}
	for name := range strings.Lines(string(out)) {
		for _, heavy := range []string{"net/http", "charmbracelet", "cobra", "/gd/tui", "fsnotify"} {
			if strings.Contains(name, heavy) {
				t.Errorf("gd-hook links %s", name)
			}
		}
	}
}
