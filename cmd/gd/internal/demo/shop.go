package demo

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/assets"
	"github.com/gated-downshift/gd/gate"
)

// files maps slash paths in a checkout to their text.
type files map[string]string

// embedded reads a folder of the demo's assets. One that is not there has no files.
func embedded(dir string) (files, error) {
	found := files{}
	if _, err := fs.Stat(assets.Demo, dir); err != nil {
		return found, nil //nolint:nilerr // absence is the only error that embedded files have
	}
	return found, fs.WalkDir(assets.Demo, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := assets.Demo.ReadFile(name)
		found[strings.TrimSuffix(name[len(dir)+1:], ".txt")] = string(text)
		return err
	})
}

func write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

const gitConfig = `[user]
	name = gd demo
	email = demo@example.invalid
[core]
	excludesFile =
	attributesFile =
	fsync = none
[maintenance]
	auto = false
`

func openShop(ctx context.Context, root string) (*gate.Line, error) {
	shop, err := embedded("demo/shop")
	if err != nil {
		return nil, err
	}
	shop[".git/demo.config"] = gitConfig
	for name, text := range shop {
		if err := write(filepath.Join(root, name), text); err != nil {
			return nil, err
		}
	}
	git := func(args ...string) {
		if err == nil {
			err = run(ctx, root, "git", args...)
		}
	}
	git("init", "--quiet", "--template=", "--initial-branch=main")
	git("config", "include.path", "demo.config")
	if err == nil {
		_, err = gate.Init(ctx, root)
	}
	git("add", "--all")
	git("commit", "--quiet", "--message", "Open the shop")
	if err != nil {
		return nil, err
	}
	return gate.Open(root)
}

func run(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, args[0], err, strings.TrimSpace(string(out)))
	}
	return nil
}

// isolate changes the environment that git and go inherit from gd, and gives the function that changes it back.
func isolate() (restore func()) {
	before := os.Environ()
	for _, entry := range before {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			os.Unsetenv(name)
		}
	}
	own := map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GOFLAGS": "-vet=off", "GOWORK": "off"}
	for name, value := range own {
		os.Setenv(name, value)
	}
	return func() {
		for name := range own {
			os.Unsetenv(name)
		}
		for _, entry := range before {
			name, value, _ := strings.Cut(entry, "=")
			os.Setenv(name, value)
		}
	}
}
