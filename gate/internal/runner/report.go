// Package runner reads what a test runner prints: how many tests passed, failed and were skipped, their names, and
// whether the build failed. It goes by the output and not by the command, and sums all the runs that the output holds.
package runner

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// A Report is stored in the ledger, so it keeps this many names of each outcome, each of this many characters.
const (
	mostNames  = 50
	nameLength = 160
)

// A Report is what one command's output says about its tests. It is zero if no runner was recognised.
type Report struct {
	Runners []Name `json:"runners,omitempty"`

	Passed int `json:"passed,omitempty"`
	// Failed leaves out the files that did not build or load.
	Failed int `json:"failed,omitempty"`
	// Skipped includes expected failures and tests that are still to be written.
	Skipped int `json:"skipped,omitempty"`
	// Uncounted says that tests may have run which the counts leave out. Plain `go test` and Gradle, for example,
	// print the same for a package whose tests all passed as for one whose tests were all skipped.
	Uncounted bool `json:"uncounted,omitempty"`

	PassedNames  Names `json:"passed_names,omitzero"`
	FailedNames  Names `json:"failed_names,omitzero"`
	SkippedNames Names `json:"skipped_names,omitzero"`

	// BuildFailed says that some tests could not be compiled, collected or imported.
	BuildFailed bool `json:"build_failed,omitempty"`
	// MissingName says that every failure was only for want of a name, module, attribute or method.
	MissingName bool `json:"missing_name,omitempty"`
}

// Names are the tests that a runner named, in its order. Two tests may have the same name.
type Names struct {
	List []string `json:"list,omitempty"`
	// Cut says that the runner named more.
	Cut bool `json:"cut,omitempty"`
}

// Known reports whether a runner was recognised.
func (r Report) Known() bool { return len(r.Runners) > 0 }

// NothingRan reports whether the runners found no tests, or skipped or filtered out all that they found.
func (r Report) NothingRan() bool {
	return r.Known() && r.Passed == 0 && r.Failed == 0 && !r.Uncounted && !r.BuildFailed
}

func (r *Report) add(more Report) {
	r.Runners = lists.AppendNew(r.Runners, more.Runners...)
	r.Passed += more.Passed
	r.Failed += more.Failed
	r.Skipped += more.Skipped
	r.Uncounted = r.Uncounted || more.Uncounted
	r.BuildFailed = r.BuildFailed || more.BuildFailed
	r.PassedNames.join(more.PassedNames)
	r.FailedNames.join(more.FailedNames)
	r.SkippedNames.join(more.SkippedNames)
}

func (n *Names) add(name string) {
	if len(n.List) == mostNames {
		n.Cut = true
		return
	}
	n.List = append(n.List, strings.Clone(shorten(name))) // a copy, or the name would keep its whole line in memory
}

func (n *Names) join(more Names) {
	for _, name := range more.List {
		n.add(name)
	}
	n.Cut = n.Cut || more.Cut
}

func (n Names) has(name string) bool { return slices.Contains(n.List, shorten(name)) }

func shorten(name string) string { return plain.Clip(strings.ToValidUTF8(name, "\uFFFD"), nameLength) }
