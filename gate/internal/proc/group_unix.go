//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

const shell = "/bin/sh"

// ShellPath finds the POSIX shell.
func ShellPath() (string, error) { return shell, nil }

// guardScript learns a group's id, then waits for its input to end, which it does when gd dies, however it dies.
const guardScript = `read -r group || exit; read -r _; kill -s KILL -- "-$group"`

// gentleGuardScript does so only once the group has had ten seconds to end by itself.
const gentleGuardScript = `read -r group || exit; read -r _; kill -s TERM -- "-$group"; n=0
while kill -s 0 -- "-$group" && [ $((n += 1)) -le 100 ]; do sleep 0.1; done; kill -s KILL -- "-$group"`

// A group is a command and everything it starts.
type group struct {
	id    int
	guard *exec.Cmd
}

func startGroup(cmd *exec.Cmd, guarded, gentle bool) (*group, error) {
	g := &group{}
	toGuard := io.Discard
	if guarded {
		script := guardScript
		if gentle {
			script = gentleGuardScript
		}
		g.guard = exec.Command(shell, "-c", script)
		g.guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		var err error
		if toGuard, err = g.guard.StdinPipe(); err != nil {
			return nil, err
		}
		if err := g.guard.Start(); err != nil {
			return nil, err
		}
	}
	cmd.SysProcAttr = sessionLeader()
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	g.id = cmd.Process.Pid
	fmt.Fprintln(toGuard, g.id)
	return g, nil
}

func (g *group) interrupt(gentle bool) {
	signal := syscall.SIGTERM
	if gentle {
		signal = syscall.SIGINT
	}
	_ = syscall.Kill(-g.id, signal)
}

func (g *group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

func (g *group) release() {
	if g.guard != nil {
		_ = g.guard.Process.Kill()
		_ = g.guard.Wait()
	}
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
