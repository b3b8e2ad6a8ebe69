package runner

import (
	"strconv"
	"strings"
)

func goSigns() []sign {
	return []sign{
		{starts: "=== RUN ", read: func(r *run, _ []string) { r.started, r.verbose = true, true }},
		// What a test prints without a line ending comes before its result, on the same line.
		{has: "--- ", pattern: `^( ?).*?--- (PASS|FAIL|SKIP): (\S+) \(\d`, read: goTest},
		{starts: "ok ", has: "\t", pattern: `^ok +\t\S+\s+(?:\(cached\)|[\d.]+s)(.*)`, read: goPassed},
		{starts: "ok ", pattern: `^ok +\S+ +(?:\(cached\)|[\d.]+s)( +(?:coverage:|\[no tests).*)?$`, read: goPassed},
		{starts: "FAIL", has: " failed]", pattern: `^FAIL\s+\S+ \[(build|setup) failed\]`, read: buildFailed},
		{starts: "FAIL\t", pattern: `^FAIL\t\S+\t[\d.]+s`, read: func(r *run, _ []string) {
			r.failedBy(otherError)
			r.seen.Uncounted = !r.verbose || r.seen.Failed == 0
			r.end(r.seen.Passed, r.seen.Failed, r.seen.Skipped)
		}},
		{starts: "?", has: "[no test files]", pattern: `^\?`, read: foundNothing},
		{has: "\tcoverage: 0.0%", pattern: `^\t\S+\t+coverage: `, read: foundNothing}, // the same, with -cover
		{starts: "testing: warning: no tests to run", pattern: `^testing`, read: func(r *run, _ []string) {
			r.seen = Report{} // a test passes when a filter matches none of its subtests
			r.countSeen()
		}},
		{starts: "Benchmark", has: " ns/op", read: func(r *run, _ []string) { r.seen.Uncounted = true }},
		{has: ".go:", pattern: `^\S+\.go:\d+:\d+: (.*)`, read: compilerError(
			`^too many errors$|^undefined: | undefined \(type |^unknown field |^no required module provides |^package \S+ is not in |^cannot find (package|module)|^no non-test Go files|\(missing method `)},
	}
}

func goTest(r *run, match []string) {
	indent, result, name := match[1], outcomeOf(match[2]), match[3]
	if indent != "" && !strings.Contains(name, "/") {
		return // a test's log of another run
	}
	r.started = true
	if r.test(result, name); result == failed {
		r.failedBy(assertion)
	} else {
		r.verbose = true
	}
}

func goPassed(r *run, match []string) {
	if !r.verbose && !r.stream.events && !strings.Contains(match[1], "[no tests to run]") {
		r.seen.Uncounted = true
	}
	r.end(r.seen.Passed, r.seen.Failed, r.seen.Skipped)
}

// goEvent reads a line of `go test -json`, whose events hold the text of `go test -v`. It takes the fields without
// decoding the whole, which is several times as fast and works on a line that was cut short.
func (r *Reader) goEvent(line string) bool {
	action, pkg := field(line, `"Action":"`), field(line, `"Package":"`)
	if action == "" || pkg == "" && action != "build-output" {
		return false
	}
	s := r.stream(pkg)
	switch action {
	case "output", "build-output":
		if _, quoted, ok := strings.Cut(line, `"Output":`); ok {
			quoted, _ = strconv.QuotedPrefix(quoted)
			text, _ := strconv.Unquote(quoted)
			s.events = true
			r.read(s, visible(text))
			s.events = false
		}
	case "pass", "fail", "skip":
		if s != &r.main && field(line, `"Test":"`) == "" {
			s.addUnfinished(&r.total, &r.causes)
			delete(r.streams, pkg)
		}
	}
	return true
}

func field(line, key string) string {
	_, rest, _ := strings.Cut(line, key)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}
