//go:build linux

package faults

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/gated-downshift/gd/gate"
)

// A project is a copy of testdata/words, with a session of the host beside it.
type project struct {
	*testing.T
	*session
	dir string
}

const (
	oldCode = "echo old\n"
	newCode = "echo new\n"
)

func newProject(t *testing.T, settings string) *project {
	t.Helper()
	return newProjectIn(t, t.TempDir(), settings)
}

// newProjectIn commits the project, with these members added to its gd.json.
func newProjectIn(t *testing.T, dir, settings string) *project {
	t.Helper()
	p := &project{T: t, dir: gate.RealPath(dir)}
	p.session = p.newSession("first")
	p.must(os.CopyFS(dir, os.DirFS("../../testdata/words/project")))
	if settings != "" {
		p.write(".planning/gd.json", `{"version": 1, `+settings+"}\n")
	}
	p.sh(`git init -q --template= -b main; "$0" init; git add -A; git commit -qm Start`, built("gd"))
	return p
}

// copyFor gives another test the project as it is now, key and worktree included.
func (p *project) copyFor(t *testing.T) *project {
	t.Helper()
	c := &project{T: t, session: p.session, dir: gate.RealPath(t.TempDir())}
	c.sh(`cp -a "$0/." .`, p.dir)
	for _, pointer := range []string{".git/worktrees/a/gitdir", ".planning/worktrees/a/.git"} {
		if text := c.read(pointer); text != "" {
			c.write(pointer, strings.Replace(text, p.dir, c.dir, 1))
		}
	}
	return c
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) equal(what string, got, want any) {
	p.Helper()
	if got != want {
		p.Fatalf("%s:\n got %.2000q\nwant %.2000q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// path does not clean the name, so that a test can spell one oddly.
func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return p.dir + "/" + name
}

func (p *project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
}

// read gives nothing for a file that is not there.
func (p *project) read(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p *project) sample(name string) string {
	p.Helper()
	data, err := os.ReadFile("../../testdata/" + name)
	p.must(err)
	return string(data)
}

// plan writes a copy of plan a under an id. Each pair of edits replaces one text in it with another.
func (p *project) plan(id string, edits ...string) {
	p.Helper()
	edits = append(edits, `"plan_id": "a"`, `"plan_id": "`+id+`"`)
	p.write(".planning/plans/"+id+".json", strings.NewReplacer(edits...).Replace(p.sample("words/project/.planning/plans/a.json")))
}

// A result is how a program ended, and what it printed on both streams.
type result struct {
	*testing.T
	command string
	exit    int
	said    string
}

// is requires an exit status, and some texts in the output.
func (r result) is(exit int, texts ...string) string {
	r.Helper()
	if r.exit != exit || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.said, text) }) {
		r.Fatalf("%s: want status %d and %q, got %d:\n%.4000s", r.command, exit, texts, r.exit, r.said)
	}
	return r.said
}

// run is safe on any goroutine. A program that cannot start has the status -1.
func (p *project) run(cmd *exec.Cmd) result {
	cmd.Dir = cmp.Or(cmd.Dir, p.dir)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		out = fmt.Append(out, err)
	}
	return result{p.T, filepath.Base(cmd.Path) + " " + strings.Join(cmd.Args[1:], " "), cmd.ProcessState.ExitCode(), string(out)}
}

func (p *project) sh(script string, args ...string) string {
	p.Helper()
	return p.run(exec.Command("sh", append([]string{"-ec", script}, args...)...)).is(0)
}

func (p *project) gd(args ...string) result { return p.run(exec.Command(built("gd"), args...)) }

// atTerminal prepares a command of a person who answers yes.
func (p *project) atTerminal(args ...string) *exec.Cmd {
	p.Helper()
	keyboard, terminal, err := pty.Open()
	p.must(err)
	p.Cleanup(func() { keyboard.Close(); terminal.Close() })
	_, err = keyboard.WriteString("y\n\x04\x04\x04") // a further question meets the end of input
	p.must(err)
	cmd := exec.Command(built("gd"), args...)
	cmd.Stdin = terminal
	return cmd
}

func (p *project) person(args ...string) result { return p.run(p.atTerminal(args...)) }

func (p *project) line() *gate.Line {
	p.Helper()
	line, err := gate.Open(p.dir)
	p.must(err)
	return line
}

// giveGo answers an item's card as the dashboard does, and runs nothing.
func (p *project) giveGo(id gate.ID) {
	p.Helper()
	card, err := p.line().Card(p.Context(), "", id)
	p.must(err)
	outcomes, err := p.line().Decide(p.Context(), gate.Decision{Card: card.Kind, Subjects: card.Subjects, Verb: gate.VerbGo, Channel: gate.ChannelDashboard})
	if p.must(err); !outcomes[0].Pass {
		p.Fatal(outcomes[0].Failures)
	}
}

func (p *project) ledger(id string) string { return p.read(".planning/ledger/" + id + ".jsonl") }

// count counts the events of one type that gd can read in an item's ledger.
func (p *project) count(id gate.ID, kind string) int {
	p.Helper()
	log, err := p.line().Log(p.Context(), id)
	p.must(err)
	return len(slices.DeleteFunc(log, func(e gate.Entry) bool { return e.Type != kind }))
}
