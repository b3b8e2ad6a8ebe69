package suspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

// A block is a test, another function, or a group of them.
type block struct {
	*source
	name string
	// Its annotations begin at start, its declaration at at, and what follows its name at body.
	start, at, body, end int
	parent               *block
	isTest, isGroup      bool
	called               bool // it is declared by a call, as in it("adds", ...)
}

func (s *source) findTests() {
	for i, p := range []pattern{s.lang.function, s.lang.testCall, s.lang.group} {
		for _, m := range p.inLines(s.bare) {
			b := s.blockAt(m)
			b.isGroup = i == 2
			b.isTest = i == 1 && b.name != "" || i == 0 && b.namedOrMarkedAsTest()
			s.blocks = append(s.blocks, b)
		}
	}
	slices.SortFunc(s.blocks, func(a, b *block) int { return a.at - b.at })
	var last *block
	for _, b := range s.blocks {
		for b.parent = last; b.parent != nil && b.parent.end <= b.at; {
			b.parent = b.parent.parent
		}
		b.isTest = b.isTest && (b.parent == nil || b.parent.isGroup || b.called && !b.parent.isTest)
		if last = b; b.isTest {
			s.tests = append(s.tests, b)
		}
	}
}

func (s *source) blockAt(match []int) *block {
	b := &block{source: s, start: match[0], at: match[0], body: match[1], end: s.end(match[0]), called: true}
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			b.name, b.body, b.called = strings.Trim(s.code[match[i]:match[i+1]], "`"), match[i+1], false
		}
	}
	if b.called {
		from := match[1] - 1
		if end := s.partner[from]; end > from && strings.HasPrefix(s.bare[end:], ")(") { // it.each(cases)("name", ...)
			from = end
		} else if s.bare[from] == '`' {
			from += max(0, strings.Index(s.bare[from:b.end], "`(")) + 1
		}
		b.end = max(b.end, from)
		if m := pattern(`\A[\s()]*(?:["'\x60](_*)["'\x60]|([\w.:]+)(?:,|\)? do)|(\{.*|o$))`).all(s.bare[from:b.end]); m != nil {
			to := max(m[0][3], m[0][5], m[0][7])
			b.name, b.body = s.code[from+max(m[0][2], m[0][4], m[0][6]):from+to], from+to
		}
	}
	for b.start > 0 && annotation.in(s.bareLine(s.above(b.start))) && s.lineEnd(s.above(b.start)) < b.start {
		b.start = s.above(b.start)
	}
	return b
}

func (b *block) namedOrMarkedAsTest() bool {
	head := b.bare[b.start:b.body]
	switch {
	case strings.HasSuffix(b.path, ".php"): // its mark may be in a comment
		head = b.text[b.above(b.start):b.body]
	case b.name == "TestMain" || strings.Contains(head, "fixture"):
		return false
	case strings.HasPrefix(b.name, "Example") && !exampleOutput.in(b.text[b.at:b.end]):
		return false
	}
	return b.lang.testName.in(b.name) || b.lang.testMark.in(head)
}

// fullName tells apart tests of the same name in different groups.
func (b *block) fullName() string {
	if b.parent == nil {
		return b.name
	}
	return b.parent.fullName() + "/" + b.name
}

func (b *block) title() string { return "test " + piece{code: b.name}.shown() }

func (b *block) words() []string { return word.texts(b.code[b.body:b.end]) }

// own picks the pieces that lie in the block.
func (b *block) own(pieces []piece) []piece {
	return lists.Filter(pieces, func(p piece) bool { return b.start <= p.at && p.at < b.end })
}

// holder is the innermost block around an offset, or nil.
func (s *source) holder(at int) *block {
	for _, b := range slices.Backward(s.blocks) {
		if b.start <= at && at < b.end {
			return b
		}
	}
	return nil
}

// runs reports whether the runner would pick the test up, going by the names of its file and class.
func (b *block) runs() bool {
	if p := b.parent; p != nil && strings.HasSuffix(b.path, ".py") && !pattern(`class (?:Test|\w+\()`).in(p.bareLine(p.at)) {
		return false
	}
	return b.lang.collected == "" || b.lang.collected.in(b.path)
}

// replaced reports whether a later function of the same name takes this one's place.
func (b *block) replaced() bool {
	return b.lang.redefines && !b.called && slices.ContainsFunc(b.blocks, func(o *block) bool {
		return o.at > b.at && o.name == b.name && o.parent == b.parent && !o.called
	})
}

const (
	condition pattern = `(?i)if\b|unless|\belse\b|\bcase\b|except|catch|rescue|assume|importorskip|cfg_attr|abled(?:On|For|In)|xfail\(\w+[^=\w]|skip: [^t"']|\A\s*@(?-i:[a-z]\w*)$`
	always    pattern = `(?i)if\(? ?\(?(?:true|1)\b[,:) ]|assumeTrue\(false|@skip$`
	leaves    pattern = `(?:^|[:{)] )[ \t]*(?:return(?: None| Ok\(\(\)\))?|continue)(?: (?:if|unless) .*|;? ?\}?)[ \t]*$`
	closure   pattern = `\bfunc\b|\bfunction\b|=> ?\{|\bdef |\| ?\{|-> ?\{`
	setUp     pattern = `(?i)^(?:set_?up\w*|TestMain|init)$`
)

// skips lists what keeps the test, or its later assertions, from running.
func (b *block) skips() []piece {
	found := lists.Filter(b.marks, func(p piece) bool {
		h := b.holder(p.at)
		if b.start <= p.at && p.at < b.end {
			return true
		} else if h != nil && setUp.in(h.name) {
			h = h.parent
		}
		return h == nil || h.isGroup && h.start <= b.start && b.end <= h.end
	})
	checks := b.own(b.checks)
	for _, m := range leaves.inLines(b.bare[b.at:b.end]) {
		at := b.at + m[1]
		nested := slices.ContainsFunc(b.around(at, b.at), func(line int) bool {
			return line > b.body && closure.in(b.bareLine(line)) && !strings.Contains(b.bareLine(line), ".Run(")
		})
		// A return that follows a check in the same branch only ends a case that has been judged.
		branch := slices.Concat(b.around(at, b.at), []int{b.at})[0]
		judged := branch > b.body && slices.ContainsFunc(checks, func(c piece) bool { return branch <= c.at && c.at < at })
		if !nested && !judged && len(checks) > 0 && checks[len(checks)-1].at > at {
			found = append(found, b.piece(b.lineStart(at), at))
		}
	}
	return found
}

// unconditional reports whether a skip holds on every machine.
func (b *block) unconditional(skip piece) bool {
	context := b.bare[b.lineStart(skip.at):b.lineEnd(skip.at)]
	context, _, _ = strings.Cut(context, "=>")
	for _, line := range b.around(skip.at, cmp.Or(b.holder(skip.at), &block{}).at) {
		context += b.bareLine(line)
	}
	if strings.HasPrefix(skip.code, "//") {
		return pattern(`\b(?:ignore|never|false)\b`).in(skip.code)
	}
	return always.in(context) || !condition.in(context)
}

// hollow says why a test proves nothing, or returns "".
func (b *block) hollow() string {
	body := b.bare[b.body:b.end]
	switch {
	case slices.ContainsFunc(b.skips(), b.unconditional):
		return "is always skipped"
	case len(b.own(b.checks)) > 0:
		return ""
	case len(b.own(b.idle)) > 0:
		return "has only assertions that cannot fail, such as " + b.own(b.idle)[0].shown()
	case pattern(`\A["'\x60]?,?(?:async|function|do)?(?:\([^()]*\))?(?:=>|->\w+|:void|throws\w+)?(?:[:{}),."_]|pass|end|return)*\z`).in(keyOf(body)):
		return "is empty"
	case mayFail.in(body) || promise.in(b.text[b.start:b.end]):
		return ""
	}
	return "asserts nothing"
}
