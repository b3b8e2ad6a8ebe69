package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
)

// id names the plugin and its marketplace. The repository's marketplace has the same name, so that either way of
// installing replaces the other, and the hooks never run twice.
const id = gate.Plugin + "@" + gate.Plugin

// A registration is what Claude Code says of gd. gd reads and changes it only through `claude plugin`, never in Claude
// Code's files.
type registration struct {
	plugin hostPlugin
	market hostMarket
}

type hostPlugin struct {
	ID, Version, Scope string
	Enabled            bool
}

type hostMarket struct{ Name, Path string }

func (s Site) readRegistration(ctx context.Context) (registration, error) {
	if !filepath.IsAbs(s.Config) {
		return registration{}, errors.New("cannot tell where Claude Code keeps its settings\nhint: set HOME, or CLAUDE_CONFIG_DIR, to an absolute path")
	}
	plugin, err := find(ctx, func(p hostPlugin) bool { return p.ID == id && p.Scope == "user" }, "list")
	if err != nil {
		return registration{}, err
	}
	market, err := find(ctx, func(m hostMarket) bool { return m.Name == gate.Plugin }, "marketplace", "list")
	return registration{plugin, market}, err
}

// find gives the matching entry of one of the host's lists, or zero.
func find[T any](ctx context.Context, match func(T) bool, args ...string) (found T, err error) {
	out, err := claude(ctx, append(args, "--json")...)
	if err != nil {
		return found, err
	}
	var list []T
	if err := json.Unmarshal(out, &list); err != nil {
		return found, fmt.Errorf("reading `claude plugin %s --json`: %w\nhint: update Claude Code", strings.Join(args, " "), err)
	}
	if i := slices.IndexFunc(list, match); i >= 0 {
		found = list[i]
	}
	return found, nil
}

func (r registration) register(ctx context.Context, root string) []Step {
	var steps []Step
	if !r.market.isAt(root) {
		steps = append(steps, call(ctx, "marketplace", "add", root))
	}
	if !r.plugin.Enabled {
		steps = append(steps, call(ctx, "install", id))
	}
	if r.plugin.ID != "" && r.plugin.Version != assets.Version() {
		steps = append(steps, call(ctx, "update", id))
	}
	return steps
}

// unregister leaves a marketplace that the user added from elsewhere.
func (r registration) unregister(ctx context.Context, root string) []Step {
	var steps []Step
	if r.plugin.ID != "" {
		steps = append(steps, call(ctx, "uninstall", id, "--keep-data"))
	}
	if r.market.isAt(root) {
		steps = append(steps, call(ctx, "marketplace", "remove", gate.Plugin))
	}
	return steps
}

func (m hostMarket) isAt(dir string) bool {
	theirs, _ := os.Stat(m.Path)
	ours, _ := os.Stat(dir)
	return m.Path == dir || os.SameFile(theirs, ours)
}

func call(ctx context.Context, args ...string) Step {
	return Step{What: "run `claude plugin " + strings.Join(args, " ") + "`", Do: func() error {
		_, err := claude(ctx, args...)
		return err
	}}
}

func claude(ctx context.Context, args ...string) ([]byte, error) {
	out, err := exec.CommandContext(ctx, "claude", append([]string{"plugin"}, args...)...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("claude is not on PATH\nhint: install Claude Code, or write the plugin to a folder with `gd install --dir DIR`")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("`claude plugin %s`: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(append(out, exit.Stderr...)))
	}
	return out, err
}
