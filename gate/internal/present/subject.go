package present

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// CommitSubject is the first line of the item's commit: a plan's title as it is, or else its request.
func CommitSubject(it *flow.Item) string {
	if title := OneLine(it.Plan.Value.Title); title != "" {
		return title
	}
	subject := []rune(plain.Clip(cmp.Or(OneLine(it.Plan.Value.Request+it.Spec.Value.Request), string(it.ID)), 72))
	if first, _, _ := strings.Cut(string(subject), " "); !strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLower(r) }) {
		subject[0] = unicode.ToUpper(subject[0]) // a plain word, and not "fix:" or a name from the code
	}
	return string(subject)
}

// OneLine makes a user's text fit for a subject or a title.
func OneLine(text string) string { return view.Visible(strings.Join(strings.Fields(text), " ")) }

// CommitBody wraps a user's text at 72 columns, as commit linters want it. No line but the first starts with a word
// that could pass for a trailer, a comment or git's note of a revert.
func CommitBody(text string) string {
	const width = 72
	var pieces []string
	for i, word := range strings.Fields(OneLine(text)) {
		if i > 0 && (strings.HasSuffix(word, ":") || strings.ContainsAny(word[:1], "#*-") || word == "reverts") {
			pieces[len(pieces)-1] += " " + word
			if n := len(pieces); word == "reverts" && n > 1 {
				pieces = append(pieces[:n-2], pieces[n-2]+" "+pieces[n-1])
			}
			continue
		}
		pieces = append(pieces, word)
	}
	var lines []string
	for _, piece := range pieces {
		if n := len(lines); n > 0 && utf8.RuneCountInString(lines[n-1]+piece) < width {
			lines[n-1] += " " + piece
		} else {
			lines = append(lines, piece)
		}
	}
	return strings.Join(lines, "\n")
}
