package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// once accepts only the first request that when accepts.
func once(when func(rig.Request) bool) func(rig.Request) bool {
	var used atomic.Bool
	return func(r rig.Request) bool { return when(r) && !used.Swap(true) }
}

// processes lists the command lines of all that runs in the shop.
func (m *mill) processes() (commands []string) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		if cwd, _ := os.Readlink(dir + "/cwd"); cwd == m.dir || strings.HasPrefix(cwd, m.dir+"/") {
			line, _ := os.ReadFile(dir + "/cmdline")
			commands = append(commands, strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " ")))
		}
	}
	return commands
}

// hang is a command that lasts until it is ended.
const hang = "tail -f notes.md"

func (m *mill) untilAnAgentHangs() {
	m.t.Helper()
	m.until("an agent's command runs", func() bool { return slices.Contains(m.processes(), hang) })
}

func TestTenRequestsBecomeTenMergeCards(t *testing.T) {
	if t.Parallel(); !rig.Enter(t) {
		return
	}
	var words, requests []string
	var ids []gate.ID
	for i := range 10 {
		word := fmt.Sprint("w", i)
		words, requests, ids = append(words, word), append(requests, "--request", "renew "+word), append(ids, gate.ID("renew-"+word))
	}
	m := newMill(t, `{"version": 1, "run": {"max_turns": 4}}`, words...)
	var resets atomic.Int64
	m.hire(rig.Options{Subscription: true, Env: []string{"CLAUDE_CODE_MAX_RETRIES=0"}, Scripts: []rig.Script{
		{Name: "limit", When: once(plays("planner", "w3")), Then: func(r rig.Request) []rig.Block {
			resets.Store(time.Now().Unix() + 4)
			return rig.UsageLimit(time.Unix(resets.Load(), 0))(r)
		}},
		{Name: "early", When: func(r rig.Request) bool { return plays("planner", "w3")(r) && time.Now().Unix() < resets.Load() }},
		{Name: "529", When: once(plays("reviewer", "w5")), Then: rig.Overloaded},
		// It leaves a failing test in the checkout that the others share.
		{Name: "loop", When: func(r rig.Request) bool {
			return plays("executor", "w2")(r) && len(m.events("renew-w2", "verified")) == 0
		}, Turns: []rig.Turn{m.proveRed()}, Then: rig.Bash("ls")},
		{Name: "hang", When: once(plays("executor", "w6")), Then: rig.Together(m.proveRed(), rig.Bash(hang))},
	}})

	m.start(requests...).exits(0)
	card, err := m.line.Card(t.Context(), gate.CardSpend, ids...)
	m.must(err)
	outcomes, err := m.line.Decide(t.Context(), gate.Decision{Card: card.Kind, Subjects: card.Subjects, Verb: gate.VerbGo, Channel: gate.ChannelDashboard})
	if m.must(err); len(outcomes) != len(ids) || slices.ContainsFunc(outcomes, func(o gate.Outcome) bool { return !o.Pass }) {
		t.Fatalf("the batch of gos gave %+v", outcomes)
	}

	killed := m.start()
	m.untilAnAgentHangs()
	m.must(killed.cmd.Process.Kill())
	killed.exits(-1)
	m.until("no child of the killed gd is left", func() bool { return len(m.processes()) == 0 })

	state := m.state(m.start("--json").exits(0))
	if left := m.processes(); len(left) > 0 || len(state.Items) != len(ids) {
		t.Fatalf("it has left %q, and reports %+v", left, state)
	}
	for _, id := range ids {
		m.waitsAt(id, gate.CardMerge)
	}
	for script, want := range map[string]int{"limit": 1, "early": 0, "529": 1, "loop": 4, "hang": 1, "author": 10, "reviewer": 10, "": 0} {
		if got := len(m.rig.Requests(script)); got != want {
			t.Errorf("the script %q got %d requests, want %d", script, got, want)
		}
	}
	m.holds(m.gd("log", "renew-w3"), "usage limit")
	m.holds(m.gd("log", "renew-w5"), "529")
	m.holds(m.gd("log", "renew-w6"), "was killed")
}
