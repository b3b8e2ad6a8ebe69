package rule

import (
	"cmp"
	"slices"
)

// A Name identifies a rule, as in CITATION_NOT_FOUND.
type Name string

// A Finding is one rule's objection. It is a result, not an error.
type Finding struct {
	Rule Name `json:"rule"`
	// Path is a JSON pointer into the judged document, or a file.
	Path    string `json:"path"`
	Message string `json:"message"`
	// Fix says what to do to clear this finding.
	Fix string `json:"fix"`
}

// String gives the finding on one line, as a refused agent reads it.
func (f Finding) String() string { return f.Cause() + ". Fix: " + f.Fix }

// Cause is the finding without its fix.
func (f Finding) Cause() string {
	if f.Path == "" {
		return string(f.Rule) + ": " + f.Message
	}
	return string(f.Rule) + " at " + f.Path + ": " + f.Message
}

// Sort orders findings by rule, path and message, so that equal input gives equal output.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
}
