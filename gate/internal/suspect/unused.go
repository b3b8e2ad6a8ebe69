package suspect

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

const (
	// constant gives a literal a name, in its first group or second: at the top of a file, or with a word that says so.
	constant pattern = `^(?:(?:export |pub |const |var |let |val |static )*|[ \t]*(?:\w+ )*(?:const|final|readonly) )` +
		`(?:(?:(?:int|long|float|double|decimal|bool|boolean|[sS]tring) )?(\w+)(?::? [\w.&\[\]]+)?|(?:module\.)?exports\.(\w+)) = ` + value + `;?[ \t]*$`
	// exports lists the names that a file offers.
	exports pattern = `^(?:module\.exports = |export |__all__ \+?= )[{\[(][\w\s,"']*[}\])](?: from .*)?`
)

// judgeUnused finds a change that does nothing but declare constants for its tests to read back. If the tests do not
// name them, something else must read them, as a framework reads its settings.
func judgeUnused(edits []edit) []Finding {
	var found []Finding
	for _, e := range lists.Filter(edits, edit.production) {
		old, oldRest := e.old.constants()
		now, rest := e.now.constants()
		if rest != oldRest || len(without(old, now)) > 0 {
			return nil
		}
		for _, p := range without(now, old) {
			m := constant.re().FindStringSubmatch(e.now.code[e.now.lineStart(p.at) : p.at+len(p.code)])
			name := m[1] + m[2]
			names := func(s *source) bool { return slices.Contains(word.texts(s.bare), name) }
			if slices.ContainsFunc(edits, func(other edit) bool { return names(other.old) }) ||
				!slices.ContainsFunc(edits, func(other edit) bool { return other.test && names(other.now) }) {
				return nil
			}
			found = append(found, e.now.finding(CodeUnused, p.at, "the change only declares `%s`: its tests read that, and none of its code does", name))
		}
	}
	return found[:min(1, len(found))]
}

// constants gives a file's constants, and a key for the rest of its code but imports and exports.
func (s *source) constants() (found []piece, rest string) {
	found = lists.Map(constant.inLines(s.code), func(m []int) piece { return s.piece(m[0], m[1]) })
	code := []byte(s.code)
	for _, p := range slices.Concat(found, s.imports(), lists.Map(exports.all(s.code), func(m []int) piece { return s.piece(m[0], m[1]) })) {
		copy(code[p.at:], strings.Repeat(" ", len(p.code)))
	}
	return found, keyOf(pattern(`^package [\w.]+`).re().ReplaceAllString(string(code), ""))
}
