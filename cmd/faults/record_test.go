//go:build linux

package faults

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

// TestALineOfEveryEventCanBeStored uses gd until it has written every type of event. With GD_TEST_STORE=NAME it
// keeps the line as testdata/stored/NAME.
func TestALineOfEveryEventCanBeStored(t *testing.T) {
	name := os.Getenv("GD_TEST_STORE")
	if name == "" {
		t.Skip("GD_TEST_STORE names no folder")
	}
	if !netns.Enter(t) {
		return
	}
	hub := mockhub.Start(t)
	hub.SetProject(0)
	p := newProject(t, `"checks": {"sound": "! grep -rq faulty src"}, "ci": {"command": "! grep -r flaky src"}, "project": {"owner": "o", "number": 1}`)
	for id := range strings.FieldsSeq("landed real canceled disputed escalated approved repaired task staged") {
		p.write("src/"+id+".sh", oldCode)
	}
	p.sh(`rm .planning/plans/*; cp "$0"/*.json .planning; git add -A; git commit -qm Scripts`, p.abs("../../assets/defaults"))
	env := append(hub.Env(), builtVar+"="+built(""), "GIT_CONFIG_GLOBAL="+built(".gitconfig"))
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	p.recordLanded()
	p.recordSpike()
	p.recordFeatures()
	p.recordOpen()

	folder := p.abs(filepath.Join(stored, name))
	p.must(os.Mkdir(folder, 0o755))
	p.sh(`git pack-objects -q --all --stdout </dev/null >"$0/objects.pack"
git for-each-ref --format='create %(refname) %(objectname)' >"$0/refs"
cp -R .planning .git/gd-key "$0"
cd "$0/.planning" && rm -r .gitignore worktrees
! grep -rF -e "$1" -e "$HOME" .`, folder, filepath.Dir(p.dir))
	for _, report := range reports {
		p.keep(p.facts(report), filepath.Join(folder, report+".txt"))
	}
	p.keep(p.teamFacts(), filepath.Join(folder, "team.txt"))
}

func (p *project) keep(facts map[string]string, file string) {
	var text strings.Builder
	for _, at := range slices.Sorted(maps.Keys(facts)) {
		text.WriteString(at + " " + facts[at] + "\n")
	}
	p.write(file, text.String())
}

func (p *project) abs(path string) string {
	path, err := filepath.Abs(path)
	p.must(err)
	return path
}

// draft writes the plan for src/ID.sh.
func (p *project) draft(id string, edits ...string) {
	p.run(p.editing(user, ".planning/plans/"+id+".json")).is(0)
	p.plan(id, append(edits, "/a.sh", "/"+id+".sh", "renew a", "renew "+id)...)
}

func (p *project) testFor(id string) string {
	return strings.ReplaceAll(p.sample("words/test-a.sh"), "/a.sh", "/"+id+".sh")
}

// execute carries a plan out in a checkout.
func (p *project) execute(id, checkout, code string) {
	p.Helper()
	there := &project{T: p.T, session: p.session, dir: checkout}
	executor := there.spawn(gate.RoleExecutor, id)
	there.write("test/"+id+".sh", p.testFor(id))
	there.write("src/"+id+".sh", code)
	p.gd("red", id, "--replay").is(0)
	there.stop(executor, "Done.")
}

func (p *project) land(id string) {
	p.Helper()
	p.gd("verify", id).is(0)
	p.gd("ci", id).is(0)
	p.person("go", id).is(0)
}

func (p *project) recordLanded() {
	p.draft("landed", `"strong"`, `"weak"`, `"break_paths"`, `"open_questions": [{"id": "Q1", "question": "Which word?"}], "break_paths"`)
	p.review("landed")
	p.person("answer", "landed", "Q1", "The word “new”.").is(0)
	p.giveGo("landed")
	p.execute("landed", p.dir, faultyCode)
	p.gd("verify", "landed").is(1, "CHECK_FAILED")
	p.execute("landed", p.dir, newCode)
	p.write("notes.md", "Other notes.\n")
	p.gd("verify", "landed").is(1, "DRIFT")
	p.person("excuse", "landed").is(0)
	p.gd("verify", "landed").is(0)
	verifier := p.spawn(gate.RoleVerifier, "landed")
	verifier.model = "claude-opus-5-5"
	p.stop(verifier, p.sample("verdicts/verify-pass.json"))
	p.gd("ci", "landed").is(0)
	p.sh("git checkout -q notes.md; mkdir -p .git/hooks; echo 'exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/*")
	p.person("go", "landed").is(1, "LAND_REFUSED")
	p.sh("rm .git/hooks/pre-commit")
	p.gd("merge", "landed").is(0)
	p.gd("incident", "landed", "It shouts.").is(0)
	p.person("resolve", "landed", "close", "It is meant to.").is(0)
}

func (p *project) recordSpike() {
	p.write(".planning/plans/spike.json", `{"plan_id": "spike", "request": "try a word", "complexity": "explore", "claim": "It says new.",
"file_manifest": [{"path": "src/real.sh", "action": "modify", "change": "Say new."}]}`)
	executor := p.spawn(gate.RoleExecutor, "spike")
	p.edit(executor, "src/real.sh", newCode)
	p.stop(executor, "Done.")
	p.gd("new", "plan", "real", "--from", "spike").is(0)
	p.draft("real")
	p.approve("real")
	p.execute("real", p.dir, newCode)
	p.sh("echo 'echo >>test/real.sh; rm $0' >.git/hooks/pre-commit; chmod +x .git/hooks/*")
	p.gd("verify", "real").is(0)
	p.gd("ci", "real").is(0)
	p.person("go", "real").is(1, "LAND_REFUSED")
	p.land("real")
	p.gd("incident", "real", "It says nothing else.").is(0)

	p.draft("canceled")
	p.approve("canceled")
	p.write("src/canceled.sh", "echo mine\n")
	p.execute("canceled", p.dir, newCode)
	p.gd("branch", "canceled").is(0)
	p.person("cancel", "canceled", "--restore").is(0)
}

// feature takes a feature of one task as far as that task's spend go, and gives its checkout.
func (p *project) feature(id, task, profile string) string {
	const criteria = `[{"id": "C1", "statement": "It says new."}]`
	for name, members := range map[string]string{
		"spec": profile + `"request": "renew a script", "complexity": "medium", "goal": "It says new.", "criteria": ` + criteria +
			`, "invariants": [{"statement": "Short output.", "limit": "1 line"}]`,
		"decompose": `"spec_criteria": ` + criteria +
			`, "tasks": [{"id": "T1", "title": "Renew it", "covers": ["C1"], "depends_on": [], "priority": 1, "verify_command": "sh test/` + task + `.sh"}]`,
		"design": `"architectural_surface": false, "adrs": [], "domain_terms": []`,
	} {
		p.write(".planning/features/"+id+"/"+name+".json", fmt.Sprintf("{\"feature\": %q, %s}\n", id, members))
	}
	p.review(id)
	p.person("go", id).is(0)
	p.draft(task, `"request"`, `"feature": "`+id+`", "task_id": "T1", "request"`, `{"id": "A1",`, `{"id": "A1", "covers": ["C1"],`)
	p.approve(task)
	return p.checkout(id)
}

func (p *project) recordFeatures() {
	checkout := p.feature("feature", "task", "")
	for ci, code := range []string{"echo new # flaky\n", newCode} {
		p.execute("task", checkout, code)
		p.gd("verify", "task").is(0)
		p.gd("merge", "task").is(0)
		p.gd("verify", "feature").is(0)
		p.gd("ci", "feature").is(1 - ci)
	}
	p.person("go", "feature").is(0)

	checkout = p.feature("relay", "staged", `"profile": "staged", `)
	p.gd("stage", "claim", "staged", "--as", "coder", "--name", "one").is(0)
	p.gd("stage", "done", "staged", "--name", "one").is(1)
	p.write(checkout+"/test/staged.sh", p.testFor("staged"))
	p.gd("red", "staged").is(0)
	p.write(checkout+"/src/staged.sh", newCode)
	p.gd("stage", "done", "staged", "--name", "one").is(0)
	p.gd("stage", "claim", "staged", "--as", "debugger", "--name", "two").is(0)
	p.gd("stage", "bounce", "staged", "--name", "two", "--wrong", "It mumbles.", "--evidence", "Line 1.", "--change", "Speak up.", "--rerun", "The test.").is(0)
}

func (p *project) recordOpen() {
	p.draft("disputed", "src/a.sh:1", "src/gone.sh:1")
	p.gd("check", "disputed").is(1, "CITATION_NOT_FOUND")
	p.gd("dispute", "disputed", "The file is generated.").is(0)

	for round := range 3 {
		p.draft("escalated", "Say new.", fmt.Sprint("Say new, take ", round))
		p.stop(p.spawn(gate.RoleReviewer, "escalated"), p.sample("verdicts/review-revise.json"))
	}
	p.person("resolve", "escalated", "override", "There is no total.").is(0)
	p.person("reject", "escalated", "Not this week.").is(0)

	p.draft("repaired")
	p.approve("repaired")
	p.write(".planning/ledger/repaired.jsonl", p.ledger("repaired")+"pasted\n")
	p.person("doctor", "--repair")

	p.draft("approved")
	_, early := p.spawning(gate.RoleExecutor, "approved")
	p.run(early).is(2, "REVIEW_MISSING")
	p.approve("approved")
}
