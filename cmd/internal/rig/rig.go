// Package rig runs the real Claude Code against a scripted Messages API, with an
// empty environment, a throw-away home and a dummy key, in a network namespace
// that has only loopback.
//
//	if !rig.Enter(t) {
//		return
//	}
//	r := rig.New(t, rig.Options{Scripts: []rig.Script{
//		{Name: "main", When: rig.Main, Turns: []rig.Turn{rig.Bash("echo hi"), rig.Say("done")}},
//	}})
//	r.Print("say hi")
package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/netns"
)

const (
	dummyKey   = "sk-ant-dummy-key-that-opens-nothing"
	dummyToken = "sk-ant-oat01-dummy-token-that-opens-nothing"
)

// Options says how a rig differs from a fresh installation.
type Options struct {
	Scripts    []Script
	Meter      *Meter   // models the tokens; without it every reply reports the same
	Project    string   // where sessions start; by default a new repository with one commit
	Plugins    []string // folders for --plugin-dir
	Mode       string   // the permission mode; by default acceptEdits
	Args       []string // for every session
	Env        []string // NAME=value, over the rig's own
	Path       []string // folders searched before the system's
	Settings   string   // the user's settings.json
	SpacedHome bool     // put a space and an accent in the home's path
	// Subscription logs in with a dummy token of a plan, in place of the dummy key.
	Subscription bool
}

// Rig is one installation of Claude Code and the API that it talks to.
type Rig struct {
	Home    string
	Project string

	t       *testing.T
	options Options
	binary  string
	scratch string
	api     *api
	url     string
}

// Enter reports whether the test may go on to call New. Outside the namespace it
// runs the test again inside one, adopts the result and returns false. Without
// GD_TEST_CLAUDE the test is skipped, or fails under GD_TEST_REQUIRE=1.
func Enter(t *testing.T) bool {
	t.Helper()
	binary(t)
	return netns.Enter(t)
}

func binary(t *testing.T) string {
	t.Helper()
	const unset = "set GD_TEST_CLAUDE to the absolute path of a Claude Code binary from npm"
	path := os.Getenv("GD_TEST_CLAUDE")
	if path == "" && os.Getenv("GD_TEST_REQUIRE") != "1" {
		t.Skip(unset)
	}
	if !filepath.IsAbs(path) {
		t.Fatal(unset)
	}
	return path
}

// New lays out the home and starts the API. If the test fails, it logs the
// requests that were made.
func New(t *testing.T, o Options) *Rig {
	t.Helper()
	r := &Rig{t: t, options: o, binary: binary(t), api: &api{t: t, scripts: o.Scripts, meter: o.Meter}}
	interfaces, err := net.Interfaces()
	r.must(err)
	r.must(onlyLoopback(interfaces))

	// Not t.TempDir: the host puts sockets here, and their paths must be short.
	root, err := os.MkdirTemp("", "rig")
	r.must(err)
	t.Cleanup(func() { os.RemoveAll(root) })
	r.Home, r.scratch = filepath.Join(root, "home"), filepath.Join(root, "tmp")
	if o.SpacedHome {
		r.Home = filepath.Join(root, "my hôme")
	}
	r.must(os.Mkdir(r.scratch, 0o700))

	server := httptest.NewServer(r.api.handler())
	r.url = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if t.Failed() {
			t.Log("requests:\n" + r.api.timeline())
		}
	})

	r.Project = cmp.Or(o.Project, filepath.Join(root, "project"))
	r.prepareHome()
	return r
}

// onlyLoopback is the last check before the real client may start.
func onlyLoopback(interfaces []net.Interface) error {
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("refusing to run Claude Code beside interface %s: start the test with rig.Enter", i.Name)
		}
	}
	return nil
}

// prepareHome answers the first-run dialogs and makes the default project.
func (r *Rig) prepareHome() {
	r.t.Helper()
	r.write(filepath.Join(r.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	if r.options.Project == "" {
		r.write(filepath.Join(r.Project, "README.md"), "hello\n")
		for _, args := range []string{"init -qb main", "add -A", "commit -qm Start"} {
			git := exec.Command("git", strings.Fields(args)...)
			git.Dir, git.Env = r.Project, r.Env()
			if out, err := git.CombinedOutput(); err != nil {
				r.t.Fatalf("git %s: %v: %s", args, err, out)
			}
		}
	}
	project, err := filepath.EvalSymlinks(r.Project)
	r.must(err)
	trusted, err := json.Marshal(project)
	r.must(err)
	r.write(filepath.Join(r.Home, ".claude", ".claude.json"), fmt.Sprintf(`{
		"hasCompletedOnboarding": true, "hasSeenAutoDefaultNotice": true, "theme": "dark",
		"customApiKeyResponses": {"approved": [%q], "rejected": []},
		"projects": {%s: {"hasTrustDialogAccepted": true}}
	}`, dummyKey[len(dummyKey)-20:], trusted))
	r.write(filepath.Join(r.Home, ".claude", "settings.json"), cmp.Or(r.options.Settings, "{}"))
}

// Env is the whole environment of Claude Code, for programs that run beside it.
// A program that calls claude finds this rig's copy on its PATH.
func (r *Rig) Env() []string {
	path := slices.Concat(r.options.Path, []string{filepath.Dir(r.binary), "/usr/bin", "/bin"})
	login := "ANTHROPIC_API_KEY=" + dummyKey
	if r.options.Subscription {
		login = "CLAUDE_CODE_OAUTH_TOKEN=" + dummyToken
	}
	return append([]string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"SHELL=/bin/bash",
		"LANG=C.UTF-8",
		"HOME=" + r.Home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(r.Home, ".claude"),
		"TMPDIR=" + r.scratch,
		"CLAUDE_CODE_TMPDIR=" + r.scratch,
		"XDG_RUNTIME_DIR=" + r.scratch,
		login,
		"ANTHROPIC_BASE_URL=" + r.url,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}, r.options.Env...)
}

// sessionArgs puts the mode last, where it ends any list-valued flag before it.
func (r *Rig) sessionArgs(extra []string) []string {
	args := slices.Concat(r.options.Args, extra)
	for _, dir := range r.options.Plugins {
		args = append(args, "--plugin-dir", dir)
	}
	return append(args, "--permission-mode", cmp.Or(r.options.Mode, "acceptEdits"))
}

func (r *Rig) write(path, text string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(text), 0o600))
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
