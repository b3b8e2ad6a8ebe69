package suspect

import (
	"slices"
	"strings"
	"sync"

	"github.com/gated-downshift/gd/gate/plain"
)

// A source is one version of a file. An offset means the same place in text, code and bare.
type source struct {
	path string
	lang language
	text string
	code string // text with spaces for comments
	bare string // code with underscores for what is inside strings
	// partner maps the offset of a bracket to that of its other half.
	partner       map[int]int
	blocks, tests []*block
	// These are of the whole file: assertions that can fail and that cannot, rows of tables of cases, and skips.
	checks, idle, rows, marks []piece
}

// read looks for tests in a file that is known to be one, or that the runner would collect.
func read(path string, content []byte, test bool) *source {
	s := &source{path: path, lang: otherFiles, partner: map[int]int{}}
	if i := slices.IndexFunc(languages, func(l language) bool { return l.files.in(path) }); i >= 0 {
		s.lang = languages[i]
	} else if !settingsFiles.in(path) {
		return s
	}
	s.text = clean(content)
	code, bare := []byte(s.text), []byte(s.text)
	for _, m := range ("(" + s.lang.comment + ")|" + s.lang.text).all(s.text) {
		if m[2] < 0 {
			from := m[0] + strings.IndexAny(s.text[m[0]:], "\"'`/<") + 1
			copy(bare[from:], strings.Repeat("_", max(0, m[1]-1-from)))
			continue
		}
		for i := m[0]; i < m[1]; i++ {
			if code[i] != '\n' {
				code[i], bare[i] = ' ', ' '
			}
		}
	}
	s.code, s.bare = string(code), string(bare)
	var open []int
	for i, c := range bare {
		if c == '(' || c == '[' || c == '{' {
			open = append(open, i)
		} else if last := len(open) - 1; last >= 0 && (c == ')' || c == ']' || c == '}') {
			s.partner[i], s.partner[open[last]], open = open[last], i, open[:last]
		}
	}
	if s.lang.files != "" && (test || s.lang.collected.in(path) || s.lang.collected == "" && s.lang.testMark.inLines(s.bare) != nil) {
		s.findTests()
		s.findChecks()
	}
	return s
}

func clean(content []byte) string {
	return strings.ReplaceAll(string(plain.Decode(content)), "\r\n", "\n")
}

func (s *source) line(at int) int { return strings.Count(s.text[:at], "\n") + 1 }

func (s *source) lineStart(at int) int { return strings.LastIndexByte(s.bare[:at], '\n') + 1 }

// lineEnd finds the end of the line, or of a later one if a bracket is open until there.
func (s *source) lineEnd(at int) int {
	for ; at < len(s.bare) && s.bare[at] != '\n'; at++ {
		at = max(at, s.partner[at])
	}
	return at
}

// bareLine is the line that holds an offset.
func (s *source) bareLine(at int) string {
	line, _, _ := strings.Cut(s.bare[s.lineStart(at):], "\n")
	return line
}

// above finds the start of the line of code before this one, or of an earlier one if a bracket is open from there.
func (s *source) above(at int) int {
	at = len(strings.TrimRight(s.bare[:s.lineStart(at)], " \t\n"))
	for ; at > 0 && s.bare[at-1] != '\n'; at-- {
		if other, ok := s.partner[at-1]; ok && other < at-1 {
			at = other + 1
		}
	}
	return at
}

func (s *source) indent(at int) int {
	rest := s.bare[s.lineStart(at):]
	return len(rest) - len(strings.TrimLeft(rest, " \t"))
}

// end finds where a statement or declaration ends: it takes in what is bracketed, and what is indented under it.
func (s *source) end(at int) int {
	indent := s.indent(at)
	for {
		at = s.lineEnd(at)
		rest := strings.TrimLeft(s.bare[at:], " \t\n")
		next := len(s.bare) - len(rest)
		switch {
		case rest == "" || s.indent(next) < indent:
			return at
		case s.indent(next) == indent && strings.TrimSpace(s.bareLine(next)) == "end":
			return next + len("end")
		case s.indent(next) == indent && strings.TrimSpace(s.bareLine(next)) != "{":
			return at
		}
		at = next
	}
}

// around lists the starts of the lines that an offset is indented under, from the nearest out to a limit.
func (s *source) around(at, limit int) []int {
	var found []int
	for indent := s.indent(at); indent > 0 && s.lineStart(at) > limit; {
		at = s.lineStart(s.lineStart(at) - 1)
		if line := strings.TrimSpace(s.bareLine(at)); line != "" && line != "{" && s.indent(at) < indent {
			found, indent = append(found, at), s.indent(at)
		}
	}
	return found
}

// items splits what is inside a bracket at its commas.
func (s *source) items(open int) []piece {
	var found []piece
	for from, i, end := open+1, open+1, s.partner[open]; i <= end; i++ {
		if i < end && s.bare[i] != ',' {
			i = max(i, s.partner[i])
			continue
		}
		if p := s.piece(from, i); p.key != "" {
			found = append(found, p)
		}
		from = i + 1
	}
	return found
}

// A piece is a stretch of code. Its key stays the same when a formatter rewrites it.
type piece struct {
	at        int
	code, key string
}

func (s *source) piece(from, to int) piece {
	code := strings.TrimLeft(s.code[from:to], " \t\n")
	return piece{to - len(code), code, keyOf(code)}
}

var unformat = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("'", `"`, ";", "", ",)", ")", ",]", "]", ",}", "}")
})

func keyOf(code string) string {
	return strings.TrimSuffix(unformat().Replace(strings.Join(strings.Fields(code), "")), ",")
}

// shown is a piece as a message quotes it.
func (p piece) shown() string {
	return "`" + plain.Clip(strings.Join(strings.Fields(p.code), " "), 70) + "`"
}

// without returns the pieces that are left when each of the others has cancelled one with its key.
func without(pieces, others []piece) []piece {
	count := map[string]int{}
	for _, p := range others {
		count[p.key]++
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { count[p.key]--; return count[p.key] >= 0 })
}

// share is the part of the words that are among the others, from 0 to 1.
func share(words, others []string) float64 {
	has, n := map[string]bool{}, 0
	for _, w := range others {
		has[w] = true
	}
	for _, w := range words {
		if has[w] {
			n++
		}
	}
	return float64(n) / float64(max(1, len(words)))
}
