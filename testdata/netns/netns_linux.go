package netns

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func enter(t *testing.T) bool {
	t.Helper()
	if Inside() {
		if err := raiseLoopback(); err != nil {
			unavailable(t, err)
		}
		return true
	}

	var out bytes.Buffer
	cmd := again(t)
	cmd.Stdout, cmd.Stderr = &out, &out
	runtime.LockOSThread() // Pdeathsig follows the thread that started the child
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		unavailable(t, err)
	}
	err := cmd.Wait()
	// The margin keeps `go test -json` from taking the inner run's verdicts for tests of its own.
	log := "inside the namespace:\n| " + strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", "\n| ")
	ended := func(verdict string) bool { return strings.Contains(log, "--- "+verdict+": "+t.Name()+" (") }
	switch {
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		t.Fatalf("%v %s", err, log)
	case ended("SKIP"):
		t.Skip(log)
	case ended("PASS"):
		t.Log(log)
	default:
		t.Fatalf("the test did not run %s", log)
	}
	return false
}

// again prepares this test binary to run t alone, with its network unshared.
func again(t *testing.T) *exec.Cmd {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	args := []string{"-test.v", "-test.run=" + strings.Join(levels, "/")}
	if testing.Short() {
		args = append(args, "-test.short")
	}
	if dir := flag.Lookup("test.gocoverdir").Value.String(); dir != "" {
		args = append(args, "-test.gocoverdir="+dir) // so that the inner run counts as coverage
	}
	if deadline, ok := t.Deadline(); ok {
		// The inner run times out first, so that its stacks are the ones shown.
		args = append(args, "-test.timeout="+(time.Until(deadline)*9/10).String())
	}
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", args...)
	cmd.Args[0] = os.Args[0]
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.WaitDelay = 5 * time.Second
	attr := &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	cmd.SysProcAttr = attr
	return cmd
}

// raiseLoopback does not take the marker's word: it fails if any other interface is up.
func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is set but interface %s is up", marker, i.Name)
		}
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

func unavailable(t *testing.T, cause error) {
	t.Helper()
	stop := t.Skipf
	if os.Getenv("GD_TEST_REQUIRE") == "1" {
		stop = t.Fatalf
	}
	stop("no loopback-only network namespace: %v; run as root or allow user namespaces", cause)
}
