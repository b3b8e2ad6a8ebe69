//go:build linux

package faults

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

// onSmallDisk runs the test again with mounts of its own, and gives it there a project on a disk of 2 MiB. To the
// first run it gives nil.
func onSmallDisk(t *testing.T, settings string) *project {
	t.Helper()
	t.Parallel()
	const inside = "GD_TEST_MOUNTS"
	if os.Getenv(inside) == "" {
		cmd := exec.Command("/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), inside+"=1"), unshared(t, syscall.CLONE_NEWNS)
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
			t.Fatalf("%v\n| %s", err, strings.ReplaceAll(string(out), "\n", "\n| "))
		}
		return nil
	}
	dir := t.TempDir()
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mount("small", dir, "tmpfs", 0, "size=2m"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
	return newProjectIn(t, dir, settings)
}

const ballast = ".git/ballast"

// fill leaves so many pages of the disk free.
func (p *project) fill(free int) {
	p.Helper()
	if err := os.WriteFile(p.path(ballast), make([]byte, 2<<20), 0o644); !errors.Is(err, syscall.ENOSPC) {
		p.Fatal("the disk is not full:", err)
	}
	p.must(os.Truncate(p.path(ballast), int64(max(len(p.read(ballast))-free*os.Getpagesize(), 0))))
}

func TestAFullDiskStopsOnlyExecutors(t *testing.T) {
	p := onSmallDisk(t, "")
	if p == nil {
		return
	}
	p.approve("a")
	before := p.ledger("a")
	p.fill(0)
	p.refusesExecutors("free some space")
	p.gd("doctor").is(1, "the disk is full")
	p.gd("status").is(0, "execute")
	p.equal("the ledger", p.ledger("a"), before)
	p.sh("rm " + ballast)
	p.carriesOn()
}

func TestAReadOnlyDiskStopsOnlyExecutors(t *testing.T) {
	p := onSmallDisk(t, "")
	if p == nil {
		return
	}
	p.approve("a")
	p.must(syscall.Mount("", p.dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	p.refusesExecutors("make it writable")
	p.gd("doctor").is(1, "the disk is read-only")
	p.gd("status").is(0, "execute")
	p.must(syscall.Mount("", p.dir, "", syscall.MS_REMOUNT, ""))
	p.carriesOn()
}

// Each step is tried with one more free page than the last time, so the disk fills up at each of its writes in turn.
func TestADiskThatFillsUpMidStepLosesNothing(t *testing.T) {
	p := onSmallDisk(t, "")
	if p == nil {
		return
	}
	code := newCode + strings.Repeat("# A line of the user's work.\n", 400)
	squeezed := func(args ...string) {
		for free := 0; ; free++ {
			p.fill(free)
			r := p.gd(args...)
			p.sh("rm " + ballast)
			p.gd("status").is(0)
			p.equal("the code after "+r.said, p.read("src/a.sh"), code)
			if p.sound(); r.exit == 0 {
				p.equal(r.command+" needed no space", free == 0, false)
				return
			}
			r.is(3, "space")
		}
	}
	p.approve("a")
	p.stop(p.spawn(gate.RoleExecutor, "a"), "Done.")
	p.write("test/a.sh", p.sample("words/test-a.sh"))
	p.write("src/a.sh", code)
	squeezed("red", "a", "--replay")
	squeezed("verify", "a")
	p.giveGo("a")
	squeezed("merge", "a")
	p.equal("the history", p.sh("git log --format=%s; git status --porcelain; git show HEAD:src/a.sh"), "Renew a\nStart\n"+code)
}
