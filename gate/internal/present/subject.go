package present

import (
	"cmp"
	"strings"
	"unicode"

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
