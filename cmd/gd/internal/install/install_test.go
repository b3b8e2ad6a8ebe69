package install

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/assets"
)

func newSite(t *testing.T) Site {
	s := Site{Program: filepath.Join(t.TempDir(), "my bin", "gd"), Config: t.TempDir(), Now: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)}
	put(t, s.Program, "#!/bin/sh\necho \"gd got $1\"\n")
	put(t, s.beside("gd-hook"), "hook 1")
	return s
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := (file{[]byte(text), 0o755}).write(path); err != nil {
		t.Fatal(err)
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[name] = string(data)
		}
		return nil
	})
	return files
}

func take(t *testing.T, steps []Step) {
	t.Helper()
	for _, step := range steps {
		if err := step.Do(); err != nil {
			t.Fatalf("%s: %v", step.What, err)
		}
	}
}

func folder(t *testing.T, s Site, dir string) []Step {
	t.Helper()
	steps, err := s.Folder(dir)
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestAFolderGetsThePluginWithBothPrograms(t *testing.T) {
	s, dir := newSite(t), filepath.Join(t.TempDir(), "new", "100% mine")
	steps := folder(t, s, dir)
	if exists(filepath.Dir(dir)) {
		t.Fatal("planning wrote to the disk")
	}
	take(t, steps)

	want := contents("../../../../assets/plugin")
	want["bin/gd"], want["bin/gd-hook"] = contents(filepath.Dir(s.Program))["gd"], "hook 1"
	if got := contents(dir); !maps.Equal(got, want) {
		t.Errorf("got %q", slices.Sorted(maps.Keys(got)))
	}
	if out, err := exec.Command(filepath.Join(dir, "bin", "gated-downshift"), "a b").Output(); string(out) != "gd got a b\n" {
		t.Errorf("the second name printed %q: %v", out, err)
	}
	if again := folder(t, s, dir); len(again) > 0 {
		t.Errorf("a second install would %s", again[0].What)
	}
}

func TestAnUpgradeBacksUpWhatItReplaces(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	take(t, folder(t, s, dir))
	want := contents(dir)
	put(t, s.beside("gd-hook"), "hook 2")
	put(t, filepath.Join(dir, "agents/executor.md"), "my edit")
	put(t, filepath.Join(dir, "skills/retired/SKILL.md"), "an old skill")
	put(t, filepath.Join(dir, "notes.txt"), "mine")
	if err := os.Chmod(filepath.Join(dir, "bin/gd"), 0o644); err != nil {
		t.Fatal(err)
	}
	take(t, folder(t, s, dir))

	const backup = ".backups/20270102-030405.000/"
	maps.Copy(want, map[string]string{
		"bin/gd-hook": "hook 2", "notes.txt": "mine", backup + "bin/gd": want["bin/gd"], backup + "bin/gd-hook": "hook 1",
		backup + "agents/executor.md": "my edit", backup + "skills/retired/SKILL.md": "an old skill",
	})
	if got := contents(dir); !maps.Equal(got, want) {
		t.Errorf("got %q", slices.Sorted(maps.Keys(got)))
	}
}

func TestAnInstallThatCannotWorkSaysWhy(t *testing.T) {
	for want, spoil := range map[string]func(s Site, dir string){
		"gd-hook is missing": func(s Site, _ string) { _ = os.Remove(s.beside("gd-hook")) },
		"is not empty":       func(_ Site, dir string) { put(t, filepath.Join(dir, "bin/tool"), "mine") },
		"not hold gd's": func(_ Site, dir string) {
			put(t, filepath.Join(dir, ".claude-plugin/plugin.json"), `{"name": "other"}`)
		},
		"not a directory": func(_ Site, dir string) { put(t, dir, "a file") },
	} {
		s, dir := newSite(t), filepath.Join(t.TempDir(), "plugin")
		spoil(s, dir)
		if _, err := s.Folder(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRegisteringNeedsClaudeAndItsFolder(t *testing.T) {
	s := newSite(t)
	t.Setenv("PATH", t.TempDir())
	for config, want := range map[string]string{s.Config: "claude is not on PATH", "": "set HOME"} {
		s.Config = config
		if _, err := s.Register(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheHostIsToldOnlyWhatItLacks(t *testing.T) {
	const root = "/nowhere/gated-downshift"
	current, old := hostPlugin{ID: id, Version: assets.Version(), Enabled: true}, hostPlugin{ID: id, Version: "0.0.0", Enabled: true}
	for _, c := range []struct {
		known    registration
		add, end string
	}{
		{registration{}, "marketplace install", ""},
		{registration{current, hostMarket{Path: root}}, "", "uninstall marketplace"},
		{registration{old, hostMarket{Path: root}}, "update", "uninstall marketplace"},
		{registration{hostPlugin{ID: id, Version: assets.Version()}, hostMarket{Path: root}}, "install", "uninstall marketplace"},
		{registration{current, hostMarket{Path: "/nowhere/a-clone"}}, "marketplace", "uninstall"},
	} {
		verbs := func(steps []Step) string {
			var words []string
			for _, step := range steps {
				words = append(words, strings.Fields(step.What)[3])
			}
			return strings.Join(words, " ")
		}
		if add, end := verbs(c.known.register(t.Context(), root)), verbs(c.known.unregister(t.Context(), root)); add != c.add || end != c.end {
			t.Errorf("%+v: install does %q, uninstall %q", c.known, add, end)
		}
	}
}

func TestTheSecondNameNeverTakesAnothersFile(t *testing.T) {
	s := newSite(t)
	take(t, s.addSecondName())
	name := s.beside("gated-downshift")
	if out, err := exec.Command(name, "a b").Output(); string(out) != "gd got a b\n" {
		t.Errorf("it printed %q: %v", out, err)
	}
	if take(t, s.dropSecondName()); exists(name) {
		t.Error("it is still there")
	}
	put(t, name, "mine")
	if steps := append(s.addSecondName(), s.dropSecondName()...); len(steps) > 0 {
		t.Errorf("gd would %s", steps[0].What)
	}
}
