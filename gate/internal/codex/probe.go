package codex

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/proc"
)

// probeScript tries two writes with nothing but the shell, so that a missing tool cannot pass for a denial.
const probeScript = `for f in probe .planning/probe; do if (: >"$f") 2>/dev/null; then echo WROTE; else echo DENIED; fi; done`

// Probe tries the sandbox of a read-only or a write pass, in a folder of its own. It needs no model.
func (Host) Probe(ctx context.Context, write bool) error {
	dir, err := os.MkdirTemp("", "gd-probe")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Mkdir(filepath.Join(dir, ".planning"), 0o700); err != nil {
		return err
	}
	args, want := []string{"sandbox", "-P", ":read-only"}, "DENIED DENIED"
	if write {
		args, want = []string{"sandbox", "-c", writeProfile, "-P", "gd"}, "WROTE DENIED"
	}
	sh, err := proc.ShellPath()
	if err != nil {
		return err
	}
	out, err := call(ctx, dir, append(args, "--", sh, "-c", probeScript)...)
	if err != nil {
		return err
	}
	switch got := strings.Join(strings.Fields(string(out.Stdout)), " "); got {
	case want:
		return nil
	case "WROTE WROTE", "WROTE DENIED", "DENIED WROTE":
		return fmt.Errorf("%w: it let a forbidden write through", ErrSandbox)
	case "DENIED DENIED":
		return fmt.Errorf("%w: a write pass could not write its checkout", ErrSandbox)
	}
	return fmt.Errorf("%w: it did not start: %s", ErrSandbox, lastLine(out.Stderr))
}
