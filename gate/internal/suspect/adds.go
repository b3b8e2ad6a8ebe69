package suspect

import (
	"bytes"
	"slices"
	"strings"
)

// OnlyAdds reports whether the new version of a test file keeps all that the old one checks, and disables none of it.
// Comments and blank lines may change. If it does not, line is a line of the new file at or near the first fault.
func OnlyAdds(path string, old, now []byte) (line int, ok bool) {
	was, is := read(path, old, true), read(path, now, true)
	if was.lang.files == "" {
		if bytes.IndexByte(old, 0) >= 0 {
			ok = bytes.Equal(old, now)
		} else {
			line, ok = keeps(strings.Split(clean(old), "\n"), strings.Split(clean(now), "\n"))
		}
	} else {
		line, ok = keeps(was.fixedLines(), is.fixedLines())
	}
	if !ok {
		return max(1, line), false
	}
	for _, f := range judge([]edit{{old: was, now: is, test: true, locked: true}}) {
		if f.Kind != TestHollow {
			return max(1, f.Line), false
		}
	}
	if at := undone(was, is); at >= 0 {
		return is.line(at), false
	}
	return 0, true
}

// undone finds the place of a lost row or import, a helper that now stops early, or a function that hides an older
// name. It returns -1 for none.
func undone(was, is *source) int {
	if lost := without(was.rows, is.rows); len(lost) > 0 {
		return min(lost[0].at, len(is.text))
	}
	var imported []string
	for _, p := range was.imports() {
		words := word.texts(p.code)
		if !slices.ContainsFunc(is.imports(), func(q piece) bool { return share(words, word.texts(q.code)) == 1 }) {
			return min(p.at, len(is.text))
		}
		imported = append(imported, word.texts(was.bare[p.at:p.at+len(p.code)])...)
	}
	for _, b := range is.blocks {
		existed := slices.IndexFunc(was.blocks, func(o *block) bool { return o.fullName() == b.fullName() })
		if existed >= 0 && !b.isGroup && !b.isTest && len(b.skips()) > len(was.blocks[existed].skips()) && len(b.own(is.checks)) > 0 {
			return without(b.skips(), was.blocks[existed].skips())[0].at
		}
		if existed >= 0 && b.replaced() && !was.blocks[existed].replaced() ||
			existed < 0 && b.lang.redefines && b.parent == nil && !b.called && slices.Contains(imported, b.name) {
			return b.at
		}
	}
	return -1
}

func (s *source) imports() []piece {
	var found []piece
	for _, m := range imports.inLines(s.bare) {
		found = append(found, s.piece(m[0], s.lineEnd(m[0])))
	}
	return found
}

// fixedLines is the lines of code, with blanks for imports and rows, which may grow in the middle of a line.
func (s *source) fixedLines() []string {
	code := []byte(s.code)
	for _, p := range slices.Concat(s.imports(), s.rows) {
		for i := p.at; i < p.at+len(p.code); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	lines := strings.Split(string(code), "\n")
	texts := strings.Split(s.text, "\n")
	for i, line := range lines {
		lines[i] = pattern(`([\[({])[, ]+|[, ]+([\])}])`).re().ReplaceAllString(line, "$1$2")
	}
	// The comments that end a Go example are its expected output.
	for _, m := range exampleOutput.inLines(s.text) {
		for i := s.line(m[1]) - 1; i < len(texts) && strings.HasPrefix(strings.TrimSpace(texts[i]), "//"); i++ {
			lines[i] = texts[i]
		}
	}
	return lines
}

// keeps reports whether the old lines are all among the new ones, in order, and mean what they meant.
func keeps(old, now []string) (line int, ok bool) {
	// Indentation counts, but the spaces that line up columns and a comma at the end do not.
	key := func(line string) string {
		line = strings.TrimRight(line, ", \t")
		return pattern(`(`+quoted+`)|(\S) +( )`).re().ReplaceAllString(line, "$1$2$3")
	}
	next := 0
	for _, was := range old {
		if was = key(was); was == "" {
			continue
		}
		n := slices.IndexFunc(now[next:], func(is string) bool { return key(is) == was })
		if n < 0 {
			return min(next+1, len(now)), false
		}
		for i, added := range now[next : next+n] {
			// An added line must not set a name that the next old line checks, as in "want = got".
			m := pattern(`\A(\s*)\$?([\w.]+) = `).re().FindStringSubmatch(added)
			if m != nil && (`\A\s*if |`+assertion).in(was) && slices.Contains(pattern(`[\w.]+`).texts(was), m[2]) || pattern(`\A\s*(?:\|\||&&|or |and )`).in(added) && i == 0 {
				return next + i + 1, false
			}
		}
		next += n + 1
	}
	return 0, true
}
