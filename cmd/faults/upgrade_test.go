//go:build linux

package faults

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// Work that had its merge go needs no decision, and work that had its spend go needs only the merge go.
func TestWorkUnderWayLandsAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	for id, plan := range map[string]string{"typing": "typing", "building": "typing-task", "verified": "verified", "here": "here", "built": "verified-task"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			p := unpacked(t, stored+"/v1-open")
			p.session = p.newSession("first")
			p.landsAsLeft(id, plan)
		})
	}
}

// landsAsLeft takes an item of recordUnderWay, and the plan that does its work, to the end.
func (p *project) landsAsLeft(id, plan string) {
	decisions := func() int { return strings.Count(p.ledger(id)+p.ledger(plan), `"channel":`) }
	before := decisions()
	if strings.HasPrefix(plan, "typing") {
		there := &project{T: p.T, session: p.session, dir: p.checkout(id)}
		executor := p.executorOf(plan)
		p.run(there.editing(executor, "test/"+plan+".sh")).is(2, "TEST_LOCKED")
		there.edit(executor, "src/"+plan+".sh", newCode)
		there.stop(executor, "Done.")
		if p.gd("verify", plan).is(0); id != plan {
			p.gd("merge", plan).is(0)
			p.gd("verify", id).is(0)
		}
		p.gd("ci", id).is(0)
		p.gd("merge", id).is(1, "GO_MISSING", "merge go")
		p.equal("decisions before the merge go", decisions(), before)
		p.giveGo(gate.ID(id))
		before = decisions()
	}
	p.gd("merge", id).is(0)
	p.gd("status", id, "--json").is(0, `"state":"done"`)
	p.equal("decisions", decisions(), before)
	p.equal("what landed", p.sh(`git show "main:src/$0.sh" "main:test/$0.sh"`, plan), newCode+p.testFor(plan))
}

// executorOf is the executor that an earlier gd started on a plan, as its session knows it.
func (p *project) executorOf(plan string) agent {
	calls := regexp.MustCompile(`"spawn":"(\w+)"`).FindAllStringSubmatch(p.ledger(plan), -1)
	a := agent{call: calls[len(calls)-1][1], kind: gate.Plugin + ":executor", model: "claude-haiku-5-5"}
	p.introduce(a)
	return a
}

// The go covers one version, so the rules that came since judge the next.
func TestAnAmendmentAfterAnUpgradeMeetsTodaysRules(t *testing.T) {
	t.Parallel()
	p := unpacked(t, stored+"/v1-open")
	amend := func(file, old, now string) {
		p.write(".planning/"+file, strings.Replace(p.read(".planning/"+file), old, now, 1))
	}
	amend("features/building/decompose.json", "Renew it", "Renew it again")
	p.gd("check", "building").is(0)
	amend("features/building/design.json", "true", "false")
	p.gd("check", "building").is(1, "ADR_MISSING")
	amend("plans/typing.json", "Say new.", "Say it.")
	p.gd("check", "typing").is(1, "COMMAND_INVALID")
}
