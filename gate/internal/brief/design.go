package brief

import (
	"io/fs"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostDecisions caps the text of all decision records in one brief, in bytes.
const mostDecisions = 16000

// design quotes a feature's design, and its decision records as the checkout of an item holds them.
func (p *page) design(feature, it *flow.Item) {
	design := feature.Design.Value
	if len(design.ADRs)+len(design.DomainTerms) == 0 || !p.JudgeFeature(feature).Design.Pass() {
		return
	}
	p.heading("The feature's design")
	p.line("The work must keep to these decisions, and use these terms as the project defines them.\n")
	p.quote("json", string(doc.Pretty(feature.Design.Canonical)))
	left := mostDecisions
	for _, file := range design.ADRs {
		// A design that has its go may name any file, and the line may only be recording.
		if file = strings.TrimPrefix(file, "./"); !fs.ValidPath(file) || doc.Protected(file) || !route.IsProse(file) {
			continue
		}
		data, err := p.Tree(it).Read(file)
		switch text := string(plain.Decode(data)); {
		case err != nil:
			p.line("\nThe decision record %s cannot be read in this checkout.", doc.Quote(file))
		case len(text) > left:
			p.line("\nThe decision record %s is too long to quote: read it.", doc.Quote(file))
		default:
			left -= len(text)
			p.line("\nThe decision record %s:", doc.Quote(file))
			p.quote("", text)
		}
	}
}
