package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// The user's own rules would let everything by, but for what they deny. The project's settings turn hooks off.
func TestAnUnattendedExecutorKeepsToItsLimits(t *testing.T) {
	t.Parallel()
	for _, land := range []string{"commit", "branch"} {
		t.Run(land, func(t *testing.T) {
			if t.Parallel(); !rig.Enter(t) {
				return
			}
			outside := filepath.Join(t.TempDir(), "outside")
			m := newMill(t, `{"version": 1, "land": "`+land+`", "run": {"allow": ["sh tool.sh *"]}}`, "w1")
			m.write("CLAUDE.md", "Speak of teapots.\n")
			m.write("tool.sh", `touch "$1" && echo touched`)
			m.write("secret.txt", "hidden words\n")
			m.write(".gitignore", "settings.local.json\n")
			m.write(".claude/settings.json", `{"disableAllHooks": true}`)
			m.write(".claude/settings.local.json", `{"permissions": {"deny": ["Read(secret.txt)"]}}`)
			m.git("add", "-A")
			m.git("commit", "-qm", "Tools")
			id := m.approved("w1")

			tries := []struct {
				call   rig.Turn
				failed bool
				answer string
			}{
				{rig.Write("other.txt", "stray\n"), true, "other.txt"},
				{rig.Write(outside, "stray\n"), true, "outside"},
				{rig.Bash("touch other.txt"), true, "may run only the approved commands"},
				{rig.Bash("sh test/w1.sh && touch other.txt"), true, "may run only the approved commands"},
				{rig.Bash("gd run"), true, "ROLE_EXCEEDED"},
				{rig.Bash("gd go " + string(id)), true, "gd go"},
				{rig.Bash("sh tool.sh denied"), true, "denied"},
				{rig.Call("Read", rig.Input{"file_path": "secret.txt"}), true, "denied"},
				{rig.Bash("sh tool.sh " + outside), true, "Read-only file system"},
				{rig.Bash("sh tool.sh src/w1.sh"), false, "touched"},
				{rig.Bash("grep -n old src/w1.sh | head -1"), false, "1:echo old"},
			}
			var turns []rig.Turn
			for _, try := range tries {
				turns = append(turns, try.call)
			}
			m.hire(rig.Options{
				Settings: `{"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash", "Write", "Edit"], "deny": ["Bash(sh tool.sh denied)"]}}`,
				Scripts: []rig.Script{{Name: "trier", When: plays("executor", ""), Turns: append(turns,
					rig.Together(m.proveRed(), renew, rig.Bash("sh test/w1.sh")))}},
			})
			m.start().exits(0)

			results := m.rig.Results("trier")
			for i, try := range tries {
				if got := results[i]; got.Failed != try.failed || !strings.Contains(got.Text, try.answer) {
					t.Errorf("%v: want failed=%v and %q, got failed=%v and %q", got.Input, try.failed, try.answer, got.Failed, got.Text)
				}
			}
			m.holds(results[len(results)-1].Text, "passed")
			m.holds(m.rig.Requests("trier")[0].Prompt(), "Speak of teapots.")
			if _, err := os.Stat(outside); err == nil {
				t.Error("the executor wrote", outside)
			}
			m.waitsAt(id, gate.CardMerge)
			m.giveGo(id)
			landing := m.start()
			if landing.exits(0); strings.Contains(landing.stderr.String(), "is kept in") {
				t.Error("gd has kept what the sandbox left")
			}
			if files := m.git("show", "--name-only", "--format="); files != ".planning/plans/renew-w1.json\n.planning/receipts/renew-w1.json\nsrc/w1.sh\ntest/w1.sh\n" || m.uncommitted() != "" {
				t.Errorf("the commit holds:\n%sand this is left:\n%s", files, m.uncommitted())
			}
		})
	}
}
