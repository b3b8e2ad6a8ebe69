//go:build unix

package doc

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadDoesNotWaitOnAFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.json")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if f := Read[Plan](path, "p.json"); f.OK() || !strings.Contains(f.Problems[0].Message, "not a regular file") {
		t.Errorf("%+v", f)
	}
}
