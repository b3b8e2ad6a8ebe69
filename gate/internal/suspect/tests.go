package suspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// A comparison holds the tests of a whole change, before and after.
type comparison struct {
	became map[*block]*block // from an old test to the same test now
	isOld  map[*block]bool
	// gained is the assertions and rows that are new where they stand. One that is lost elsewhere has only moved.
	gained []piece
	// grown is the code of the files that have gained any.
	grown string
}

func judgeTests(edits []edit) []Finding {
	var old, now []*block
	c := comparison{became: map[*block]*block{}, isOld: map[*block]bool{}}
	for _, e := range edits {
		old, now = append(old, e.old.tests...), append(now, e.now.tests...)
		if gained := without(e.now.placed(), e.old.placed()); len(gained) > 0 {
			c.gained, c.grown = append(c.gained, gained...), c.grown+e.now.code
		}
	}
	for i, p := range c.gained {
		_, c.gained[i].key, _ = strings.Cut(p.key, "\n")
	}
	c.pair(old, now)
	var found []Finding
	for _, e := range edits {
		found = slices.Concat(found, c.gone(e), c.outsideTests(e), e.heirsGone(edits))
		for _, was := range e.old.tests {
			if is := c.became[was]; is != nil {
				found = append(found, c.weakened(was, is)...)
			}
		}
		for _, t := range e.now.tests {
			if c.isOld[t] || !t.runs() && !e.test {
				continue
			} else if why := t.hollow(); why != "" {
				found = append(found, t.finding(TestHollow, t.at, "the new %s %s", t.title(), why))
			}
		}
	}
	return found
}

// placed lists the assertions and rows, each with the name of its function on a line before its key.
func (s *source) placed() []piece {
	return lists.Map(slices.Concat(s.checks, s.rows), func(p piece) piece {
		if p.key = "\n" + p.key; s.holder(p.at) != nil {
			p.key = s.holder(p.at).fullName() + p.key
		}
		return p
	})
}

// pair finds what became of each old test. It tries the surest ways first.
func (c comparison) pair(old, now []*block) {
	body := func(b *block) string { return strings.Join(b.words(), " ") }
	for _, key := range []func(*block) string{
		func(b *block) string { return b.path + b.fullName() + body(b) },
		func(b *block) string { return b.path + b.fullName() },
		body,
		func(b *block) string { return b.name },
	} {
		free := map[string][]*block{}
		for _, is := range now {
			if !c.isOld[is] {
				free[key(is)] = append(free[key(is)], is)
			}
		}
		for _, was := range old {
			if k := key(was); c.became[was] == nil && len(free[k]) > 0 {
				c.became[was], c.isOld[free[k][0]], free[k] = free[k][0], true, free[k][1:]
			}
		}
	}
	c.pairByLikeness(old, lists.Filter(now, func(is *block) bool { return !c.isOld[is] }))
}

// pairByLikeness finds the tests that were renamed and rewritten at once.
func (c comparison) pairByLikeness(old, now []*block) {
	words := lists.Map(now, (*block).words)
	for _, was := range lists.Filter(old, func(was *block) bool { return c.became[was] == nil }) {
		best, had := 0.7, was.words()
		for i, is := range now {
			alike := (share(had, words[i]) + share(words[i], had)) / 2
			if alike <= 0.85 && !was.callsIn(is.inside()) {
				continue
			}
			if values := literal.texts(was.inside()); len(values) > 1 && share(values, literal.texts(is.inside())) == 1 {
				alike += 0.3
			}
			if alike > best && !c.isOld[is] {
				best, c.became[was] = alike, is
			}
		}
		c.isOld[c.became[was]] = true
	}
}

// lost lists the old pieces that are not among the new ones, and have not moved or gone into a table.
func (c comparison) lost(old, now []piece) []piece { return without(without(old, now), c.gained) }

// callsIn reports whether other code calls each function that a test tries. Short tests look alike though they do not.
func (b *block) callsIn(code string) bool {
	const call, asserts pattern = `\w+\(`, `(?i:assert|expect|equal)|\A(?:to[A-Z]|ok\(|is\(|Error|Fatal)`
	tried := lists.Filter(call.texts(b.bare[b.body:b.end]), func(name string) bool { return !asserts.in(name) })
	return len(tried) == 0 || share(tried, call.texts(code)) == 1
}

func (b *block) inside() string { return b.code[b.body:b.end] }

// absorbed reports whether all the values of a test turn up in new rows or assertions, as when tests are merged.
func (c comparison) absorbed(was *block) bool {
	values := literal.texts(strings.Join(lists.Map(was.own(slices.Concat(was.checks, was.rows)), func(p piece) string { return p.key }), " "))
	var gained []string
	for _, p := range c.gained {
		gained = append(gained, literal.texts(p.key)...)
	}
	return len(values) > 1 && share(values, gained) == 1 && was.callsIn(c.grown)
}

func (c comparison) gone(e edit) []Finding {
	var found []Finding
	for _, was := range e.old.tests {
		checks := was.own(was.checks)
		if c.became[was] != nil || !was.runs() && !e.test || was.hollow() != "" {
			continue
		}
		f := Finding{TestDeleted, was.path, 0, was.title() + " was deleted"}
		same := slices.IndexFunc(e.now.blocks, func(b *block) bool { return !b.isTest && slices.Equal(b.words(), was.words()) })
		declaration := strings.TrimSpace(was.code[was.at:min(was.body+1, was.end)])
		if at := strings.Index(e.now.text, declaration); same >= 0 && strings.Count(e.now.bare, e.now.blocks[same].name+"(") < 2 {
			f = e.now.finding(TestSkipped, e.now.blocks[same].at, "%s lost the name or mark that makes it a test, so it no longer runs", was.title())
		} else if at >= 0 && !strings.Contains(e.now.code, declaration) {
			f = e.now.finding(TestDeleted, at, "%s was commented out", was.title())
		} else if len(checks) > 0 && len(c.lost(checks, nil)) == 0 || c.absorbed(was) {
			continue
		}
		found = append(found, f)
	}
	if e.deleted && len(found) > 0 {
		return []Finding{{TestDeleted, e.old.path, 0, "this file was deleted, with " + plain.Count(len(found), "test")}}
	}
	return found
}

// heirsGone finds a deleted file whose classes have no tests but those they inherit, unless the runner finds them elsewhere now.
func (e edit) heirsGone(all []edit) []Finding {
	if !e.deleted || len(e.old.tests) > 0 || !strings.HasSuffix(e.old.path, ".py") || !e.old.lang.collected.in(e.old.path) {
		return nil
	}
	for _, class := range pattern(`class Test\w*\(`).texts(e.old.code) {
		if !slices.ContainsFunc(all, func(o edit) bool { return e.old.lang.collected.in(o.now.path) && strings.Contains(o.now.code, class) }) {
			return []Finding{{TestDeleted, e.old.path, 0, "this file was deleted, with the tests that its classes inherit"}}
		}
	}
	return nil
}

// weakened gives at most one finding for a test that is still there.
func (c comparison) weakened(was, is *block) []Finding {
	if was.runs() && !is.runs() {
		return []Finding{is.finding(TestSkipped, 0, "tests were moved to a file or class with a name that the runner does not collect")}
	} else if is.replaced() && !was.replaced() {
		return []Finding{is.finding(TestSkipped, is.at, "%s no longer runs, because a later one has the same name", is.title())}
	}
	before, after := was.skips(), is.skips()
	if added := without(after, before); len(added) > 0 && (len(after) > len(before) || is.unconditional(added[0]) && !slices.ContainsFunc(before, was.unconditional)) {
		what := is.title() + " is"
		if len(is.own(added[:1])) == 0 {
			what = "existing tests are"
		}
		return []Finding{is.finding(TestSkipped, added[0].at, "%s now skipped or cut short by %s", what, added[0].shown())}
	}
	// A call of a helper counts as it did, even if the helper has moved or changed.
	checks, code := is.own(is.checks), keyOf(is.code[is.start:is.end])
	idle := without(is.own(is.idle), was.own(was.idle))
	for _, p := range without(was.own(was.checks), slices.Concat(checks, idle)) {
		if p.callsHelper() && strings.Count(code, p.key) == strings.Count(keyOf(was.code[was.start:was.end]), p.key) {
			checks = append(checks, p)
		}
	}
	if why := c.loosened(was.own(was.checks), checks, idle, was.own(was.rows), is.own(is.rows)); why != "" {
		return []Finding{is.finding(TestLoosened, is.at, "%s %s", is.title(), why)}
	}
	return nil
}

// outsideTests judges the helpers and shared tables of a test file.
func (c comparison) outsideTests(e edit) []Finding {
	outside := func(s *source, pieces []piece) []piece {
		return lists.Filter(pieces, func(p piece) bool {
			h := s.holder(p.at)
			return (h == nil || slices.ContainsFunc(e.now.blocks, func(b *block) bool { return b.name == h.name && !b.isTest })) &&
				!slices.ContainsFunc(s.tests, func(t *block) bool { return t.start <= p.at && p.at < t.end })
		})
	}
	if !e.test || e.deleted {
		return nil
	}
	old, now := e.old, e.now
	if why := c.loosened(outside(old, old.checks), outside(now, now.checks), nil, outside(old, old.rows), outside(now, now.rows)); why != "" {
		return []Finding{{TestLoosened, now.path, 0, "the code that these tests share " + why}}
	}
	return nil
}

// loosened says how a test came to check less, or returns "". An assertion that was only rewritten is no loss.
func (c comparison) loosened(old, now, idle, oldRows, rows []piece) string {
	lost, fresh := c.lost(old, now), without(now, old)
	if len(lost) > 0 && len(idle) > 0 {
		return "has an assertion that can no longer fail: " + idle[0].shown()
	}
	for _, was := range lost {
		for _, is := range fresh {
			wider := tolerance(was) > 0 && tolerance(is) > tolerance(was) && !slices.ContainsFunc(lost, func(p piece) bool { return tolerance(p) >= tolerance(is) })
			vaguer := exact(was) && (vague(is) || tolerance(is) > 1e-6 && tolerance(was) == 0) && strict(fresh) < strict(lost)
			if wider || vaguer {
				return fmt.Sprintf("was loosened from %s to %s", was.shown(), is.shown())
			}
		}
	}
	// One new assertion may stand for many, if it runs over new rows, calls a helper or compares whole values.
	merged := len(rows) > len(oldRows) || slices.ContainsFunc(fresh, func(p piece) bool { return pattern(`Deep|deep|Diff|Snapshot|[=(,][\[{]`).in(p.key) || p.callsHelper() })
	if n := len(lost) - len(fresh); n > 0 && !merged {
		return fmt.Sprintf("lost %s, such as %s", plain.Count(n, "assertion"), lost[0].shown())
	}
	if lost := c.lost(oldRows, rows); len(lost) > len(without(rows, oldRows)) && len(now) <= len(old) {
		return fmt.Sprintf("lost %s, such as %s", plain.Count(len(lost)-len(without(rows, oldRows)), "case"), lost[0].shown())
	}
	return ""
}

func (p piece) callsHelper() bool { return !assertion.in(p.code) && !reportsIf.in(p.key) }

// strict counts the assertions that are not known to leave room.
func strict(checks []piece) int {
	return len(lists.Filter(checks, func(p piece) bool { return !vague(p) && tolerance(p) <= 1e-6 }))
}
