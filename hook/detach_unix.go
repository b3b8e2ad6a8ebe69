//go:build unix

package hook

import "syscall"

// detached puts a child beyond the signals that end the hook's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
