package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
)

var designRules = []Rule{adrMissing, termNotInGlossary}

var adrMissing = Rule{
	Name: "ADR_MISSING", Station: Design,
	Why: "A change of architecture outlives its plan, so its reasons are written where the next person will look.",
	check: func(p *pass) {
		architectural := p.design.ArchitecturalSurface || p.spec != nil && p.spec.Complexity == doc.Architectural
		if architectural && len(p.design.ADRs) == 0 {
			p.report("/adrs", "an architectural feature links no decision record",
				`write one, such as docs/adr/0001-title.md, and list its path in "adrs"`)
		}
		for i, adr := range p.design.ADRs {
			adr = strings.TrimPrefix(adr, "./")
			if p.inspect(adr).fault != nil {
				continue
			}
			if text, err := p.text(adr); err != nil {
				p.report(at("adrs", i), err.Error(), "write the decision record, or correct its path")
			} else if blank(string(text)) {
				p.report(at("adrs", i), doc.Quote(adr)+" is empty", "write the decision and its reasons in it")
			} else if !isDecisionRecord(adr, string(text)) && !slices.Contains(p.approved.Designs, p.hash) {
				p.report(at("adrs", i), doc.Quote(adr)+" is not a decision record",
					`list a text such as docs/adr/0001-title.md, or give this one a heading "Decision" if it is such a text`)
			}
		}
	},
}

// isDecisionRecord reports whether a file is prose whose path or text calls it a decision.
func isDecisionRecord(file, text string) bool {
	words := strings.FieldsFunc(strings.ToLower(file+" "+text), func(r rune) bool { return !unicode.IsLetter(r) })
	return route.IsProse(file) && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"adr", "rfc", "decision", "decided"}, strings.TrimSuffix(word, "s"))
	})
}

var termNotInGlossary = Rule{
	Name: "TERM_NOT_IN_GLOSSARY", Station: Design,
	Why: "Agents share no memory, so they use a term in the same sense only if the project defines it.",
	check: func(p *pass) {
		if p.settings.Glossary == "" || len(p.design.DomainTerms) == 0 {
			return
		}
		glossary := path.Clean(p.settings.Glossary)
		text, err := p.text(glossary)
		if err != nil {
			p.report("/domain_terms", "the glossary is named in gd.json, but "+err.Error(), `write it, or correct "glossary" in gd.json`)
			return
		}
		defined := definedTerms(string(text))
		for i, term := range p.design.DomainTerms {
			if !defined[foldTerm(term)] {
				p.report(at("domain_terms", i), fmt.Sprintf("%s does not define %s", glossary, doc.Quote(term)),
					fmt.Sprintf("use a term that it has, or add the line %s to it", doc.Quote("- **"+term+"**: its meaning")))
			}
		}
	},
}

// definedTerms collects the terms that a glossary defines: what is in bold, and what opens a line, heading, list item
// or table row. A word that only occurs in a definition is not defined.
func definedTerms(glossary string) map[string]bool {
	defined := map[string]bool{}
	add := func(words string) {
		defined[foldTerm(words)] = true
		for synonym := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(",/()", r) }) {
			defined[foldTerm(synonym)] = true
		}
	}
	for line := range strings.Lines(glossary) {
		for i, span := range strings.Split(line, "**") {
			if i%2 == 1 {
				add(span)
			}
		}
		if number, rest, ok := strings.Cut(line, ". "); ok && strings.Trim(number, " 0123456789") == "" {
			line = rest
		}
		head := strings.TrimLeft(line, " \t#>|-+*_`[")
		for _, end := range []string{":", "|", "*", "`", "]", "\t", " - ", "–", "—", " = ", " is ", " means "} {
			head, _, _ = strings.Cut(head, end)
		}
		add(head)
	}
	return defined
}

func foldTerm(term string) string {
	return strings.Trim(strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(term))), " "), " .:_`")
}
