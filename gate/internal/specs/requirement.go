package specs

import (
	"slices"
	"strconv"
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

// ownNumber matches what Markdown takes for no list's number: "2.1", "**REQ 2.1**" and the "1a." of an insertion.
var ownNumber = lazy(`^\**(?:[A-Z]+[ -])?(\d+\.\d+)\**[.:]?\**\s+|^(\d+[a-z])\.\s+`)

// isNumbered reports whether a node can be one of a list of scenarios or criteria.
func isNumbered(n *node) bool {
	return n.kind == item && !n.inItem() || n.kind == paragraph && ownNumber().MatchString(n.text)
}

// numbered takes a list as criteria. An id is the prefix and the entry's number, as written or else the next.
func (r *reader) numbered(prefix string, entries []*node) {
	texts := make([]string, len(entries))
	for i, n := range slices.Backward(entries) { // so that an insertion is no part of the entry above it
		texts[i] = doc.Unticked(box().ReplaceAllString(n.take(), ""))
	}
	last := 0
	for i, n := range entries {
		switch m := ownNumber().FindStringSubmatch(texts[i]); {
		case m == nil:
			last = max(n.number, last+1)
			r.criterion(n, prefix+strconv.Itoa(last), texts[i])
		case m[2] != "":
			r.criterion(n, prefix+m[2], texts[i][len(m[0]):])
		default: // it has its own first part
			r.criterion(n, strings.TrimRight(prefix, "0123456789.")+m[1], texts[i][len(m[0]):])
		}
	}
}
