package warm

import (
	"syscall"
	"unsafe"
)

const (
	// populateWrite is MADV_POPULATE_WRITE. It changes no content, and where it is refused nothing is lost.
	populateWrite = 23
	// heapUsed is about what a tool call allocates.
	heapUsed = 1800 << 10
)

// frontier is too large to share a span, so it starts on a page, where the unused heap begins.
var frontier = make([]byte, 33<<10)

func init() {
	go syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&frontier[0])), heapUsed, populateWrite) //nolint:errcheck // only advice
}
