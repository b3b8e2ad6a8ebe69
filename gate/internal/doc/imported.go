package doc

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

// A Format is a kind of source that gd import reads.
type Format string

// The first four become a feature, and the others a plan's request.
const (
	SpecKit  Format = "spec-kit"
	OpenSpec Format = "openspec"
	Kiro     Format = "kiro"
	GSD      Format = "gsd"
	Markdown Format = "markdown"
	Issue    Format = "issue"
)

// Title is the format's name in a sentence.
func (f Format) Title() string {
	return map[Format]string{SpecKit: "Spec Kit", OpenSpec: "OpenSpec", Kiro: "Kiro", GSD: "GSD", Markdown: "Markdown", Issue: "GitHub issue"}[f]
}

// Imported says where a spec, or a plan's request, came from. It is zero for one that was not imported.
type Imported struct {
	Format Format `json:"format"`
	// From is a path from the repository's root, an issue's URL, or words for any other place.
	From string `json:"from"`
	// Hash is the digest of what was read, under which gd keeps it.
	Hash Hash `json:"sha256"`
}

// ImportOf says where an item came from. An item has a plan or a spec, and the other is zero.
func ImportOf(plan Plan, spec Spec) Imported { return cmp.Or(plan.Imported, spec.Imported) }

// IssueURL is the address of the issue that was imported, or else empty. It is safe on a line of a commit message.
func IssueURL(from Imported) string {
	issueURL := regexp.MustCompile(`^https?://[\w.:-]+/[\w.-]+/[\w.-]+/issues/\d+$`)
	if from.Format != Issue || !issueURL.MatchString(from.From) {
		return ""
	}
	return from.From
}

// IsSource reports whether a file of the repository is the one that was imported, or lies in the folder that was.
// A phase of GSD also has the requirements and the roadmap, two folders up.
func IsSource(from Imported, file string) bool {
	if from.Format == GSD && (file == path.Join(from.From, "../../REQUIREMENTS.md") || file == path.Join(from.From, "../../ROADMAP.md")) {
		return true
	}
	return from.From != "" && (from.From == "." || file == from.From || strings.HasPrefix(file, from.From+"/"))
}

var tick = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t>]*(?:[-*+]|\d+[.)]|#+)[ \t]+)\[[xX~/-]\]`)
})

// Unticked gives Markdown with every box of its task lists empty.
func Unticked(markdown string) string { return tick().ReplaceAllString(markdown, "$1[ ]") }
