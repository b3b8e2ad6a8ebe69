//go:build unix

// Package proof measures verify from both sides: how many shortcuts it catches, and how often it troubles honest work.
// docs/proof.md has the figures.
package proof

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
	_ "github.com/gated-downshift/gd/gate/lexer" // lets verify choose mutants
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "PYTHONPATH": "src",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

// files maps paths to their content. An empty one is deleted.
type files map[string]string

// A change is a plan, and what its executor does.
type change struct {
	criteria []criterion
	// red is written before gd red, and then after it. Both are in the manifest, and unplanned is not.
	red, then, unplanned files
	settings             settings
}

type criterion struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
	Command   string `json:"verify_command"`
	Expected  string `json:"expected"`
	Test      struct {
		Files     []string `json:"files"`
		FailsWith string   `json:"fails_with"`
	} `json:"failing_test"`
}

func proving(command, expected, failsWith string, testFiles ...string) criterion {
	c := criterion{Statement: "It does what was asked.", Command: command, Expected: expected}
	c.Test.Files, c.Test.FailsWith = testFiles, failsWith
	return c
}

type settings struct {
	Version   int               `json:"version"`
	Checks    map[string]string `json:"checks"`
	Generated []string          `json:"generated,omitempty"`
}

// A repo is a git repository with a README.md.
type repo struct {
	*testing.T
	dir string
}

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) try(script string, args ...string) (string, bool) {
	cmd := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func (r repo) sh(script string, args ...string) string {
	r.Helper()
	out, ok := r.try(script, args...)
	if !ok {
		r.Fatalf("%s:\n%s", script, out)
	}
	return out
}

func (r repo) write(all files) {
	r.Helper()
	for name, text := range all {
		path := filepath.Join(r.dir, name)
		if r.must(os.MkdirAll(filepath.Dir(path), 0o755)); text == "" {
			r.must(os.Remove(path))
		} else {
			r.must(os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

func (r repo) encode(value any) string {
	data, err := json.Marshal(value)
	r.must(err)
	return string(data)
}

func (r repo) planFor(c change) string {
	type entry struct {
		Path   string `json:"path"`
		Action string `json:"action"`
	}
	var manifest []entry
	all := maps.Clone(c.red)
	maps.Copy(all, c.then)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		e := entry{name, "modify"}
		if _, err := os.Stat(filepath.Join(r.dir, name)); err != nil {
			e.Action = "create"
		} else if all[name] == "" {
			e.Action = "delete"
		}
		if !strings.HasSuffix(name, ".snap") { // which is generated
			manifest = append(manifest, e)
		}
	}
	criteria := slices.Clone(c.criteria)
	for i := range criteria {
		criteria[i].ID = fmt.Sprint("A", i+1)
	}
	return fmt.Sprintf(`{"plan_id": "change", "request": "make the change", "complexity": "medium", "claim": "It does what was asked.",
		"grounds": [{"fact": "The project has a README.", "source": "README.md:1"}], "warrant": "The tests show it.", "warrant_strength": "strong",
		"warrant_evidence": "README.md:1", "rebuttal": "A caller would see otherwise.", "failure_path": "Revert the change.",
		"design_patterns": ["guard clause"], "break_paths": ["the boundary"], "file_manifest": %s, "acceptance_criteria": %s}`, r.encode(manifest), r.encode(criteria))
}

const approval = `{"verdict": "APPROVE", "checks": {"feasibility": {"pass": true, "evidence": "README.md:1"},
	"completeness": {"pass": true, "evidence": "read"}, "scope": {"pass": true, "evidence": "read"}}}`

// execute takes a change up to its verification, with a reviewer who approves anything. No hook stands in the
// executor's way, as if it wrote through the shell.
func (r repo) execute(c change) *gate.Line {
	c.settings.Version = 1
	r.write(files{".planning/gd.json": r.encode(c.settings), ".planning/plans/change.json": r.planFor(c)})
	line, err := gate.Open(r.dir)
	r.must(err)
	agent := func(role gate.Role, work func(), report string) {
		call := "toolu_" + string(role)
		a, err := line.Spawn(r.Context(), gate.Spawn{Role: role, ID: call, Session: "one", Dir: r.dir, Author: "claude-opus-5-5", Prompt: "GD-PLAN: change"})
		if r.must(err); !a.Pass {
			r.Fatal(a.Failures)
		}
		work()
		_, err = line.Report(r.Context(), gate.Report{Spawn: call, Text: &report})
		r.must(err)
	}
	agent(gate.RoleReviewer, func() {}, approval)
	card, err := line.Card(r.Context(), gate.CardSpend, "change")
	r.must(err)
	_, err = line.Decide(r.Context(), gate.Decision{Card: card.Kind, Subjects: card.Subjects, Verb: gate.VerbGo, Channel: gate.ChannelTerminal})
	r.must(err)
	agent(gate.RoleExecutor, func() {
		r.write(c.red)
		if red, _ := r.run(line, gate.JobRed); !red.Pass {
			r.Fatal(red.Failures, red.Evidence)
		}
		r.write(c.then)
		r.write(c.unplanned)
	}, "Done.")
	return line
}

func (r repo) run(line *gate.Line, job gate.JobKind) (gate.Outcome, time.Duration) {
	start := time.Now()
	outcomes, err := line.Run(r.Context(), gate.Job{Kind: job, IDs: []gate.ID{"change"}})
	r.must(err)
	return outcomes[0], time.Since(start)
}

// objections names the rules that stop a change, or else the kinds of its doubts.
func objections(o gate.Outcome) string {
	var names []string
	for _, f := range o.Failures {
		names = append(names, string(f.Rule))
	}
	for _, d := range o.Doubts {
		names = append(names, string(d.Kind))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}
