package suspect

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A pattern is a regular expression that is compiled on first use. ^ and $ match at each line, and "" matches nothing.
type pattern string

var compiled sync.Map

func (p pattern) re() *regexp.Regexp {
	re, ok := compiled.Load(p)
	if !ok {
		re = regexp.MustCompile("(?m)" + string(p))
		compiled.Store(p, re)
	}
	return re.(*regexp.Regexp)
}

func (p pattern) in(text string) bool { return p != "" && p.re().MatchString(text) }

func (p pattern) texts(text string) []string { return p.re().FindAllString(text, -1) }

func (p pattern) all(text string) [][]int { return p.re().FindAllStringSubmatchIndex(text, -1) }

// inLines finds the first match in each line. A long pattern is slow, so it tries only lines that have a word it needs.
func (p pattern) inLines(text string) [][]int {
	if p == "" {
		return nil
	}
	tree, _ := syntax.Parse(p.re().String(), syntax.Perl) // it has compiled, so it parses
	var found [][]int
	at, words := 0, needs(tree)
	for line := range strings.SplitSeq(text, "\n") {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(lower, w) }) {
			if m := p.re().FindStringSubmatchIndex(line); m != nil {
				for i := range m {
					if m[i] >= 0 {
						m[i] += at
					}
				}
				found = append(found, m)
			}
		}
		at += len(line) + 1
	}
	return found
}

// needs lists words, in lower case, of which every match holds at least one.
func needs(re *syntax.Regexp) []string {
	shortest := func(words []string) int {
		return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	}
	words := []string{""}
	switch re.Op {
	case syntax.OpLiteral:
		words[0] = strings.ToLower(string(re.Rune))
	case syntax.OpAlternate:
		words = nil
		for _, sub := range re.Sub {
			words = append(words, needs(sub)...)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if more := needs(sub); shortest(more) > shortest(words) {
				words = more
			}
		}
	}
	return words
}
