package proc

import "syscall"

// sessionLeader asks for SIGTERM at gd's death, not SIGKILL, so that git removes its lock files.
func sessionLeader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}
