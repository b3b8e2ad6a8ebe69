// Package install writes gd's plugin to disk and registers it with Claude Code. Its functions change nothing, and
// return the steps that are still needed: so a dry run is the real run without Do, and a second run has nothing to do.
package install

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
)

// A Step is one change to the machine.
type Step struct {
	What string // an imperative, such as "write 3 files to DIR"
	Do   func() error
	// Optional says that gd works without it, so that a failure is only a warning.
	Optional bool
}

// A Site is where an install happens.
type Site struct {
	Program string    // the running gd, with symlinks resolved
	Config  string    // Claude Code's configuration folder; Folder needs none
	Now     time.Time // names the backup
}

// root is a marketplace of one plugin. Claude Code runs such a plugin in place.
func (s Site) root() string { return filepath.Join(s.Config, gate.Plugin) }

func (s Site) backup(parent string) string {
	return filepath.Join(parent, s.Now.UTC().Format("20060102-150405.000"))
}

// Folder makes dir a plugin for `claude --plugin-dir`.
func (s Site) Folder(dir string) ([]Step, error) {
	want, err := s.plugin()
	if err != nil {
		return nil, err
	}
	if err := checkEmptyOrOurs(dir); err != nil {
		return nil, err
	}
	return want.stepsToMatch(dir, s.backup(filepath.Join(dir, ".backups")))
}

// Register installs the plugin for the user, in every project.
func (s Site) Register(ctx context.Context) ([]Step, error) {
	plugin, err := s.plugin()
	if err != nil {
		return nil, err
	}
	known, err := s.readRegistration(ctx)
	if err != nil {
		return nil, err
	}
	backup := s.backup(filepath.Join(s.root(), "backups"))
	steps, err := marketplace(plugin).stepsToMatch(s.root(), backup)
	if err != nil {
		return nil, err
	}
	if calls := known.register(ctx, s.root()); len(calls) > 0 {
		steps = slices.Concat(steps, s.backUpSettings(backup), calls)
	}
	return append(steps, s.addSecondName()...), nil
}

// Unregister undoes Register. Backups stay, as do the programs and every project's .planning folder.
func (s Site) Unregister(ctx context.Context) ([]Step, error) {
	known, err := s.readRegistration(ctx)
	if err != nil {
		return nil, err
	}
	steps := known.unregister(ctx, s.root())
	for _, name := range []string{pluginFolder, manifestFolder} {
		if dir := filepath.Join(s.root(), name); exists(dir) {
			steps = append(steps, Step{What: "remove " + dir, Do: func() error { return os.RemoveAll(dir) }})
		}
	}
	return append(steps, s.dropSecondName()...), nil
}

// backUpSettings copies the files that Claude Code rewrites when it registers a plugin.
func (s Site) backUpSettings(backup string) []Step {
	var steps []Step
	for _, name := range []string{"settings.json", "plugins/known_marketplaces.json", "plugins/installed_plugins.json"} {
		from, to := filepath.Join(s.Config, name), filepath.Join(backup, filepath.Base(name))
		if !exists(from) {
			continue
		}
		steps = append(steps, Step{What: "copy " + from + " to " + backup, Do: func() error {
			data, err := os.ReadFile(from)
			if err != nil {
				return err
			}
			return file{data, 0o600}.write(to) // settings can hold keys
		}})
	}
	return steps
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
