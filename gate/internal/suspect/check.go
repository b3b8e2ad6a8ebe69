package suspect

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	exampleOutput pattern = `^\s*// (?:Unordered o|O)utput:`
	reportsIf     pattern = `\A(?:\}else)?if`
	annotation    pattern = `\A\s*(?:@|#\[|\[[A-Z])`
	buildTag      pattern = `^//go:build .*`
	// table, parameters and each end at the bracket that opens a list of cases.
	table pattern = `(?:(?i:\b\w*(?:cases|tests|table|examples|scenarios))(?:: [^=\n]+)? :?= &?(?:vec!)?|\bfor .*\b(?:in|of) &?)[\[(]|` +
		`(?:(?i:cases|tests|table|tt) :?= |range )(?:\[\]|map\[\w+\])(?:struct ?\{.*?\}|[\w.*]+)\{|^\s*\}\{|Source\([\w =]*\{`
	parameters pattern = `parametrize\(\s*(?:"_*"|'_*'|[(\[][^)\]]*[)\]]),\s*[\[(]`
	each       pattern = `\.each\(\s*\[`
	rowMark    pattern = `^[ \t]*(?:\[(?:InlineData|TestCase|DataRow)|#\[(?:case|test_case|TestWith))\(`
	imports    pattern = `^[ \t]*(?:import\b|from \S+ import\b|use |using [\w. =]+;|require(?:_relative)?[ (]["']|(?:const|let|var) (?:\w+|\{[^{}]*\}) = require\()`
)

// findChecks finds the file's assertions, rows of cases and skips.
func (s *source) findChecks() {
	s.findSkips(s.lang.skip)
	for _, m := range buildTag.inLines(s.text) {
		s.marks = append(s.marks, piece{m[0], s.text[m[0]:m[1]], "build"})
	}
	matches := assertion.inLines(s.bare)
	// A call of a helper that asserts is an assertion too.
	var helpers []string
	for _, b := range s.blocks {
		if !b.isTest && !b.isGroup && !b.called && slices.ContainsFunc(matches, func(m []int) bool { return b.body <= m[0] && m[0] < b.end }) {
			helpers = append(helpers, regexp.QuoteMeta(b.name))
		}
	}
	if len(helpers) > 0 {
		matches = append(matches, pattern(`\b(?:`+strings.Join(helpers, "|")+`)\(`).inLines(s.bare)...)
		slices.SortFunc(matches, slices.Compare)
	}
	s.addAssertions(matches)
	for _, m := range exampleOutput.inLines(s.text) {
		s.checks = append(s.checks, piece{m[1], "// Output:", "output"})
	}
	for _, m := range slices.Concat(table.inLines(s.bare), parameters.all(s.bare), each.all(s.bare)) {
		s.rows = append(s.rows, s.items(m[1]-1)...)
	}
	for _, m := range rowMark.inLines(s.bare) {
		s.rows = append(s.rows, s.piece(m[0], s.lineEnd(m[0])))
	}
}

func (s *source) findSkips(skip pattern) {
	for _, m := range skip.inLines(s.bare) {
		from := s.lineStart(m[0])
		line := s.bareLine(from)
		// A skip that is given a name, as in "slow = pytest.mark.skipif(...)", counts where the name is used.
		if name := pattern(`\A(?:const )?(\w+) = `).re().FindStringSubmatch(line); name != nil && name[1] != "pytestmark" && name[1] != "__test__" {
			if skip == s.lang.skip {
				s.findSkips(pattern(`^\s*@` + name[1] + `\b|^pytestmark = .*\b` + name[1] + `\b`))
			}
		} else if annotation.in(line) {
			s.marks = append(s.marks, s.piece(from, s.lineEnd(from)))
		} else if !imports.in(line) {
			s.marks = append(s.marks, s.piece(from, from+len(line)))
		}
	}
}

func (s *source) addAssertions(matches [][]int) {
	last := -1
	for _, m := range matches {
		from, h := s.lineStart(m[0]), s.holder(m[0])
		if from == last || h != nil && !h.called && h.at <= m[0] && m[0] < h.body && !h.lang.testMark.in(s.bareLine(from)) || imports.in(s.bareLine(from)) {
			continue
		}
		last = from
		to, around := s.end(m[0]), []int{from}
		if h != nil {
			around = append(around, s.around(from, h.at)...)
		}
		check := s.piece(from, to)
		// Where a test only reports a failure, as in Go, the assertion is the condition that leads there.
		if pattern(`\.(?:Error|Fatal|Fail)|\bfail\(`).in(s.bare[m[0]:m[1]]) {
			if i := slices.IndexFunc(around[:min(2, len(around))], func(at int) bool { return pattern(`\bif\b`).in(s.bareLine(at)) }); i >= 0 {
				check = s.piece(around[i], around[i]+len(s.bareLine(around[i])))
			}
		}
		if tautology(check.key) || slices.ContainsFunc(around, s.disarms) {
			s.idle = append(s.idle, check)
		} else {
			s.checks = append(s.checks, check)
		}
	}
}

// disarms reports whether a line opens a block that never runs, or whose failures are caught and dropped.
func (s *source) disarms(line int) bool {
	if pattern(`\bif \(?(?:false|False|0)\b(?:\)|:| \{| &&| and|$)|suppress\((?:Assertion|Base)?E(?:rror|xception)`).in(s.bareLine(line)) {
		return true
	} else if !pattern(`\A\s*try\b`).in(s.bareLine(line)) {
		return false
	}
	rest := s.bare[line:s.end(min(len(s.bare), len(s.bare)-len(strings.TrimLeft(s.bare[s.end(line):], " \t\n"))))]
	m := pattern(`\bexcept(?::| .*\b(?:AssertionError|Exception|BaseException)\b)|\bcatch ?(?:\{|\(\w+\)|\(.*\b(?:Throwable|Assert\w+|Exception)\b)`).all(rest)
	if m == nil {
		return false
	}
	handler := s.bare[line+m[0][1] : max(line+m[0][1], s.end(line+m[0][0]))]
	return !assertion.in(handler) && !mayFail.in(handler)
}

// tautology reports whether the key of an assertion holds whatever the code does.
func tautology(key string) bool {
	const value, constant = `([\w.$"]+)`, `(?:[tT]rue|1|!false|notFalse)`
	if pattern(`(?i:assert(?:!|\.ok|\.?(?:is)?true|_true)?|require\.True)\(?(?:t,)?` + constant + `(?:\)?$|,["f])|expect\(` + constant + `\)\.toBeTruthy|(?:\|\|true|orTrue)\)?$|^iffalse|&&false\{`).in(key) {
		return true
	}
	for _, p := range []pattern{
		`(?:assert!?\(?|^if)` + value + `(?:={2,3}|!=)` + value + `(?:\)?$|,|\{)`,
		`(?i:equals?|_eq!|same)\(?(?:t,)?` + value + `,` + value + `(?:\)?$|,")`,
		`(?:expect|assertThat)\(` + value + `\)\.(?:toBe|to(?:Strict)?Equal|to\.equal|toeq|isEqualTo)\(?` + value + `\)?$`,
	} {
		if m := p.re().FindStringSubmatch(key); m != nil && m[1] == m[2] {
			return true
		}
	}
	return false
}

// exact reports whether an assertion compares with one value, and vague whether many values would satisfy it.
func exact(p piece) bool {
	if reportsIf.in(p.key) {
		return pattern(`!=|![\w.]*Equal`).in(p.key) && !pattern(`!=nil\{|&&`).in(p.key)
	}
	return !vague(p) && pattern(`(?i)==|equal|_eq\b|\.to_?eq|toBe\(|same|\.is\(|match=|(?:raises|throws?\w*)[(<]\w`).in(p.key) && !pattern(`(?i)[(,=](?:true|false)\b`).in(p.key)
}

func vague(p piece) bool {
	if reportsIf.in(p.key) {
		return pattern(`==(?:nil|0|"")|[<>]|Contains|HasPrefix|!=.*&&`).in(p.key) && !pattern(`!=.*\|\||\|\|.*!=`).in(p.key)
	}
	return pattern(`(?i)not_?(?:be_?)?(?:nil|null|none|empty|zero|equal)|assert_ne|truthy|toBeDefined|\.not\.|not_to|greater|less|contain|assertIn\(|instance_?of|isinstance|`+
		`is_(?:ok|some)|expect\.any|toThrow\(\)|raises\((?:Base)?Exception\)|\.toHaveBeenCalled\(\)`).in(pattern(double).re().ReplaceAllString(p.key, `""`)) ||
		pattern(`\A\s*(?:self\.|\$this->)?(?:assert(?:!|True|\.ok)?|[aA]ssert\.(?:Is)?True)[ (](?:[^=]*\z|.*(?:!=| [<>]=? | or |\|\|))`).in(pattern(quoted).re().ReplaceAllString(p.code, `""`))
}

// tolerance is how far from its expected value an assertion lets a number be. It is 0 for any other assertion.
func tolerance(p piece) float64 {
	const number = `(\d[\d.]*(?:e-?\d+)?)`
	if m := pattern(`(?:places=|toBeCloseTo\(.*,)(-?\d+)`).re().FindStringSubmatch(p.key); m != nil {
		digits, _ := strconv.Atoi(m[1])
		return math.Pow10(-digits)
	}
	m := pattern(`(?i)(?:abs|rel|tol|tolerance|delta|epsilon)[=:]` + number + `|(?:within|offset)\(` + number + `|abs\(.*\)[<>]=?` + number +
		`|(?:delta|epsilon|closeTo|assertEquals)\(.*,.*,` + number + `[fd]?\)`).re().FindStringSubmatch(p.key)
	switch {
	case m != nil:
		n, _ := strconv.ParseFloat(strings.Join(m[1:], ""), 64)
		return n
	case strings.Contains(p.key, "toBeCloseTo("):
		return 1e-2
	case pattern(`approx\(|AlmostEqual\(`).in(p.key):
		return 1e-6
	}
	return 0
}
