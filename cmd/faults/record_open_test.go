//go:build linux

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// TestALineUnderWayCanBeStored leaves five items with a go and unfinished work. With GD_TEST_STORE_OPEN=NAME it keeps
// the line as testdata/stored/NAME. Its commands and its ADR pass only in the first release, so it runs there.
func TestALineUnderWayCanBeStored(t *testing.T) {
	name := os.Getenv("GD_TEST_STORE_OPEN")
	if name == "" {
		t.Skip("GD_TEST_STORE_OPEN names no folder")
	}
	p := newProject(t, `"checks": {"sound": "! grep -rq faulty src"}`)
	p.recordUnderWay()
	folder := p.abs(filepath.Join(stored, name))
	p.must(os.MkdirAll(folder+"/work", 0o755))
	p.sh(`git pack-objects -q --all --stdout </dev/null >"$0/objects.pack"
git for-each-ref --format='create %(refname) %(objectname)' >"$0/refs"
for tree in . .planning/worktrees/*; do
	git -C "$tree" add -N src test 2>/dev/null || true
	git -C "$tree" diff HEAD -- src test >"$0/work/$(git -C "$tree" branch --show-current | sed s,gd/,,).patch"
done
find "$0/work" -empty -delete
cp -R .planning .git/gd-key "$0"
cd "$0/.planning" && rm -r .gitignore worktrees
! grep -rF -e "$1" -e "$HOME" ..`, folder, filepath.Dir(p.dir))
}

// unparsed is a command that sh runs, since it exits before the line that it cannot parse.
func unparsed(id string) string { return "sh test/" + id + `.sh; exit\nsee that it works (` }

func (p *project) recordUnderWay() {
	for id := range strings.FieldsSeq("typing verified here typing-task verified-task") {
		p.write("src/"+id+".sh", oldCode)
	}
	p.sh("rm .planning/plans/*; git add -A; git commit -qm Scripts")

	for _, id := range []string{"typing", "verified", "here"} {
		p.draft(id, `"sh test/a.sh"`, `"`+unparsed(id)+`"`)
		if p.review(id); id != "here" {
			p.gd("branch", id).is(0)
		}
		p.giveGo(gate.ID(id))
	}
	p.looseFeature("building", "typing-task")
	p.looseFeature("built", "verified-task")

	p.startTyping("typing", p.checkout("typing"))
	p.startTyping("typing-task", p.checkout("building"))
	p.execute("verified-task", p.checkout("built"), newCode)
	p.gd("verify", "verified-task").is(0)
	p.gd("merge", "verified-task").is(0)
	for _, id := range []string{"verified", "here", "built"} {
		if id != "built" {
			p.execute(id, p.checkout(id), newCode)
		}
		p.gd("verify", id).is(0)
		p.gd("ci", id).is(0)
		p.giveGo(gate.ID(id))
	}
}

// looseFeature takes a feature whose ADR is a script as far as its one task's spend go.
func (p *project) looseFeature(id, task string) {
	const criteria = `[{"id": "C1", "statement": "It says new."}]`
	for name, members := range map[string]string{
		"spec":      `"request": "renew a script", "complexity": "medium", "goal": "It says new.", "criteria": ` + criteria,
		"decompose": `"spec_criteria": ` + criteria + `, "tasks": [{"id": "T1", "title": "Renew it", "covers": ["C1"], "verify_command": "` + unparsed(task) + `"}]`,
		"design":    `"architectural_surface": true, "adrs": ["src/a.sh"], "domain_terms": []`,
	} {
		p.write(".planning/features/"+id+"/"+name+".json", fmt.Sprintf("{\"feature\": %q, %s}\n", id, members))
	}
	p.review(id)
	p.person("go", id).is(0)
	p.draft(task, `"request"`, `"feature": "`+id+`", "task_id": "T1", "request"`, `{"id": "A1",`, `{"id": "A1", "covers": ["C1"],`)
	p.approve(task)
}

// startTyping leaves an executor at work, with its test locked and the code half written.
func (p *project) startTyping(id, checkout string) {
	there := &project{T: p.T, session: p.session, dir: checkout}
	executor := there.spawn(gate.RoleExecutor, id)
	there.edit(executor, "test/"+id+".sh", p.testFor(id))
	p.gd("red", id).is(0)
	there.edit(executor, "src/"+id+".sh", "echo ne\n")
}
