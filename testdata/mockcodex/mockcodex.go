// Package mockcodex lets a test run the real Codex CLI against a scripted Responses API, with an empty environment,
// a throw-away home and a dummy key, in a network namespace that has only loopback.
//
//	if !mockcodex.Enter(t) {
//		return
//	}
//	c := mockcodex.New(t, "")
//	c.Play(mockcodex.Shell("ls"), mockcodex.Say("done"))
//	cmd.Env = c.Env()
package mockcodex

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gated-downshift/gd/testdata/netns"
)

// tools are all that Codex, gd and a scripted command find on PATH.
var tools = []string{"node", "sh", "bash", "git", "tee", "cat", "touch", "mkdir", "grep", "sleep"}

// Codex is one installation, and the API that it talks to.
type Codex struct {
	// Home holds .codex, and Bin is the only folder on PATH.
	Home, Bin string

	t        *testing.T
	mu       sync.Mutex
	script   []Step
	requests []Request
}

// Enter reports whether the test may go on to call New. Outside the namespace it runs the test again inside one,
// adopts the result and returns false. Without GD_TEST_CODEX the test is skipped, or fails under GD_TEST_REQUIRE=1.
func Enter(t *testing.T) bool {
	t.Helper()
	const unset = "set GD_TEST_CODEX to the absolute path of a codex from npm"
	switch path := os.Getenv("GD_TEST_CODEX"); {
	case path == "" && os.Getenv("GD_TEST_REQUIRE") != "1":
		t.Skip(unset)
	case !filepath.IsAbs(path):
		t.Fatal(unset)
	}
	return netns.Enter(t)
}

// New lays out a home and starts the API. settings are the user's own top-level lines of config.toml.
func New(t *testing.T, settings string) *Codex {
	t.Helper()
	if !netns.Inside() {
		t.Fatal("refusing to run Codex outside a namespace: start the test with mockcodex.Enter")
	}
	c := &Codex{t: t, Home: t.TempDir(), Bin: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(c.serve))
	t.Cleanup(server.Close)
	// With analytics or plugins on, each run waits five seconds for a network that is not there.
	c.Configure("config.toml", fmt.Sprintf(`%s
model = "gpt-5.5"
model_provider = "mock"
analytics = {enabled = false}
features = {plugins = false}
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses"}
`, settings, server.URL))
	c.must(os.Symlink(os.Getenv("GD_TEST_CODEX"), filepath.Join(c.Bin, "codex")))
	for _, tool := range tools {
		path, err := exec.LookPath(tool)
		c.must(err)
		c.must(os.Symlink(path, filepath.Join(c.Bin, tool)))
	}
	return c
}

// Configure writes a file of the user's under .codex.
func (c *Codex) Configure(name, text string) {
	c.t.Helper()
	path := filepath.Join(c.Home, ".codex", name)
	c.must(os.MkdirAll(filepath.Dir(path), 0o700))
	c.must(os.WriteFile(path, []byte(text), 0o600))
}

// Env is the whole environment of a program that runs Codex.
func (c *Codex) Env() []string {
	return []string{"PATH=" + c.Bin, "HOME=" + c.Home, "CODEX_HOME=" + filepath.Join(c.Home, ".codex"), "MOCK_KEY=dummy", "GIT_CONFIG_NOSYSTEM=1"}
}

func (c *Codex) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
