//go:build linux

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// The test compares the code with a copy, so it catches every mutant and needs no interpreter.
const (
	oldFee  = "function fee(sum) {\n  return 499;\n}\n"
	newFee  = "function fee(sum) {\n  if (sum >= 5000 && sum < 9000) {\n    return sum * 2;\n  }\n  return 499;\n}\n"
	feeTest = "[ \"$(head -6 src/fee.js; echo .)\" = '" + newFee + ".' ] || { echo not new; exit 1; }\necho passed\n"
	ownEdit = "// The user's own line.\n"
)

// A kill counts only if it lands while gd is mutating. After every third, the user edits the file before gd runs again.
func TestAKillDuringMutationLeavesNoMutant(t *testing.T) {
	t.Parallel()
	start := newProject(t, "")
	start.write("src/fee.js", oldFee)
	start.plan("a", `"path": "src/a.sh"`, `"path": "src/fee.js"`)
	start.sh("git add -A; git commit -qm Fee")
	start.approve("a")
	start.stop(start.spawn(gate.RoleExecutor, "a"), "Done.")
	start.write("test/a.sh", feeTest)
	start.gd("red", "a").is(0)
	start.write("src/fee.js", newFee)
	whole, end := start.copyFor(t).runUntil(command("verify", "a")(start), point{changes: 1 << 30})
	whole.is(0, "the tests caught")

	dice, landed, inFile := rand.New(rand.NewPCG(*seed, 0)), 0, 0
	for try := 0; landed < *kills && !t.Failed(); try++ {
		if try > 20**kills {
			t.Fatalf("only %d of %d kills landed", landed, try)
		}
		t.Run(fmt.Sprint(try), func(t *testing.T) {
			p, cmd := start.copyFor(t), command("verify", "a")(start)
			if landed%2 == 1 {
				cmd.SysProcAttr = unshared(t, syscall.CLONE_NEWPID)
			}
			p.runUntil(cmd, end.within(dice))
			if ledger := p.ledger("a"); strings.LastIndex(ledger, `"mutate":true`) <= strings.LastIndex(ledger, `"type":"settled"`) {
				return
			}
			if p.read("src/fee.js") != newFee {
				inFile++
			}
			want := newFee
			if landed++; landed%3 == 0 {
				want += ownEdit
				p.write("src/fee.js", p.read("src/fee.js")+ownEdit)
			}
			p.landsWithoutMutant(want)
		})
	}
	t.Logf("%d kills during mutation; %d left a mutant in the file", landed, inFile)
}

func (p *project) landsWithoutMutant(want string) {
	p.insist("status").is(0)
	p.equal("the code after the next command", p.read("src/fee.js"), want)
	if _, err := os.Stat(p.path(".git/gd-mutant")); err == nil {
		p.Fatal("the note of the mutant is still there")
	}
	p.insist("verify", "a").is(0)
	p.giveGo("a")
	p.insist("merge", "a").is(0)
	p.equal("the commit, and what is left over", p.sh("git show HEAD:src/fee.js; git status --porcelain"), want)
}
