package claude

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/plain"
)

// settings is the part of Claude Code's settings that gd reads or gives. Lists add to those of the user's own files.
type settings struct {
	// DisableAllHooks is always given, since a project's true would silence gd's hook.
	DisableAllHooks bool `json:"disableAllHooks"`
	Permissions     struct {
		Deny []string `json:"deny,omitempty"`
		// Ask denies too, where there is nobody to ask.
		Ask []string `json:"ask,omitempty"`
	} `json:"permissions,omitzero"`
	Sandbox *sandbox `json:"sandbox,omitempty"`
}

type sandbox struct {
	Enabled     bool     `json:"enabled"`
	Unsandboxed bool     `json:"allowUnsandboxedCommands"`
	Excluded    []string `json:"excludedCommands,omitempty"`
	Filesystem  struct {
		AllowWrite []string `json:"allowWrite"`
	} `json:"filesystem"`
}

func (h Host) settings(p lane.Pass) string {
	var s settings
	if p.Dir != h.Store.Root { // a worktree lacks the rules that are not committed
		for _, name := range []string{"settings.json", "settings.local.json"} {
			var own settings
			text, _ := os.ReadFile(filepath.Join(h.Store.Root, ".claude", name))
			_ = json.Unmarshal(plain.Decode(text), &own) // Claude Code passes over a broken file too
			s.Permissions.Deny = append(s.Permissions.Deny, own.Permissions.Deny...)
			s.Permissions.Ask = append(s.Permissions.Ask, own.Permissions.Ask...)
		}
	}
	if h.Sandbox {
		s.Sandbox = &sandbox{Enabled: true}
		// gd red writes the ledger, and compilers write their caches.
		writable := []string{store.Resolve(h.Store.Path(store.Ledgers)), store.WorkFolder(p.Dir)}
		if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(cache, 0o700) == nil { // which could not be made from inside
			writable = append(writable, cache)
		}
		for _, name := range []string{"GOCACHE", "CARGO_TARGET_DIR"} { // which a user may have moved
			if dir := os.Getenv(name); filepath.IsAbs(dir) {
				writable = append(writable, dir)
			}
		}
		for _, dir := range writable {
			s.Sandbox.Filesystem.AllowWrite = append(s.Sandbox.Filesystem.AllowWrite, "/"+filepath.ToSlash(dir)) // "//" starts an absolute path
		}
		if p.Terms.Post != "" { // whose done is gd's own verify and commit, in the form that the hook gives it
			s.Sandbox.Excluded = []string{filepath.ToSlash(filepath.Join(h.Plugin, "bin", "gd")) + " stage *", "cd *"}
		}
	}
	text, _ := json.Marshal(s, jsontext.AllowInvalidUTF8(true)) // it holds only strings and booleans
	return string(text)
}

// HasSandbox reports whether Claude Code's sandbox can work on this machine. Where its programs are there but may not
// make namespaces, as in many containers, every command would fail.
func HasSandbox(ctx context.Context) bool {
	if runtime.GOOS != "linux" {
		return runtime.GOOS == "darwin"
	}
	out, err := proc.Run(ctx, proc.Program{
		Path: "bwrap", Args: []string{"--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "socat", "-V"}, Timeout: 10 * time.Second,
	})
	return err == nil && out.Exit == 0
}
