package suspect

import (
	"slices"
	"strings"
)

// rewritten finds an existing assertion that now has other values, or takes a second answer. That is how a test is
// made to agree with wrong code. It is for the test files that were not seen to fail without the change.
func (e edit) rewritten() []Finding {
	old, now := e.old, e.now
	before, after := slices.Concat(old.checks, old.rows), slices.Concat(now.checks, now.rows)
	gained := without(after, before)
	for _, was := range without(before, after) {
		for _, is := range gained {
			if from, to := old.holder(was.at), now.holder(is.at); from != nil && to != nil && from.fullName() == to.fullName() && is.rewrites(was) {
				return []Finding{now.finding(TestRewritten, is.at, "an existing test was changed from %s to %s, and was not seen to fail without the change", was.shown(), is.shown())}
			}
		}
	}
	return nil
}

func (p piece) rewrites(was piece) bool {
	const either pattern = `\|\||\?\?| or `
	old, now := was.condition(), p.condition()
	shape := func(key string) string { return literal.re().ReplaceAllString(key, "#") }
	// In "if bad { fail }" another alternative is one more way to fail.
	return old != now && shape(old) == shape(now) || !reportsIf.in(p.key) && either.in(p.code) && !either.in(was.code)
}

// condition leaves out the message of an assertion that is written as an if.
func (p piece) condition() string {
	if condition, _, _ := strings.Cut(p.key, "{"); reportsIf.in(p.key) {
		return condition
	}
	return p.key
}
