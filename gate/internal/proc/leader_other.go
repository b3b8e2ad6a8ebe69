//go:build unix && !linux

package proc

import "syscall"

func sessionLeader() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
