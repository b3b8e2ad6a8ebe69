package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// A mill is a shop for gd run. Its work is shell scripts, so that tests take milliseconds: the request "renew w1"
// becomes the plan renew-w1, which makes src/w1.sh say "new" and checks that in test/w1.sh.
type mill struct {
	*shop
	rig *rig.Rig
	// plan is what the author writes, for the word a.
	plan string
}

func newMill(t *testing.T, settings string, words ...string) *mill {
	t.Helper()
	m := &mill{shop: newShop(t)}
	m.plan = m.example("../words/project/.planning/plans/a.json")
	m.write(".planning/gd.json", settings)
	m.write("notes.md", "notes\n")
	for _, word := range words {
		m.write("src/"+word+".sh", "echo old\n")
	}
	m.gd("init")
	m.git("add", "-A")
	m.git("commit", "-qm", "Words")
	return m
}

// hire starts the API. The scripts that are given come before those that do each role's work well.
func (m *mill) hire(o rig.Options) {
	m.t.Helper()
	pass, err := os.ReadFile("../../testdata/verdicts/verify-pass.json")
	m.must(err)
	o.Project, o.Scripts = m.dir, append(o.Scripts,
		rig.Script{Name: "author", When: plays("planner", ""), Then: func(r rig.Request) []rig.Block {
			return rig.Say("```json\n" + reworded(m.plan, wordOf(r)) + "```")(r)
		}},
		rig.Script{Name: "reviewer", When: plays("reviewer", ""), Then: rig.Say(m.approval())},
		rig.Script{Name: "executor", When: plays("executor", ""), Turns: []rig.Turn{rig.Together(m.proveRed(), renew)}},
		rig.Script{Name: "verifier", When: plays("verifier", ""), Then: rig.Say(string(pass))},
	)
	m.rig = rig.New(m.t, o)
}

// proveRed writes the test and proves that it fails.
func (m *mill) proveRed() rig.Turn {
	test := m.example("../words/test-a.sh")
	return func(r rig.Request) []rig.Block {
		word := wordOf(r)
		return rig.Together(overwrite("test/"+word+".sh", reworded(test, word)), rig.Bash("gd red renew-"+word))(r)
	}
}

func renew(r rig.Request) []rig.Block { return overwrite("src/"+wordOf(r)+".sh", "echo new\n")(r) }

// approved puts a word's plan through its review and its spend go, without the host.
func (m *mill) approved(word string) gate.ID {
	m.t.Helper()
	id := gate.ID("renew-" + word)
	m.write(".planning/plans/"+string(id)+".json", reworded(m.plan, word))
	m.review(id)
	m.giveGo(id)
	return id
}

// reworded turns a text about the word a into one about another.
func reworded(text, word string) string {
	return strings.NewReplacer("/a.sh", "/"+word+".sh", "renew a", "renew "+word, `"plan_id": "a"`, `"plan_id": "renew-`+word+`"`).Replace(text)
}

// wordOf tells the items' conversations apart.
func wordOf(r rig.Request) string {
	return strings.TrimPrefix(regexp.MustCompile(`renew-w\d`).FindString(r.Prompt()), "renew-")
}

// plays accepts the requests of one role on one word, or with "" on any.
func plays(role, word string) func(rig.Request) bool {
	return func(r rig.Request) bool {
		return strings.Contains(r.Prompt(), "You are the "+role) && (word == "" || wordOf(r) == word)
	}
}

// A running is one gd run.
type running struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
}

func (m *mill) start(args ...string) *running {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), 4*patience)
	m.t.Cleanup(cancel)
	r := &running{t: m.t, cmd: exec.CommandContext(ctx, gdBinary(), append([]string{"run"}, args...)...)}
	r.cmd.Dir, r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = m.dir, m.rig.Env(), &r.stdout, &r.stderr
	m.must(r.cmd.Start())
	return r
}

// exits waits for the end, and gives the closing report.
func (r *running) exits(want int) string {
	r.t.Helper()
	err := r.cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || r.cmd.ProcessState.ExitCode() != want {
		r.t.Fatalf("%q: %v, want exit %d\n%s%s", r.cmd.Args[1:], err, want, &r.stderr, &r.stdout)
	}
	r.t.Logf("%q\n%s%s", r.cmd.Args[1:], &r.stderr, &r.stdout)
	return r.stdout.String()
}

func (m *mill) state(report string) (state gate.RunState) {
	m.t.Helper()
	m.must(json.Unmarshal([]byte(report), &state))
	return state
}

func (m *mill) waitsAt(id gate.ID, want gate.CardKind) {
	m.t.Helper()
	if d, err := m.line.Detail(m.t.Context(), id); err != nil || d.WaitingFor != want {
		m.t.Fatalf("%s waits for %q, want %q: %s %v\n%s", id, d.WaitingFor, want, d.Summary, err, m.gd("log", string(id)))
	}
}

func (m *mill) until(what string, holds func() bool) {
	m.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatal("waited in vain until " + what)
		}
	}
}
