package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The hook starts on every tool call, so every call pays for what a package does when it is imported. This test's own
// binary imports the same packages.
func TestNoPackageWorksHardAtImport(t *testing.T) {
	const mostAllocations = 500
	self := exec.Command(os.Args[0], "-test.run=^$")
	self.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	out, err := self.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	packages := 0
	for line := range strings.Lines(string(out)) {
		var name, start, took string
		var bytes, allocations int
		if _, err := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes, %d allocs", &name, &start, &took, &bytes, &allocations); err != nil {
			continue
		}
		if packages++; allocations > mostAllocations {
			t.Errorf("%s allocates %d times at import; do that work on first use, or use another library", name, allocations)
		}
	}
	if packages == 0 {
		t.Errorf("found no line of inittrace in:\n%s", out)
	}
}
