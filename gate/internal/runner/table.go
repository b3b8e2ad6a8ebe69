package runner

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Name says which runner printed something.
type Name string

// The runners. Other is any that is known only by saying that it found no tests.
const (
	Go       Name = "go"
	Pytest   Name = "pytest"
	Unittest Name = "unittest"
	Jest     Name = "jest"
	Vitest   Name = "vitest"
	Node     Name = "node"
	Mocha    Name = "mocha"
	Cargo    Name = "cargo"
	Maven    Name = "maven"
	Gradle   Name = "gradle"
	Dotnet   Name = "dotnet"
	RSpec    Name = "rspec"
	PHPUnit  Name = "phpunit"
	Other    Name = "other"
)

// table has the lines that each runner prints. The first sign that fits a line takes it.
func table() []sign {
	return slices.Concat(
		of(Go, goSigns()), of(Cargo, cargoSigns()),
		of(Pytest, pytestSigns()), of(Unittest, unittestSigns()),
		of(Node, nodeSigns()), of(Vitest, vitestSigns()), of(Jest, jestSigns()),
		of(Maven, mavenSigns()), of(Gradle, gradleSigns()), of(Dotnet, dotnetSigns()),
		of(PHPUnit, phpunitSigns()), of(RSpec, rspecSigns()), of(Mocha, mochaSigns()),
	)
}

// A sign is one kind of line. Its first two fields are cheap tests, which keep most lines from the pattern.
type sign struct {
	// starts has what the line may start with after its indent, separated by "|". Empty allows anything.
	starts string
	// has is a text that the line must hold.
	has string
	// pattern is matched with the indent in place, so that a test's log of another run is not taken for a result.
	pattern string
	read    func(r *run, match []string)

	runner Name
	regexp func() *regexp.Regexp
}

const digit = "0|1|2|3|4|5|6|7|8|9"

func of(runner Name, signs []sign) []sign {
	for i := range signs {
		signs[i].runner, signs[i].regexp = runner, lazy(signs[i].pattern)
	}
	return signs
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// signsByFirstByte lists the signs that a line could be, each with a single start.
var signsByFirstByte = sync.OnceValue(func() *[256][]*sign {
	var index [256][]*sign
	for _, sign := range table() {
		for start := range strings.SplitSeq(sign.starts, "|") {
			one := sign
			one.starts = start
			for first := range index {
				if start == "" || int(start[0]) == first {
					index[first] = append(index[first], &one)
				}
			}
		}
	}
	return &index
})

// match takes a line with and without its indent.
func (s *sign) match(line, text string) []string {
	if !strings.HasPrefix(text, s.starts) || !strings.Contains(text, s.has) {
		return nil
	}
	return s.regexp().FindStringSubmatch(line)
}

// before sums the figures that come before any of these words, in a list such as "1 failed, 2 passed".
func before(list string, words ...string) int {
	sum, fields := 0, strings.Fields(strings.ReplaceAll(list, ",", " "))
	for i := 1; i < len(fields); i++ {
		if slices.Contains(words, fields[i]) {
			sum += number(fields[i-1])
		}
	}
	return sum
}

// after sums the figures that come after any of these labels, in a list such as "Failed: 1, Passed: 2" or "errors=1".
func after(list string, labels ...string) int {
	sum := 0
	for item := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' || c == '.' }) {
		if i := strings.IndexAny(item, ":="); i > 0 && slices.Contains(labels, strings.ToLower(strings.TrimSpace(item[:i]))) {
			sum += number(strings.TrimSpace(item[i+1:]))
		}
	}
	return sum
}
