package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

func TestInstallFromSource(t *testing.T) {
	if !rig.Enter(t) {
		return
	}
	clone, bin := freshClone(t), filepath.Join(t.TempDir(), "go bin")
	mustRun(t, clone, append(os.Environ(), "GOBIN="+bin), "go", "install", "./cmd/...")

	t.Run("gd install", func(t *testing.T) {
		u := newcomerWith(t, bin)
		u.install()
		u.carryOneChange()
		u.uninstall()
	})
	t.Run("the repository's marketplace", func(t *testing.T) {
		u := newcomerWith(t, bin)
		u.addFromMarketplace(clone)
		u.carryOneChange()
	})
	t.Run("its weight in a session that does not use it", func(t *testing.T) { newcomerWith(t, bin).weigh() })
}

func TestInstallFromARelease(t *testing.T) {
	goreleaser := os.Getenv("GD_TEST_GORELEASER")
	if stop := t.Skip; goreleaser == "" {
		if os.Getenv("GD_TEST_REQUIRE") == "1" {
			stop = t.Fatal
		}
		stop("set GD_TEST_GORELEASER to the path of goreleaser")
	}
	if !rig.Enter(t) {
		return
	}
	clone := freshClone(t)
	config := filepath.Join(t.TempDir(), "host-only.yaml")
	hostOnly := regexp.MustCompile(`goos: \[.*\]\n(\s*)goarch: \[.*\]`).ReplaceAllString(
		mustRun(t, clone, nil, "cat", ".goreleaser.yaml"), "goos: ["+runtime.GOOS+"]\n${1}goarch: ["+runtime.GOARCH+"]")
	// Build as this test was built, or every dependency would be compiled again.
	hostOnly = strings.NewReplacer("[-trimpath]", "[]", "[CGO_ENABLED=0]", "[]").Replace(hostOnly)
	if err := os.WriteFile(config, []byte(hostOnly), 0o644); err != nil {
		t.Fatal(err)
	}
	mustRun(t, clone, gitAlone(), "bash", ".ci/release", "99.1.0")
	mustRun(t, clone, nil, goreleaser, "release", "--snapshot", "--config", config)

	archives, _ := filepath.Glob(filepath.Join(clone, "dist", "gd_99.1.0*.tar.gz"))
	if len(archives) != 1 {
		t.Fatalf("archives: %q", archives)
	}
	data, _ := os.ReadFile(archives[0])
	if want, got := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), filepath.Base(archives[0])), mustRun(t, clone, nil, "cat", "dist/checksums.txt"); got != want {
		t.Errorf("checksums: got %q, want %q", got, want)
	}
	downloads := t.TempDir()
	mustRun(t, downloads, nil, "tar", "-xzf", archives[0])
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	unpacked := filepath.Join(downloads, "gated-downshift")
	u := newcomerWith(t, filepath.Join(unpacked, "bin"))
	u.sees(u.run("gd", "install", "--dir", unpacked), "up to date at 99.1.0") // the archive is the ready plugin
	u.install()
	u.carryOneChange()

	t.Run("over an older plugin from the marketplace", func(t *testing.T) {
		u := newcomerWith(t, filepath.Join(unpacked, "bin"))
		u.addFromMarketplace(freshClone(t))
		u.run("gd", "install")
		list := u.run("claude", "plugin", "list", "--json")
		u.sees(list, `"version": "99.1.0"`)
		u.sees(list, filepath.Join(u.Home, ".claude", "gated-downshift", "plugin"))
		u.sees(u.run("gd", "install"), "up to date")
	})
}

func TestTheReleaseScriptRefusesABadVersion(t *testing.T) {
	clone := freshClone(t)
	mustRun(t, clone, gitAlone(), "bash", ".ci/release", "v99.10.0")
	for version, want := range map[string]string{"": "is no version", "1.2": "is no version", "99.10.0": "tagged already", "99.9.0": "is before 99.10.0"} {
		cmd := exec.Command("bash", ".ci/release", version)
		cmd.Dir, cmd.Env = clone, gitAlone()
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%q: want %q, got %v: %s", version, want, err, out)
		}
	}
	if tags := mustRun(t, clone, nil, "git", "tag"); tags != "v99.10.0\n" {
		t.Errorf("tags: %q", tags)
	}
}

// freshClone publishes the working tree, uncommitted edits included, at a file URL and clones that.
func freshClone(t *testing.T) string {
	t.Helper()
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "clone")
	for _, args := range []string{"init -q", "add -A", "commit -qm Start"} {
		mustRun(t, "../..", gitAlone(), "git", append([]string{"--git-dir", origin, "--work-tree", "."}, strings.Fields(args)...)...)
	}
	mustRun(t, origin, gitAlone(), "git", "clone", "-q", "file://"+origin, clone)
	return clone
}

// gitAlone is an environment without the developer's git configuration.
func gitAlone() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "EMAIL=test@example.com", "GIT_AUTHOR_NAME=Test", "GIT_COMMITTER_NAME=Test",
	}
}

func mustRun(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}
