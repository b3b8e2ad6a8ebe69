//go:build linux

package faults

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/gated-downshift/gd/gate"
)

const ledgerOfA = ".planning/ledger/a.jsonl"

// sound requires that gd finds no fault in the line's files.
func (p *project) sound() {
	p.Helper()
	for _, d := range gate.Diagnose(p.Context(), p.dir) {
		if d.Health == gate.HealthFault {
			p.Fatalf("%+v", d)
		}
	}
}

// refusesExecutors requires that a spawn is refused in these words, while everybody else carries on.
func (p *project) refusesExecutors(texts ...string) {
	p.Helper()
	_, spawn := p.spawning(gate.RoleExecutor, "a")
	p.run(spawn).is(2, append(texts, `"deny"`)...)
	for _, cmd := range []*exec.Cmd{
		p.editing(user, "src/b.sh"),
		p.editing(user, ".planning/plans/b.json"),
		p.tool(user, "Bash", fields{"command": "make test"}),
		p.tool(user, "Agent", fields{"subagent_type": "Explore", "description": "Look", "prompt": "Look around."}),
	} {
		if r := p.run(cmd); r.exit != 0 && r.exit != 1 || strings.Contains(r.said, `"deny"`) || strings.Contains(r.said, `"ask"`) {
			p.Fatalf("a call of the user's got status %d: %s", r.exit, r.said)
		}
	}
}

// carriesOn requires that a new executor is let in and may write.
func (p *project) carriesOn() {
	p.Helper()
	p.edit(p.spawn(gate.RoleExecutor, "a"), "test/a.sh", p.sample("words/test-a.sh"))
	p.sound()
}

func TestDamageStopsExecutorsUntilItsRemedyIsFollowed(t *testing.T) {
	t.Parallel()
	start := newProject(t, "")
	start.approve("a")
	start.approve("b")
	executor := start.spawn(gate.RoleExecutor, "a")
	whole, settings := start.ledger("a"), start.read(".planning/gd.json")
	repair := func(p *project) {
		p.person("doctor", "--repair")
		_, spawn := p.spawning(gate.RoleExecutor, "a")
		p.run(spawn).is(2, "GO_MISSING")
		if p.count("a", "reviewed") == 0 {
			p.review("a")
		}
		p.giveGo("a")
	}
	ledger := func(text string) move { return func(p *project) { p.write(ledgerOfA, text) } }
	file := func(name, text string) move { return func(p *project) { p.write(name, text) } }
	shell := func(script string) move { return func(p *project) { p.sh(script) } }
	const askRepair = "gd doctor --repair"
	for name, c := range map[string]struct {
		harm, remedy move
		says         string
	}{
		"an edited line":          {ledger(strings.Replace(whole, `"dashboard"`, `"terminal"`, 1)), repair, askRepair},
		"a line taken out":        {shell("sed -i 2d " + ledgerOfA), repair, askRepair},
		"its own go pasted again": {shell(`grep '"type":"go"' ` + ledgerOfA + " >go; cat go >>" + ledgerOfA + "; rm go"), repair, askRepair},
		"another item's ledger":   {ledger(start.ledger("b")), repair, askRepair},
		"another clone's ledger":  {file(".git/gd-key", strings.Repeat("ab", 32)), repair, askRepair},
		"a missing key":           {shell("rm .git/gd-key"), repair, askRepair},
		"a broken key":            {file(".git/gd-key", "nonsense"), func(p *project) { p.sh("rm .git/gd-key"); repair(p) }, askRepair},
		"a broken gd.json":        {file(".planning/gd.json", `{"version": 1,}`), file(".planning/gd.json", settings), "remove the comma"},
		"a newer gd.json":         {file(".planning/gd.json", `{"version": 2}`), file(".planning/gd.json", settings), "upgrade gd"},
		"a newer ledger": {ledger(whole + `{"v":2}` + "\n"), func(p *project) {
			p.person("doctor", "--repair").is(1, "upgrade gd")
			p.equal("the ledger after a repair", p.ledger("a"), whole+`{"v":2}`+"\n")
			p.write(ledgerOfA, whole) // there is no later gd to upgrade to
		}, "upgrade gd"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start.copyFor(t)
			p.run(p.editing(executor, "test/a.sh")).is(0)
			c.harm(p)
			p.run(p.editing(executor, "test/a.sh")).is(2, `"deny"`)
			p.refusesExecutors(c.says)
			c.remedy(p)
			p.carriesOn()
		})
	}
}

func TestAKeyThatIsRestoredOpensWhatItSigned(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.approve("a")
	key := p.read(".git/gd-key")
	p.sh("rm .git/gd-key")
	p.gd("doctor").is(1, "restore it")
	p.refusesExecutors("key")
	p.write(".git/gd-key", key)
	p.person("doctor", "--repair").is(0) // for the edit of b, which was recorded meanwhile under a new key
	p.carriesOn()
}

func TestAStuckLockStopsOnlyExecutors(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	p.approve("a")
	lock := flock.New(p.path(".planning/ledger/lock"))
	p.must(lock.Lock())
	p.refusesExecutors("end the gd process that is stuck")
	p.gd("status").is(0, "execute")
	p.must(lock.Close())
	p.carriesOn()
}

func TestTheHookAnswersThoughItsInputStaysOpen(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	heldOpen := func(cmd *exec.Cmd) result {
		r, w, err := os.Pipe()
		p.must(err)
		defer r.Close()
		defer w.Close()
		_, err = io.Copy(w, cmd.Stdin)
		p.must(err)
		cmd.Stdin = r
		return p.run(cmd)
	}
	_, spawn := p.spawning(gate.RoleExecutor, "a")
	heldOpen(spawn).is(2, "REVIEW_MISSING")
	p.equal("the answer to the user's edit", heldOpen(p.editing(user, "src/a.sh")).is(0), "")
}
