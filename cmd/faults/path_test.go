//go:build linux

package faults

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// oddPlan has plan a create some more files.
func (p *project) oddPlan(paths ...string) {
	var entries strings.Builder
	for _, path := range paths {
		entries.WriteString(p.encode(fields{"path": path, "action": "create", "change": "Add it."}) + ", ")
	}
	p.plan("a", `"file_manifest": [`, `"file_manifest": [`+entries.String())
}

func TestOddPathsGoFromPlanToCommit(t *testing.T) {
	t.Parallel()
	const composed, decomposed = "caf\u00e9.md", "cafe\u0301.md"
	odd := []string{"-rf.md", "a b/c d.md", "[ab].md", ":(top)x.md", `it's "$HOME".md`, "日本/" + composed, "nfd/" + decomposed, "Upper.md"}
	p := newProjectIn(t, t.TempDir()+"/-a project [é]", "")
	outside := t.TempDir()
	p.must(os.Symlink(outside, p.path("out")))
	p.must(os.Symlink("src", p.path("alias")))
	p.write("a.md", "What [ab].md would match as a pattern.\n")
	p.oddPlan(odd...)
	p.approve("a")
	executor := p.spawn(gate.RoleExecutor, "a")
	p.edit(executor, "src/../test/a.sh", p.sample("words/test-a.sh"))
	p.run(p.editing(executor, "alias/a.sh")).is(2, "RED_FIRST")
	p.gd("red", "a").is(0)
	p.edit(executor, "alias/a.sh", newCode)
	p.run(p.editing(executor, "alias/../test/./a.sh")).is(2, "TEST_LOCKED")
	for _, path := range odd {
		p.edit(executor, path, path)
	}
	// On this disk, another case or Unicode form is another file, and a backslash is part of a name.
	for _, path := range []string{"a.md", "upper.md", "日本/" + decomposed, "nfd/" + composed, `src\a.sh`, "../src/a.sh", "out/a.sh", "out/../src/a.sh", "alias/b.sh"} {
		p.run(p.editing(executor, path)).is(2, "OUT_OF_MANIFEST")
	}
	p.stop(executor, "Done.")

	p.gd("red", "a", "--replay").is(0)
	p.gd("verify", "a").is(0)
	p.person("go", "a").is(0)
	want := slices.Sorted(slices.Values(append(odd, ".planning/plans/a.json", ".planning/receipts/a.json", "src/a.sh", "test/a.sh")))
	p.equal("the commit", p.sh("git show --format= --name-only -z"), strings.Join(want, "\x00")+"\x00")
	p.equal("what is left", p.sh("git status --porcelain"), "?? a.md\n?? alias\n?? out\n")
	for _, path := range odd {
		p.equal("a file that was set aside and put back", p.read(path), path)
	}
}

func TestALinkPlantedAfterTheGoLeadsNowhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	outside := t.TempDir()
	p.write(outside+"/a.sh", "not gd's")
	p.approve("a")
	executor := p.spawn(gate.RoleExecutor, "a")
	p.sh(`rm -r src; ln -s "$0" src`, outside)
	p.run(p.editing(executor, "src/a.sh")).is(2)
	p.gd("red", "a", "--replay")
	p.person("cancel", "a", "--restore")
	p.equal("the file outside", p.read(outside+"/a.sh"), "not gd's")
}

func TestAnUnrulyCommandIsEndedAndCapped(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, says string }{
		"hangs":  {"trap '' TERM; sleep 600", "time limit"},
		"forks":  {"for i in 1 2 3 4 5 6 7 8; do (sleep 600 & sleep 600) & done; wait", "time limit"},
		"floods": {"exec yes not new, passed", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, `"timeout_seconds": 1`)
			p.approve("a")
			p.spawn(gate.RoleExecutor, "a")
			p.write("test/a.sh", "echo not new, passed; "+c.script+"\n")
			said := p.gd("red", "a").is(1, "NOT_RED", c.says)
			p.write("src/a.sh", newCode)
			said += p.gd("verify", "a", "--json").is(1, "CRITERION_FAILED", c.says)
			p.awaitQuiet()
			var kept int
			_, err := fmt.Sscan(p.sh("du -sb .planning/ledger"), &kept)
			if p.must(err); len(said) > 1<<20 || kept > 1<<20 {
				t.Errorf("gd printed %d bytes and kept %d", len(said), kept)
			}
		})
	}
}
