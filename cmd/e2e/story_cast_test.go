package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/cmd/internal/tmux"
	"github.com/gated-downshift/gd/gate"
)

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

// example gives a file of the example project.
func (s *shop) example(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join("../../testdata/shop", name))
	s.must(err)
	return string(data)
}

// uncommitted leaves out the lessons, which gd writes in the background once work has landed.
func (s *shop) uncommitted() string { return s.git("status", "--short", "--", ":!.planning/retro") }

// withGo lets a session run Go, with the build cache that the tests have warmed.
func (s *shop) withGo(o rig.Options) rig.Options {
	s.t.Helper()
	where := strings.Split(mustRun(s.t, s.dir, nil, "go", "env", "GOROOT", "GOCACHE"), "\n")
	o.Path, o.Env = append(o.Path, filepath.Join(where[0], "bin")), append(o.Env, "GOCACHE="+where[1], "GOFLAGS=-vet=off", "GOTOOLCHAIN=local")
	return o
}

// overwrite reads first, because the host lets no agent replace a file that it has not read.
func overwrite(path, text string) rig.Turn {
	return rig.Together(rig.Call("Read", rig.Input{"file_path": path}), rig.Write(path, text))
}

// conductor takes the first step of `gd next`, and rests when that is another's to take. Where a step asks for a
// document, it copies the one of that file name.
func (s *shop) conductor(documents map[string]string) rig.Turn {
	const next = "gd next --json"
	var rest []rig.Turn // of the step in hand
	return func(r rig.Request) []rig.Block {
		if len(rest) == 0 {
			last := r.LastResult()
			// News that came with the answer may be newer than it.
			if last.Input["command"] != next || strings.Contains(r.LastText(), "<task-notification>") {
				return rig.Bash(next)(r)
			}
			var due struct{ Steps []gate.Step }
			if err := json.NewDecoder(strings.NewReader(last.Text)).Decode(&due); err != nil {
				s.t.Errorf("%s printed %q: %v", next, last.Text, err)
			}
			if rest = []rig.Turn{rig.Say("All work is done.")}; len(due.Steps) > 0 {
				rest = s.turnsOf(due.Steps[0], documents[filepath.Base(due.Steps[0].File)])
			}
		}
		turn := rest[0]
		rest = rest[1:]
		return turn(r)
	}
}

func (s *shop) turnsOf(step gate.Step, document string) []rig.Turn {
	switch {
	case step.Action == gate.ActionRun:
		return []rig.Turn{rig.Bash(step.Command)}
	case step.Action == gate.ActionWrite && document != "":
		return []rig.Turn{overwrite(step.File, document), rig.Bash(step.Command)}
	case step.Action == gate.ActionSpawn && step.Dir != "":
		// Not together: the host would start the agent before the cd has taken effect.
		return []rig.Turn{rig.Bash("cd " + step.Dir), rig.Spawn(step.Agent, step.Prompt), rig.Bash("cd " + s.dir)}
	case step.Action == gate.ActionSpawn:
		return []rig.Turn{rig.Spawn(step.Agent, step.Prompt)}
	}
	return []rig.Turn{rig.Say("Resting: " + step.Text)}
}

func (s *shop) approvingReviewer() rig.Script {
	return rig.Script{Name: "reviewer", When: rig.Briefed("You are the reviewer"), Turns: []rig.Turn{rig.Report(s.approval())}}
}

// executorOf accepts the executors whose brief holds the text.
func executorOf(text string) func(rig.Request) bool {
	return func(r rig.Request) bool { return rig.Briefed("You are the executor")(r) && rig.Briefed(text)(r) }
}

// refusals lists a script's calls that failed.
func refusals(r *rig.Rig, script string) (failed []rig.Result) {
	for _, result := range r.Results(script) {
		if result.Failed {
			failed = append(failed, result)
		}
	}
	return failed
}

// A dashboard is `gd tui` in a terminal.
type dashboard struct{ *tmux.Pane }

func (s *shop) tui(env []string) tmux.Program {
	return tmux.Program{Args: []string{gdBinary(), "tui", "--theme", "dark"}, Dir: s.dir, Env: env}
}

func watching(pane *tmux.Pane) dashboard {
	pane.Timeout = patience
	pane.Wait(`\[1 Line\]`)
	return dashboard{pane}
}

// openCard waits until an item needs a go, opens its card and reads it to the end.
func (d dashboard) openCard(kind, id string) (card string) {
	d.Wait(`◆ .*` + id + ` .*needs your go: ` + strings.ToLower(kind))
	d.Press("g")
	card = d.Wait(kind + " · " + id + `(?s:.*)esc not now`)
	if strings.Contains(card, "Scroll to the end first") {
		d.Press("End")
		card += d.WaitGone("Scroll to the end first")
	}
	return card
}

// sayYes answers the open card, and waits for it to close.
func (d dashboard) sayYes() {
	d.Press("y")
	d.WaitGone(`(Scope|Spend|Merge) · `)
}
