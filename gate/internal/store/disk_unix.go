//go:build linux || darwin

package store

import (
	"errors"
	"syscall"
)

// DiskFault says why nothing can be written in dir, and what to do, or is empty. It writes nothing.
func DiskFault(dir string) string {
	const mayWrite, little = 2, 1 << 20
	if errors.Is(syscall.Access(dir, mayWrite), syscall.EROFS) {
		return "the disk is read-only: make it writable, then try again"
	}
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < little {
		return "the disk is full: free some space, then try again"
	}
	return ""
}
