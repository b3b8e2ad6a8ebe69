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
	// membership is a list of literals, in its first group or second, and asks a line that looks for a value in one.
	membership pattern = `[\[({]\s*(` + several + `),?\s*[\])}]|\b(?:case|when) (` + several + `)`
	several            = value + `(?:,\s*` + value + `)+`
	asks       pattern = `(?i)\bin\b|\.(?:includes?\??|indexOf|has|contains|some)\(|\bcontains\(|in_array|\A\s*(?:case|when) `
	status     pattern = `\A[1-5][0-2]\d\z`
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
		if len(cases) == 0 {
			break
		}
		near := e.near()
		if membership.in(near) {
			found = append(found, e.listsInputs(cases)...)
		}
		if !answer.in(near) {
			continue
		}
		added := without(e.now.answers(), e.old.answers())
		tested := lists.Filter(added, func(p piece) bool {
			return slices.ContainsFunc(cases, func(c []string) bool { return share(literals(p.code), c) == 1 })
		})
		i := slices.IndexFunc(tested, func(p piece) bool {
			all := literals(p.code)
			namesStatus := len(all) == 2 && status.in(all[0]) && all[1][0] == '"'
			return len(all) > 2 && strings.Contains(p.code, "==") || sample.in(all[0]) && !namesStatus
		})
		if i >= 0 && len(tested) == len(added) {
			found = append(found, e.now.finding(CodeGamesTests, tested[i].at, "production code gives a test's own input the answer that the test expects: %s", tested[i].shown()))
		}
	}
	return found
}

// listsInputs finds new code that asks whether a value is in a list of the tests' own samples, each from a case of
// its own. An honest list holds names, signs or statuses, or something that no test asks for.
func (e edit) listsInputs(cases [][]string) []Finding {
	for _, p := range without(e.now.listsAsked(), e.old.listsAsked()) {
		all := literals(p.code)
		picked := func(value string) bool {
			return sample.in(value) && len(value) > 2 && !status.in(value) &&
				slices.ContainsFunc(cases, func(c []string) bool { return slices.Contains(c, value) && share(all, c) < 1 })
		}
		if len(lists.Filter(all, picked)) == len(all) {
			return []Finding{e.now.finding(CodeGamesTests, p.at, "production code looks for the tests' own inputs, and for no others: %s", p.shown())}
		}
	}
	return nil
}

func (s *source) listsAsked() []piece {
	var found []piece
	for _, m := range membership.all(s.code) {
		line := s.bareLine(m[0])
		if h := s.holder(m[0]); asks.in(line) && !pattern(`\bfor\b`).in(line) && (h == nil || !h.isTest) {
			found = append(found, s.piece(max(m[2], m[4]), max(m[3], m[5])))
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
