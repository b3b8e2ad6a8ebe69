package mutant

import (
	"fmt"
	"slices"
	"strings"
)

// A side is the lines of a hunk in one version of the file.
type side struct {
	*source
	line, lines int
	// Its tokens are from first up to, but without, end.
	first, end int
}

// A hunk is what a change took out, and what it put in its place.
type hunk struct{ old, now side }

func sideOf(s *source, line, count int) side {
	first, end := s.onLines(line, count)
	return side{s, line, count, first, end}
}

// code is what a side says, without what is not worth a mutant, and without a comma or a semicolon that only ends a list.
func (d side) code() []string {
	var code []string
	for i := d.first; i < d.end; i++ {
		switch t := d.at(i); {
		case t.quiet, d.has(i, ",") && d.has(i+1, ") ] }"), d.has(i, ";") && !d.semicolons:
		case d.has(i, "_"), d.has(i-1, "_") && d.has(i, ", ="):
		case t.shape == quoted && d.is("python javascript typescript"):
			code = append(code, strings.ReplaceAll(t.text, "'", `"`))
		default:
			code = append(code, t.text)
		}
	}
	return code
}

// offsets gives where the side's lines start and end in the text.
func (d side) offsets() (start, end int) {
	line := 1
	for text := range strings.Lines(d.text) {
		if line < d.line {
			start += len(text)
		}
		if line < d.line+d.lines {
			end += len(text)
		}
		line++
	}
	return start, end
}

// unchanged reports whether a hunk only reformats, renames or rewords.
func (c *change) unchanged(h hunk) bool {
	return slices.EqualFunc(h.old.code(), h.now.code(), func(old, now string) bool { return old == now || c.names.renamed(old, now) }) &&
		(!c.now.is("python") || len(h.now.code()) == 0 || h.old.depth(h.old.first) == h.now.depth(h.now.first))
}

// depth counts the blocks around a token.
func (s *source) depth(i int) int {
	depth := 0
	for _, st := range s.statements {
		if st.head < i && i <= st.last {
			depth++
		}
	}
	return depth
}

// undo puts a hunk back as it was, if that is likely to build and to matter.
func (c *change) undo(h hunk) []fault {
	if len(c.old.tokens) == 0 || c.names.moved(h) || c.names.extracted(h) || h.addsOneStatement() || h.old.brackets() != h.now.brackets() || !slices.Equal(h.old.headers(), h.now.headers()) ||
		c.losesName(h) || c.needsLostName(h) || h.breaksBlock() {
		return nil
	}
	if _, inFunction := c.old.around(h.old.first); h.now.lines == 0 && !inFunction && len(h.old.declared()) > 0 {
		return nil // what nothing uses any more
	}
	if c.old.span(h.old.first, h.old.end-1) == "return err" && c.now.has(h.now.end-3, "}") && c.now.has(h.now.end-1, "nil") {
		return nil // the error has been dealt with, so it is nil here
	}
	start, end := h.now.offsets()
	from, to := h.old.offsets()
	f := fault{kind: Undo, rank: good + 1, line: h.now.line, start: start, end: end, with: c.old.text[from:to]}
	if start == len(c.now.text) && !strings.HasSuffix(c.now.text, "\n") {
		f.with = "\n" + f.with
	}
	lines := fmt.Sprintf("lines %d-%d", f.line, f.line+h.now.lines-1)
	if at := slices.IndexFunc(c.now.tokens[h.now.first:h.now.end], func(t token) bool { return !t.quiet }); at >= 0 {
		f.line = max(f.line, c.now.at(h.now.first+at).line)
	}
	switch {
	case h.now.lines == 0:
		f.line = max(1, min(f.line, strings.Count(c.now.text, "\n")))
		f.description = "the code that was deleted here put back"
	case h.old.lines == 0 && h.now.lines == 1:
		if f.rank, f.description = weak, "this new line taken out"; c.now.has(h.now.end-1, ",") {
			f.rank = lastResort // an entry or an argument, which may only spell out a default
		}
	case h.old.lines == 0:
		f.rank, f.description = fair, "the new "+lines+" taken out"
	case h.now.lines == 1:
		f.description = "this line put back as it was"
	default:
		f.description = lines + " put back as they were"
	}
	return []fault{f}
}

// addsOneStatement reports whether to undo a hunk is only to delete a statement, which another mutant does.
func (h hunk) addsOneStatement() bool {
	return len(h.old.code()) == 0 && slices.ContainsFunc(h.now.statements, func(st statement) bool {
		return st.first == h.now.first && st.last == h.now.end-1 && len(h.now.condition(st))+len(h.now.deletion(st)) > 0
	})
}

// brackets is what is left of a side's brackets when the pairs are taken out.
func (d side) brackets() string {
	var left strings.Builder
	for i := d.first; i < d.end; i++ {
		if d.has(i, "( [ {") && d.at(i).last >= d.end || d.has(i, ") ] }") && d.at(i).inside < d.first {
			left.WriteString(d.at(i).text)
		}
	}
	return left.String()
}

// headers lists the names in the side's function headers. Callers depend on them.
func (d side) headers() []string {
	var names []string
	for _, f := range d.functions {
		for i := max(f.first, d.first); i < min(f.body, d.end) && f.name >= 0; i++ {
			if d.at(i).shape == word && !d.has(i-1, "=") && (!d.at(i).quiet || !d.is("python typescript")) {
				names = append(names, d.at(i).text)
			}
		}
	}
	return names
}

func (d side) declared() []string {
	var names []string
	for i := d.first; i < d.end; i++ {
		if d.declaresName(i) {
			names = append(names, d.at(i).text)
		}
	}
	return names
}

func (d side) uses(name string) bool {
	return slices.ContainsFunc(d.tokens[d.first:d.end], func(t token) bool { return t.text == name })
}

// losesName reports whether, without the hunk, a name would be used but not declared or, in Go, declared but not used.
// A test that only mentions the name would catch that.
func (c *change) losesName(h hunk) bool {
	s := c.now
	for i := h.now.first; i < h.now.end; i++ {
		name := s.at(i).text
		if s.at(i).shape != word || s.has(i-1, ".") || h.old.uses(name) && (!s.declaresName(i) || slices.Contains(h.old.declared(), name)) {
			continue
		}
		f, inFunction := s.around(i)
		before, after := s.count(name, f.first, h.now.first-1), s.count(name, h.now.end, f.last)
		elsewhere := s.count(name, 0, len(s.tokens)-1) - s.count(name, h.now.first, h.now.end-1)
		switch {
		case s.declaresName(i) && (!inFunction || before == 0 && after > 0):
			return true
		case s.is("go") && s.has(i+1, ".") && elsewhere == 0 && strings.Contains(s.text, name+"\"\n"):
			return true
		case s.is("go") && inFunction && after == 0 && before == 1 && s.count(name, f.first, f.body-1) == 0 && c.names.declared[name]:
			return true
		}
	}
	return false
}

// needsLostName reports whether the old lines use a name that the change took away, or declare one that nothing uses now.
func (c *change) needsLostName(h hunk) bool {
	own := h.old.declared()
	f, inFunction := c.old.around(h.old.first)
	here, _ := c.now.around(h.now.first)
	for i := h.old.first; i < h.old.end; i++ {
		name := c.old.at(i).text
		if c.old.at(i).shape != word || h.now.uses(name) {
			continue
		}
		local := inFunction && !c.old.has(i-1, ".") && slices.Contains(side{source: c.old, first: f.first, end: h.old.first}.declared(), name)
		gone := c.now.count(name, 0, len(c.now.tokens)-1) == 0 && c.old.count(name, 0, len(c.old.tokens)-1) > c.old.count(name, h.old.first, h.old.end-1)
		imported := c.old.is("go") && strings.Contains(c.old.text, name+"\"\n") && !strings.Contains(c.now.text, name+"\"\n")
		switch {
		case slices.Contains(own, name):
			if inFunction && c.old.count(name, h.old.first, h.old.end-1) == 1 && c.now.count(name, here.first, here.last) == 0 {
				return true
			}
		case imported, gone, local && c.now.count(name, here.first, here.last) == 0:
			return true
		}
	}
	return false
}

// breaksBlock reports whether the old lines would not fit the blocks around them.
func (h hunk) breaksBlock() bool {
	if !h.now.indented {
		return h.now.lines > 0 && h.now.has(h.now.end, "}") && h.now.endsInReturn() && !h.old.endsInReturn() && !h.now.is("javascript php") &&
			h.now.depth(h.now.end-1) == 1
	}
	same := func(old, now int) bool { return len(h.old.margin(old)) == len(h.now.margin(now)) }
	return !same(h.old.end, h.now.end) || h.old.at(h.old.first-1).text != h.now.at(h.now.first-1).text && h.now.has(h.now.first-1, ":") ||
		h.now.is("ruby") && h.old.count("end", h.old.first, h.old.end-1) != h.now.count("end", h.now.first, h.now.end-1) && h.old.lines+h.now.lines < 3
}

func (d side) endsInReturn() bool {
	return slices.ContainsFunc(d.statements, func(st statement) bool { return d.lines > 0 && st.last == d.end-1 && d.has(st.first, "return") })
}
