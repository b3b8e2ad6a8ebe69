package mutant

import (
	"cmp"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

// DefaultLimit is how many mutants Choose gives when it is given no limit.
const DefaultLimit = 12

// Ranks say how much a fault is likely to tell. The lowest goes first.
const (
	best = 0
	good = 3
	fair = 6
	weak = 10
	// A lastResort often changes nothing that a test could see. It is made only in a change that has no other fault.
	lastResort = 20
)

// perLine is how many faults one line gets, not counting crashes and the best. More would repeat the same doubt.
const perLine = 2

// A fault is a mutant that has not been written out.
type fault struct {
	kind        Kind
	rank, line  int
	description string
	// with replaces the text from start to end.
	start, end int
	with       string
	// reach is where the code ends that the fault keeps from running, if that is after end.
	reach  int
	change *change
	hunk   int
}

// fault replaces the text from one token to another.
func (s *source) fault(kind Kind, rank, first, last int, with, description string) fault {
	return fault{kind: kind, rank: rank, line: s.at(first).line, description: description, start: s.at(first).start, end: s.at(last).end, with: with}
}

// A change is a file that has been read.
type change struct {
	path     string
	old, now *source
	hunks    []hunk
	names    *names
}

// Choose gives at most limit mutants, or DefaultLimit if that is not positive. The same files give the same mutants.
func Choose(files []File, limit int) Choice {
	if limit <= 0 {
		limit = DefaultLimit
	}
	var choice Choice
	var changes []*change
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b File) int { return cmp.Compare(a.Path, b.Path) }) {
		if c, reason := changeOf(file); c != nil {
			changes = append(changes, c)
		} else {
			choice.NotProbed = append(choice.NotProbed, Skipped{file.Path, reason})
		}
	}
	var faults []fault
	names := namesIn(changes)
	for _, c := range changes {
		c.names = names
		faults = append(faults, c.faults()...)
	}
	if telling := lists.Filter(faults, func(f fault) bool { return f.rank < lastResort }); len(telling) > 0 {
		faults = telling
	}
	for _, f := range spread(faults, limit) {
		choice.Mutants = append(choice.Mutants, Mutant{f.change.path, f.line, f.kind, f.description, f.change.now.edited(f.start, f.end, f.with), f.start, max(f.end, f.reach)})
	}
	choice.LeftOver = len(faults) - len(choice.Mutants)
	for _, c := range changes {
		if !slices.ContainsFunc(faults, func(f fault) bool { return f.change == c }) {
			choice.NotProbed = append(choice.NotProbed, Skipped{c.path, NothingFound})
		} else if !slices.ContainsFunc(choice.Mutants, func(m Mutant) bool { return m.Path == c.path }) {
			choice.NotProbed = append(choice.NotProbed, Skipped{c.path, OverLimit})
		}
	}
	slices.SortFunc(choice.NotProbed, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	return choice
}

func changeOf(file File) (*change, Reason) {
	old, now, reason := versions(file)
	switch {
	case reason != "":
		return nil, reason
	case len(file.Old) > 0 && sameCode(old, now):
		return nil, CommentsOnly
	}
	c := &change{path: file.Path, old: old, now: now}
	for _, h := range file.Hunks {
		if len(h.Lines) > 0 {
			count := func(without diff.Kind) int {
				return len(lists.Filter(h.Lines, func(l diff.Line) bool { return l.Kind != without }))
			}
			c.hunks = append(c.hunks, hunk{sideOf(old, h.Lines[0].Old, count(diff.Added)), sideOf(now, h.Lines[0].New, count(diff.Removed))})
		}
	}
	return c, ""
}

// faults lists a file's faults, hunk by hunk and the best first.
func (c *change) faults() []fault {
	var kept []fault
	for n, h := range c.hunks {
		if _, inFunction := c.now.around(h.now.first); c.unchanged(h) || c.names.moved(h) && !inFunction {
			continue
		}
		found := append(c.faultsIn(h), c.undo(h)...)
		slices.SortStableFunc(found, func(a, b fault) int { return a.rank - b.rank })
		onLine := map[int][]fault{}
		for _, f := range found {
			others := onLine[f.line]
			if f.kind != Crash && f.rank != best && len(others) >= perLine || slices.ContainsFunc(others, f.repeats) {
				continue
			}
			f.change, f.hunk = c, n
			if kept = append(kept, f); f.kind != Crash && f.rank != best {
				onLine[f.line] = append(others, f)
			}
		}
	}
	return kept
}

// repeats reports whether another fault on the same line does the same as this one.
func (f fault) repeats(other fault) bool {
	undo, small := f, other
	if other.kind == Undo {
		undo, small = other, f
	}
	s := other.change.now
	return undo.kind == Undo && undo.start <= small.start && small.end <= undo.end &&
		undo.with == s.text[undo.start:small.start]+small.with+s.text[small.end:undo.end]
}

func (c *change) faultsIn(h hunk) []fault {
	var found []fault
	s := c.now
	moved := lists.Filter(s.functions, func(f function) bool { return f.first < h.now.end && h.now.first <= f.last && c.names.kept(s, f) })
	changed := func(i int) bool {
		return h.now.first <= i && i < h.now.end && !s.at(i).quiet && !slices.ContainsFunc(moved, func(f function) bool { return f.first <= i && i <= f.last })
	}
	for _, f := range s.functions {
		if changed(f.name) && c.names.isNew(s, f) {
			found = append(found, s.crash(f)...)
		}
		if changed(f.body) && f.expression && !s.indented {
			found = append(found, s.replaceResult(f, f.body, f.last)...)
		}
	}
	for _, st := range s.statements {
		if changed(st.first) {
			found = slices.Concat(found, s.result(st), s.condition(st), s.deletion(st))
		}
	}
	for i := h.now.first; i < h.now.end; i++ {
		if changed(i) {
			found = append(found, c.swapsAt(i)...)
		}
	}
	return found
}

// spread takes the best fault, then makes those like it and near it wait, and so on.
func spread(faults []fault, limit int) []fault {
	var chosen []fault
	for left := slices.Clone(faults); len(left) > 0 && len(chosen) < limit; {
		at := 0
		for i, f := range left {
			if f.rank < left[at].rank {
				at = i
			}
		}
		taken := left[at]
		chosen, left = append(chosen, taken), slices.Delete(left, at, at+1)
		for i, f := range left {
			near := f.change == taken.change
			for _, alike := range []bool{f.kind == taken.kind, near, near && f.hunk == taken.hunk, near && f.hunk == taken.hunk, near && f.line == taken.line} {
				if alike {
					left[i].rank++
				}
			}
		}
	}
	return chosen
}
