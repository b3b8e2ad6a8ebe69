// Package probe decides what it means when the tests are run on other code than the change: on the old code, on a
// mutant, or without a file that will not land. It is pure. Package evidence does the runs.
package probe

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/runner"
)

// A Run is how one run of a test command ended.
type Run struct {
	// Passed says that it exited 0 and printed what was expected.
	Passed bool
	// Broke says that it could not be started, or printed without end.
	TimedOut, Broke bool
	Tests           runner.Report
	Took            time.Duration
}

// A Fate is what became of one mutant under one command.
type Fate int

// Only a test that fails catches a mutant. A compiler or a linter that objects says nothing about the tests.
const (
	Survived Fate = iota
	Caught
	Unbuilt
	TimedOut
)

// FateOf judges a run on a mutant, beside the same command's run on the real code.
func FateOf(clean, mutated Run) Fate {
	switch tests := mutated.Tests; {
	case mutated.TimedOut:
		return TimedOut
	case mutated.Passed:
		return Survived
	case mutated.Broke, tests.BuildFailed, tests.MissingName:
		return Unbuilt
	case clean.Tests.Known() && tests.Failed == 0 && !tests.Uncounted: // it stopped before its tests, or after them
		return Unbuilt
	}
	return Caught
}

// Patience is how long a command may take on faulty code, given how long it took on the real code.
func Patience(clean time.Duration) time.Duration { return max(5*clean, 20*time.Second) }

// RunsTests reports whether one of the project's checks runs tests, and so can catch a mutant.
func RunsTests(check doc.Check, clean Run) bool {
	if clean.Tests.Known() {
		return !clean.Tests.NothingRan()
	}
	words := strings.FieldsFunc(strings.ToLower(check.Name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "specs", "unit", "e2e"}, word)
	})
}

// Ignores reports whether a command did with a broken file just what it did with the real one.
func Ignores(clean, broken Run) bool {
	if clean.Passed || broken.Passed {
		return clean.Passed && broken.Passed
	}
	was, is := clean.Tests, broken.Tests
	return was.Failed > 0 && !was.BuildFailed && !is.BuildFailed && was.Failed == is.Failed && was.Passed == is.Passed
}
