//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// A step is one command that writes, in the life of plan a.
type step struct {
	name string
	// before leads up to it, and after from the next command to the plan's end.
	before, after []move
	command       func(*project) *exec.Cmd
	// Left alone, it ends with this status, says this, and records an event of this type.
	exit          int
	says, records string
	// code is what src/a.sh must hold once the next command has run. Empty means either side of the change.
	code string
}

type move func(*project)

// longCode takes git many writes, so that a kill can cut it short.
var longCode = newCode + strings.Repeat("# A line of the user's work.\n", 4000)

const faultyCode = "echo new # faulty\n"

func command(args ...string) func(*project) *exec.Cmd {
	return func(*project) *exec.Cmd { return exec.Command(built("gd"), args...) }
}

func runs(args ...string) move {
	return func(p *project) { p.Helper(); p.insist(args...).is(0) }
}

func writes(name, text string) move {
	return func(p *project) { p.write(p.checkout("a")+"/"+name, text) }
}

func unlessRecorded(kind string, m move) move {
	return func(p *project) {
		if p.count("a", kind) == 0 {
			m(p)
		}
	}
}

func steps() []step {
	review := func(p *project) { p.review("a") }
	giveGo := func(p *project) { p.giveGo("a") }
	execute := func(p *project) { p.stop(p.spawn(gate.RoleExecutor, "a"), "Done.") }
	test := func(p *project) { writes("test/a.sh", p.sample("words/test-a.sh"))(p) }
	red, code, verify, branch := runs("red", "a"), writes("src/a.sh", longCode), runs("verify", "a"), runs("branch", "a")
	cancel := func(p *project) *exec.Cmd { return p.atTerminal("cancel", "a", "--restore") }
	cancelAgain := unlessRecorded("canceled", func(p *project) { p.insistOn(func() result { return p.run(cancel(p)) }).is(0) })

	coded := []move{review, giveGo, execute, test, red, code}
	merge := []move{runs("merge", "a"), (*project).landedOnce}
	land := append([]move{verify, giveGo}, merge...)
	then := func(first []move, more ...move) []move { return slices.Concat(first, more) }
	return []step{
		{
			name: "go", before: coded[:1], after: slices.Concat([]move{unlessRecorded("go", giveGo)}, coded[2:], land), code: oldCode,
			command: func(p *project) *exec.Cmd { return p.atTerminal("go", "a") }, says: "a: spend go", records: "go",
		},
		{
			name: "grant", before: coded[:2], after: then(coded[2:], land...), code: oldCode, says: "updatedInput", records: "spawned",
			command: func(p *project) *exec.Cmd { _, cmd := p.spawning(gate.RoleExecutor, "a"); return cmd },
		},
		{name: "red", before: coded[:4], after: then(coded[4:], land...), code: oldCode, command: command("red", "a"), says: "proven", records: "red"},
		{name: "replay", before: coded, after: land, code: longCode, command: command("red", "a", "--replay"), says: "proven", records: "red"},
		{
			name: "failing check", before: then(coded, writes("src/a.sh", faultyCode)), after: then([]move{code}, land...), code: faultyCode,
			command: command("verify", "a"), exit: 1, says: "CHECK_FAILED", records: "verified",
		},
		{name: "merge by commit", before: then(coded, verify, giveGo), after: merge, code: longCode, command: command("merge", "a"), says: "committed", records: "landed"},
		{name: "merge by branch", before: then(coded, branch, verify, giveGo), after: merge, command: command("merge", "a"), says: "main is now", records: "landed"},
		{name: "branch", before: coded, after: then([]move{branch, (*project).movedWhole}, land...), command: command("branch", "a"), says: "it lives in", records: "branched"},
		{name: "cancel", before: coded, after: []move{cancelAgain, (*project).putBack}, command: cancel, says: "is kept as", records: "canceled"},
		{name: "cancel a branch", before: then(coded, branch), after: []move{cancelAgain, (*project).putBack}, command: cancel, says: "is kept as", records: "canceled"},
	}
}

// prepared brings a project up to the step. Its user has staged, edited and untracked work of their own.
func (s step) prepared(t *testing.T) *project {
	p := newProject(t, `"checks": {"sound": "! grep -q faulty src/a.sh"}`)
	p.sh("echo staged >>notes.md; git add notes.md; echo edited >>notes.md; echo untracked >mine.txt")
	for _, m := range s.before {
		m(p)
	}
	return p
}

// resume runs the next command, which is only a look, and then takes the plan to its end.
func (s step) resume(p *project) {
	p.Helper()
	locked := slices.Contains(p.gitLocks(), p.path(".git/packed-refs.lock")) || slices.Contains(p.gitLocks(), p.path(".git/refs/heads/gd/a.lock"))
	if said := p.insist("status").is(0); strings.Contains(said, "warning") || strings.Contains(said, "edited meanwhile") {
		p.Fatalf("gd status could not finish the step:\n%s", said)
	}
	if s.code != "" {
		p.equal("the code after the next command", p.read("src/a.sh"), s.code)
	}
	for _, m := range s.after {
		m(p)
	}
	p.equal("the user's files", p.sh("git status --porcelain --no-renames; cat notes.md mine.txt; git show :notes.md"),
		"MM notes.md\n?? mine.txt\nNotes.\nstaged\nedited\nuntracked\nNotes.\nstaged\n")
	if !locked { // what a lock keeps gd from clearing away is only mentioned
		left := p.sh("git for-each-ref --format='%(refname)' | grep -v -e /canceled -e /aside-; ls -A .planning/worktrees 2>/dev/null || :")
		p.equal("the branches, snapshots and worktrees", left, "refs/heads/main\n")
	}
}

func (p *project) insist(args ...string) result {
	return p.insistOn(func() result { return p.gd(args...) })
}

// insistOn follows the one remedy that gd leaves to a person: to remove a lock that a killed git has left on the
// user's index or refs. gd cannot tell it from the lock of a live git, and has to name it.
func (p *project) insistOn(try func() result) result {
	for {
		r := try()
		named := slices.DeleteFunc(p.gitLocks(), func(lock string) bool { return !strings.Contains(r.said, lock) })
		if len(named) == 0 {
			return r
		}
		if strings.Contains(named[0], "/refs/gd/") {
			p.Fatalf("gd leaves a lock of its own to the person:\n%s", r.said)
		}
		p.must(os.Remove(named[0]))
	}
}

func (p *project) landedOnce() {
	p.Helper()
	p.equal("the commits and the landings", fmt.Sprint(p.sh("git log --format=%s"), p.count("a", "landed")), "Renew a\nStart\n1")
	p.equal("the commit", p.sh("git show --format= --name-only"), ".planning/receipts/a.json\nsrc/a.sh\ntest/a.sh\n")
	p.equal("the code", p.read("src/a.sh"), longCode)
}

func (p *project) movedWhole() {
	p.Helper()
	p.equal("the worktree's changes", p.sh(`git -C "$0" status --porcelain`, p.checkout("a")), " M src/a.sh\n?? test/\n")
	p.equal("the code in the worktree", p.read(p.checkout("a")+"/src/a.sh"), longCode)
	p.equal("the code left behind", p.read("src/a.sh")+p.read("test/a.sh"), oldCode)
}

func (p *project) putBack() {
	p.Helper()
	p.equal("the cancellations", p.count("a", "canceled"), 1)
	p.equal("the code", p.read("src/a.sh")+p.read("test/a.sh"), oldCode)
	p.equal("the work that is kept", p.sh("git show refs/gd/a/canceled:src/a.sh refs/gd/a/canceled:test/a.sh"), longCode+p.sample("words/test-a.sh"))
}
