package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var foundShell = sync.OnceValues(func() (string, error) {
	return windowsShell(exec.LookPath, func() string {
		out, _ := Run(context.Background(), Program{Path: "git", Args: []string{"--exec-path"}, Timeout: 10 * time.Second})
		return string(out.Stdout)
	})
})

// ShellPath finds the POSIX shell.
func ShellPath() (string, error) { return foundShell() }

// A group is a job object. Windows ends its members when gd's handle closes, so it needs no guard.
type group struct{ job windows.Handle }

func startGroup(cmd *exec.Cmd, _ bool) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job}
	if err := g.start(cmd); err != nil {
		g.release()
		return nil, err
	}
	return g, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var joined error
	err = cmd.Process.WithHandle(func(process uintptr) {
		joined = windows.AssignProcessToJobObject(g.job, windows.Handle(process))
	})
	// A process that has already exited cannot join, and need not.
	if (err != nil || joined != nil) && cmd.Process.Kill() == nil {
		_ = cmd.Wait()
		return os.NewSyscallError("AssignProcessToJobObject", errors.Join(err, joined))
	}
	return nil
}

func (g *group) interrupt() { g.kill() }

func (g *group) kill() { _ = windows.TerminateJobObject(g.job, 1) }

func (g *group) release() { _ = windows.CloseHandle(g.job) }

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }
