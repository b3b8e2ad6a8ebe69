// Package e2e tests the built binaries and the plugin against the real Claude Code.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
	"github.com/gated-downshift/gd/gate"
)

// builtVar hands the build to the runs of this test binary inside a network namespace.
const builtVar = "GD_TEST_BUILT"

func TestMain(m *testing.M) {
	if os.Getenv(builtVar) != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "gd e2e") // with a space, as many homes have
	if err == nil {
		defer os.RemoveAll(dir)
		err = errors.Join(os.Setenv(builtVar, dir), build(dir))
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	for _, cmd := range [][]string{
		{"go", "build", "-o", dir, "../gd", "../gd-hook"},
		{filepath.Join(dir, "gd"), "install", "--dir", pluginDir()},
	} {
		if out, err := exec.Command(cmd[0], cmd[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%q: %w\n%s", cmd, err, out)
		}
	}
	return nil
}

// pluginDir holds the plugin as `gd install --dir` writes it.
func pluginDir() string { return filepath.Join(os.Getenv(builtVar), "plugin") }

func gdBinary() string { return filepath.Join(pluginDir(), "bin", "gd") }

// A shop is an armed repository with one commit of the example project, and no plans or checks.
type shop struct {
	t    *testing.T
	dir  string
	line *gate.Line
}

func newShop(t *testing.T) *shop {
	t.Helper()
	// Not t.TempDir, which fails the test if a detached `gd retro build` still writes there.
	dir, err := os.MkdirTemp("", "shop")
	s := &shop{t: t, dir: gate.RealPath(dir)}
	s.must(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	s.must(os.CopyFS(dir, os.DirFS("../../testdata/shop")))
	s.must(os.RemoveAll(s.path(".planning")))
	s.write(".planning/gd.json", `{"version": 1}`)
	s.git("init", "-qb", "main")
	s.git("config", "user.name", "Test")
	s.git("config", "user.email", "test@example.com")
	s.git("add", "-A")
	s.git("commit", "-qm", "Start")
	s.line, err = gate.Open(dir)
	s.must(err)
	return s
}

// claude installs Claude Code with gd's plugin, to start in the shop.
func (s *shop) claude(o rig.Options) *rig.Rig {
	s.t.Helper()
	o.Project, o.Plugins = s.dir, append(o.Plugins, pluginDir())
	return rig.New(s.t, o)
}

func (s *shop) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *shop) write(name, text string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o644))
}

// read gives nothing for a file that is not there.
func (s *shop) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

func (s *shop) git(args ...string) string { s.t.Helper(); return s.run("git", args...) }

func (s *shop) gd(args ...string) string { s.t.Helper(); return s.run(gdBinary(), args...) }

// run gives the standard output of a program that has to succeed.
func (s *shop) run(program string, args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.t.TempDir()}
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// approval is a reviewer's APPROVE.
func (s *shop) approval() string {
	s.t.Helper()
	data, err := os.ReadFile("../../testdata/verdicts/review-approve.json")
	s.must(err)
	return string(data)
}

// review seals an APPROVE on an item without the host.
func (s *shop) review(id gate.ID) {
	s.t.Helper()
	spawn := "review-" + string(id)
	admission, err := s.line.Spawn(s.t.Context(), gate.Spawn{Role: gate.RoleReviewer, ID: spawn, Dir: s.dir, PlanID: string(id)})
	if s.must(err); !admission.Pass {
		s.t.Fatal(admission.Failures)
	}
	mend, err := s.line.Report(s.t.Context(), gate.Report{Spawn: spawn, Text: new(s.approval())})
	if s.must(err); mend != "" {
		s.t.Fatal(mend)
	}
}

// giveGo answers the card that an item waits at, as the dashboard does.
func (s *shop) giveGo(id gate.ID) {
	s.t.Helper()
	card, err := s.line.Card(s.t.Context(), "", id)
	s.must(err)
	outcomes, err := s.line.Decide(s.t.Context(), gate.Decision{Card: card.Kind, Subjects: card.Subjects, Verb: gate.VerbGo, Channel: gate.ChannelDashboard})
	if s.must(err); !outcomes[0].Pass {
		s.t.Fatal(outcomes[0].Failures)
	}
}

// events gives an item's ledger entries of one type.
func (s *shop) events(id gate.ID, kind string) (entries []gate.Entry) {
	s.t.Helper()
	log, err := s.line.Log(s.t.Context(), id)
	s.must(err)
	for _, entry := range log {
		if entry.Type == kind {
			entries = append(entries, entry)
		}
	}
	return entries
}
