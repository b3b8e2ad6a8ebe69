package e2e

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

func TestRunTakesARequestToItsMergeCard(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	const id = "renew-w1"
	m := newMill(t, `{"version": 1}`, "w1")
	m.plan = strings.Replace(m.plan, "medium", "complex", 1) // which needs a verifier
	m.hire(rig.Options{})
	m.holds(m.start("--request", "renew w1").exits(0), id, "needs your go: spend")
	m.giveGo(id)
	m.holds(m.start().exits(0), id, "needs your go: merge")
	m.waitsAt(id, gate.CardMerge)
	for script, family := range map[string]string{"author": "opus", "reviewer": "sonnet", "executor": "sonnet", "verifier": "opus"} {
		if requests := m.rig.Requests(script); len(requests) == 0 || !strings.Contains(requests[0].Model, family) {
			t.Errorf("the %s should run on %s, and made these requests: %+v", script, family, requests)
		}
	}
}
