package rule

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// Has reports whether any of the findings is of this rule.
func Has(findings []Finding, r Rule) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == r.Name })
}

// Names lists the rules of some findings, each once, for a message.
func Names(findings []Finding) string {
	var names []Name
	for _, f := range findings {
		names = lists.AppendNew(names, f.Rule)
	}
	return plain.Join(names, ", ")
}
