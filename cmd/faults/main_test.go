//go:build linux

// Package faults kills, crowds and starves the real gd and gd-hook, and checks that nothing is lost or let through.
package faults

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// builtVar names the folder with the programs and a home, for a test that runs itself again.
const builtVar = "GD_TEST_FAULTS"

func built(name string) string { return filepath.Join(os.Getenv(builtVar), name) }

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() { // every test here is slow
		return
	}
	if os.Getenv(builtVar) == "" {
		dir, err := os.MkdirTemp("", "gd-faults")
		if err == nil {
			defer os.RemoveAll(dir)
			err = build(dir)
		}
		if err != nil {
			panic(err)
		}
	}
	m.Run()
}

// build gives the programs the race detector if the test has it, and then leaves the developer's environment behind.
func build(dir string) error {
	args := []string{"build", "-buildvcs=false", "-o", dir + "/"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "../gd", "../gd-hook")...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "PATH" && name != "TMPDIR" && !strings.HasPrefix(name, "GD_TEST_") {
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		builtVar: dir, "HOME": dir, "TZ": "UTC", "GIT_CONFIG_NOSYSTEM": "1", "GORACE": "halt_on_error=1 atexit_sleep_ms=0",
	} {
		os.Setenv(name, value)
	}
	return os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte("[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n"), 0o644)
}

// unshared starts a process in new namespaces, or skips the test where that is not allowed.
func unshared(t *testing.T, namespaces uintptr) *syscall.SysProcAttr {
	t.Helper()
	attr := &syscall.SysProcAttr{Cloneflags: namespaces}
	if os.Geteuid() != 0 {
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	probe := exec.Command("true")
	probe.SysProcAttr = attr
	if err := probe.Run(); err != nil {
		stop := t.Skipf
		if os.Getenv("GD_TEST_REQUIRE") == "1" {
			stop = t.Fatalf
		}
		stop("no namespaces: %v; run as root or allow user namespaces", err)
	}
	return attr
}
