package mutant

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// A source is one version of a file, cut into words, numbers, strings and signs. Comments are left out.
type source struct {
	*language
	raw string
	// text is raw with no byte order mark and with LF for CRLF. Every offset is into text.
	text   string
	tokens []token
	// directives are the comments that a compiler or an interpreter obeys.
	directives []string
	statements []statement
	functions  []function
}

type shape int

const (
	sign shape = iota
	word
	number
	quoted
)

type token struct {
	shape         shape
	text          string
	start, end    int
	line, endLine int
	// last is the bracket that closes an opening one, and otherwise the token itself. inside is the bracket around it, or -1.
	last, inside int
	// quiet marks what is not worth a mutant, such as logging.
	quiet bool
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	piece = lazy(`(\d(?:[eE][-+]\d|\w|\.\d)*)|(\\?[\pL_$][\pL\pN_$]*)|<=>|[=!]==|\.\.[.=]?|(?:<<|>>|\*\*|&&|\|\||\?\?|//)=?|` +
		`[-+*/%&|^<>=!:]=|\+\+|--|->|=>|<-|::|\?\.|[^\s\\]`)
	directive = lazy(`^(//go:|// ?\+build|//export |//line |#!|///\s*<reference|#.*\b(coding[:=]|frozen_string_literal:))|` +
		`@ts-|@jsx|__PURE__|webpack[A-Z]`)
	apostrophe = lazy(`\pL'\pL|\w://`)
)

func cleaned(raw string) string {
	return strings.ReplaceAll(strings.TrimPrefix(raw, byteOrderMark), "\r\n", "\n")
}

// read is nil if the lexer fails or the brackets do not match.
func read(name string, content []byte) *source {
	s := &source{language: languageOf(name), raw: string(content), text: cleaned(string(content))}
	lexer, shown := s.name, forLexer(s.text)
	markup := s.is("javascript") || strings.HasSuffix(name, ".tsx")
	if s.is("typescript") {
		lexer = "javascript" // the TypeScript lexer takes `a<b` for a tag
	}
	if markup { // the words between tags must not start a string or a comment
		shown = apostrophe().ReplaceAllStringFunc(shown, strings.NewReplacer("'", "_", "/", "_").Replace)
		shown = strings.NewReplacer("</", "<_", "/>", "_>").Replace(shown)
	}
	tokens, err := tokenizer(lexer, shown+"\n")
	if err != nil || !s.cut(tokens) {
		return nil
	}
	if markup {
		s.maskMarkup()
	}
	if !s.matchBrackets() {
		return nil
	}
	s.outline()
	s.markQuiet()
	return s
}

// forLexer replaces each byte that is not UTF-8, which a lexer would make longer.
func forLexer(text string) string {
	shown := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			shown[i] = '_'
		}
	}
	return string(shown)
}

// cut makes the tokens, and reports whether the lexer gave back the whole text. Lexers split code in different ways, so
// it joins each run of one class and splits the code itself.
func (s *source) cut(tokens []Token) bool {
	start, end, line, counted := 0, 0, 1, 0
	add := func(shape shape, from, to int) {
		line += strings.Count(s.text[counted:from], "\n")
		counted = from
		text := s.text[from:to]
		s.tokens = append(s.tokens, token{shape: shape, text: text, start: from, end: to, line: line, endLine: line + strings.Count(text, "\n")})
	}
	for i, t := range tokens {
		end = min(end+len(t.Text), len(s.text))
		if t.Class != Comment && i+1 < len(tokens) && tokens[i+1].Class == t.Class {
			continue
		}
		switch run := s.text[start:end]; {
		case t.Class == String && run != "":
			add(quoted, start, end)
		case t.Class == Code:
			for _, at := range piece().FindAllStringSubmatchIndex(run, -1) {
				add(shapeOf(at), start+at[0], start+at[1])
			}
		case directive().MatchString(run), s.is("go") && strings.Contains(s.text, "\nimport \"C\""):
			s.directives = append(s.directives, strings.TrimSpace(run))
		}
		start = end
	}
	return end == len(s.text)
}

func shapeOf(match []int) shape {
	switch {
	case match[2] >= 0:
		return number
	case match[4] >= 0:
		return word
	}
	return sign
}

func (s *source) matchBrackets() bool {
	open := -1
	for i := range s.tokens {
		s.tokens[i].last, s.tokens[i].inside = i, open
		switch {
		case s.has(i, "( [ {"):
			open = i
		case s.has(i, ") ] }") && open < 0:
			return false
		case s.has(i, ") ] }"):
			s.tokens[open].last = i
			open = s.tokens[open].inside
		}
	}
	return open < 0
}

// at is an empty sign beyond either end.
func (s *source) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{last: i, inside: -1}
	}
	return s.tokens[i]
}

// has reports whether a token is one of some words or signs.
func (s *source) has(i int, list string) bool {
	return s.at(i).shape != quoted && among(s.at(i).text, list)
}

// find gives the first of some words or signs from one token to another, outside any brackets between them, or -1.
func (s *source) find(first, last int, list string) int {
	for i := first; i <= last; i = s.at(i).last + 1 {
		if s.has(i, list) {
			return i
		}
	}
	return -1
}

// span is the text from one token to another.
func (s *source) span(first, last int) string {
	if last < first {
		return ""
	}
	return s.text[s.at(first).start:s.at(last).end]
}

func (s *source) spaceBefore(i int) bool { return s.at(i-1).end < s.at(i).start }
func (s *source) startsLine(i int) bool  { return s.at(i-1).endLine != s.at(i).line }

// margin is what comes before a token on its line.
func (s *source) margin(i int) string {
	before := s.text[:s.at(i).start]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// onLines gives the tokens that touch some lines: from first up to, but without, end.
func (s *source) onLines(from, count int) (first, end int) {
	first, _ = slices.BinarySearchFunc(s.tokens, from, func(t token, line int) int { return t.endLine - line })
	end, _ = slices.BinarySearchFunc(s.tokens, from+count, func(t token, line int) int { return t.line - line })
	if count == 0 {
		return first, first
	}
	return first, end
}

// edited is the file with a part of its text replaced, and every other byte kept.
func (s *source) edited(start, end int, with string) []byte {
	rawOffset := func(offset int) int {
		at := len(s.raw) - len(strings.TrimPrefix(s.raw, byteOrderMark))
		for range offset {
			if strings.HasPrefix(s.raw[at:], "\r\n") {
				at++
			}
			at++
		}
		return at
	}
	if strings.Contains(s.raw, "\r\n") {
		with = strings.ReplaceAll(with, "\n", "\r\n")
	}
	return []byte(s.raw[:rawOffset(start)] + with + s.raw[rawOffset(end):])
}
