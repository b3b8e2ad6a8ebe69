package specs

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

const requirementID = `[A-Z][A-Z0-9]{0,15}(?:-[A-Z][A-Z0-9]{0,15}){0,2}-[A-Z]?\d{1,6}[a-z]?(?:\.\d{1,4})?`

var (
	// requirement matches the start of "**FR-001**: words", with or without a box, emphasis or a remark before the colon.
	requirement     = lazy(`^(?:\[.?\]\s*)?(?:(?:\*\*|__)(` + requirementID + `)\b|(` + requirementID + `)\s*(?:\([^)]*\)\s*)?(?:[:：|]|[—–-] ))`)
	requirementSpan = lazy(`\b(` + requirementID + `)\b(?:\s*(?:[–—-]|to|through|\.\.)\s*(` + requirementID + `)\b)?`)
	usualPrefix     = lazy(`^(FR|NFR|SC)-`)
	ofRequirements  = lazy(`(?i)requirement|criteria|outcome`)
)

// A stated requirement is one with an id such as FR-001.
type stated struct {
	at       *node
	id, text string
}

// requirements takes those of a file, be they items, paragraphs, rows or headings.
func requirements(file *node) []stated {
	var found []stated
	for _, n := range slices.Backward(file.all()) { // so that one which is indented below another is not a part of it
		m := requirement().FindStringSubmatch(n.text)
		if m == nil || n.taken || n.kind == code || !usualPrefix().MatchString(m[1]+m[2]) && n.under(ofRequirements()) == nil {
			continue
		}
		id := m[1] + m[2]
		before, words, _ := strings.Cut(n.take(), id)
		if mark := before[max(len(before)-2, 0):]; mark == "**" || mark == "__" {
			words = strings.Replace(words, mark, "", 1)
		}
		words = strings.TrimLeft(words, " :：|—–\n")
		if strings.Contains(n.text, " - ") { // a dash in place of the colon, and not the start of a list
			words = strings.TrimPrefix(words, "- ")
		}
		found = append(found, stated{n, id, doc.Unticked(words)})
	}
	slices.Reverse(found)
	return found
}
