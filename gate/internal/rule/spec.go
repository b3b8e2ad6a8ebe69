package rule

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

var specRules = []Rule{specOpenQuestion, invariantUnmeasurable}

var specOpenQuestion = Rule{
	Name: "SPEC_OPEN_QUESTION", Station: Spec,
	Why: "While the spec has an open question, its tasks would rest on a guess.",
	check: func(p *pass) {
		for i, q := range p.spec.Questions {
			p.report(at("open_questions", i), doc.Quote(q.Question)+" is still open",
				`ask the person, write the answer into the spec, and remove the question from "open_questions"`)
		}
	},
}

var invariantUnmeasurable = Rule{
	Name: "INVARIANT_UNMEASURABLE", Station: Spec,
	Why: "Without a number, nobody can tell whether an invariant still holds.",
	check: func(p *pass) {
		for i, inv := range p.spec.Invariants {
			if !strings.ContainsFunc(inv.Limit, unicode.IsDigit) {
				p.report(at("invariants", i, "limit"), fmt.Sprintf("the limit %s of %s holds no number", doc.Quote(inv.Limit), doc.Quote(inv.Statement)),
					`give "limit" a bound in digits, such as "at most 200 ms" or "0 lost orders"`)
			}
		}
	},
}
