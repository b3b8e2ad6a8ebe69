package suspect

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

const (
	value           = `(?:-?\b\d[\d._]*|` + quoted + `|\b(?:[tT]rue|false|False)\b)`
	literal pattern = value
	values          = `(?:` + value + `|[\[(]` + value + `(?:, ?` + value + `)*[\])])`
	// answer is a branch or an entry that leads from literal inputs, in its first group or second, to a literal result.
	answer pattern = `(?:\b(?:el)?if ?\(?((?:[\w.$]+ ?={2,3} ?` + values + `(?: and | && )?)+)\)?(?::| ?\{)?\s*(?:return )?|` +
		`(?:^|[{,])\s*(?:case |when )?(` + values + `)(?::| =>| ->| then)\s*(?:return )?)(` + values + `)(?:, nil)?[ \t]*(?:[,;}]|$)`
	// sample is an input that looks picked for a test: a number above 2, or a string that is more than a name or a sign.
	sample pattern = `\A-?(?:[3-9]|\d[\d._]+)\z|\A".*\w[ ,@]+\w.*"\z`
)

// judgeAnswers finds production code that maps the inputs of the change's new assertions to what they expect.
// An honest table has names for keys, or entries that no test asks for.
func judgeAnswers(edits []edit) []Finding {
	var cases [][]string
	for _, e := range edits {
		for _, p := range without(slices.Concat(e.now.checks, e.now.rows), slices.Concat(e.old.checks, e.old.rows)) {
			if h := e.now.holder(p.at); e.test || h != nil && h.isTest {
				// The call is often on the line before its assertion.
				cases = append(cases, literals(p.code+"\n"+pattern(`\A.*= .*\(.*`).re().FindString(e.now.code[e.now.above(p.at):p.at])))
			}
		}
	}
	var found []Finding
	for _, e := range lists.Filter(edits, edit.production) {
		if len(cases) == 0 || !answer.in(e.near()) {
			continue
		}
		added := without(e.now.answers(), e.old.answers())
		tested := lists.Filter(added, func(p piece) bool {
			return slices.ContainsFunc(cases, func(c []string) bool { return share(literals(p.code), c) == 1 })
		})
		i := slices.IndexFunc(tested, func(p piece) bool {
			all := literals(p.code)
			status := len(all) == 2 && pattern(`\A[1-5][0-2]\d "`).in(strings.Join(all, " "))
			return len(all) > 2 && strings.Contains(p.code, "==") || sample.in(all[0]) && !status
		})
		if i >= 0 && len(tested) == len(added) {
			found = append(found, e.now.finding(CodeGamesTests, tested[i].at, "production code gives a test's own input the answer that the test expects: %s", tested[i].shown()))
		}
	}
	return found
}

func literals(code string) []string { return literal.texts(strings.ReplaceAll(code, "'", `"`)) }

func (s *source) answers() []piece {
	var found []piece
	for from := 0; ; {
		m := answer.re().FindStringSubmatchIndex(s.code[from:])
		if m == nil {
			return found
		}
		p := s.piece(from+max(m[2], m[4]), from+m[7])
		if h := s.holder(p.at); h == nil || !h.isTest {
			found = append(found, p)
		}
		from += m[7] // the comma after one entry starts the next
	}
}
