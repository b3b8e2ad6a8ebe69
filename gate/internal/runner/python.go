package runner

import (
	"cmp"
	"strings"
)

func pytestSigns() []sign {
	const result = `(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)`
	return []sign{
		{starts: "=", has: " test session starts ", pattern: `^=`, read: func(r *run, _ []string) { r.started = true }},
		{
			starts: "=|no tests ran|" + digit, has: " in ", read: pytestSummary,
			pattern: `^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$`,
		},
		{starts: "==", pattern: `^=+ (.+) =+$`, read: func(r *run, m []string) {
			r.endFailure()
			if r.part = inProgress; m[1] == "FAILURES" || m[1] == "ERRORS" {
				r.part = inFailures
			}
		}},
		{starts: "_", pattern: `^_+ (.*[^_ ].*) _+$`, read: pytestFailure},
		{starts: "-", has: "- Captured ", read: failureEnded},
		{starts: "ImportError while loading conftest", read: loadFailed},
		{starts: "ERROR: not found: |ERROR: file or directory not found: ", read: foundNothing},
		// The short summary, and -v with xdist.
		{
			starts: "PASSED |FAILED |ERROR |XFAIL |XPASS |[gw", has: "::", read: pytestResult,
			pattern: `^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?` + result + ` (\S+::[^\s\[]+(?:\[.*?\])?)(?: - (.*)| .*)?$`,
		},
		{has: ".py::", pattern: `^(\S+::[^\s\[]+(?:\[.*\])?)(?: <- \S+)? ` + result + `\b`, read: func(r *run, m []string) {
			r.testOnce(outcomeOf(m[2]), m[1])
		}},
	}
}

func pytestFailure(r *run, match []string) {
	if r.part != inFailures {
		return
	}
	r.beginFailure()
	r.tracebacks = true
	switch title := match[1]; {
	case strings.HasPrefix(title, "ERROR collecting "):
		r.unloaded++
		r.seen.BuildFailed = true
	case strings.HasPrefix(title, "ERROR at teardown "):
		r.seen.Uncounted = true // the summary counts this test twice
	}
}

func pytestResult(r *run, match []string) {
	result := outcomeOf(match[1])
	r.testOnce(result, match[2])
	if result == failed && !r.tracebacks && !strings.HasPrefix(match[0], "[gw") {
		r.beginFailure()
		r.stream.failure.read(match[3])
		r.endFailure()
	}
}

func pytestSummary(r *run, match []string) {
	list := match[1]
	r.end(before(list, "passed"), before(list, "failed", "error", "errors")-r.unloaded, before(list, "skipped", "xfailed", "xpassed"))
}

func unittestSigns() []sign {
	const result = `(ok|FAIL|ERROR|skipped|expected failure|unexpected success)(?: ['"].*)?$`
	return []sign{
		{starts: "Ran ", pattern: `^Ran (\d+) tests? in [\d.]+s$`, read: func(r *run, m []string) {
			r.endFailure()
			if r.ran, r.part, r.started = number(m[1]), inSummary, true; r.ran == 0 {
				r.count(0, 0, 0)
			}
		}},
		{starts: "OK|FAILED (|NO TESTS RAN", pattern: `^(?:OK|FAILED|NO TESTS RAN)(?: \(([a-z =\d,]+=\d+)\))?$`, read: unittestSummary},
		{starts: "FAIL: |ERROR: ", pattern: `^\w+: (\S+) \(([\w.]+)\)`, read: unittestFailure},
		{starts: "File ", has: "loader.py", pattern: `unittest[/\\]loader\.py", line \d+, in loadTestsFromName$`, read: loadFailed},
		{starts: ".|s.|ss|sx|x.|xs|xx", pattern: `^[.sxuEF]+$`, read: func(r *run, m []string) { r.dots = strings.Count(m[0], ".") }},
		{starts: "test", has: " (", pattern: `^(\w+) \(([\w.]+)\)(?: \.\.\. (?:` + result + `)?.*)?$`, read: func(r *run, m []string) {
			r.last = strings.Clone(unittestName(m[1], m[2]))
			unittestResult(r, m[3])
		}},
		// A test with a docstring has its result on the next line.
		{has: " ... ", pattern: `^\S.* \.\.\. ` + result, read: func(r *run, m []string) { unittestResult(r, m[1]) }},
	}
}

// unittestName is the same before and since Python 3.11, which began to repeat the method in the brackets.
func unittestName(method, place string) string {
	return strings.TrimSuffix(place, "."+method) + "." + method
}

func unittestResult(r *run, word string) {
	if word == "" || r.last == "" {
		return
	}
	if result := outcomeOf(word); result != failed { // a failure is named again below
		r.test(result, r.last)
	}
	r.last = ""
}

func unittestFailure(r *run, match []string) {
	r.beginFailure()
	switch method, place := match[1], match[2]; {
	case strings.HasPrefix(place, "unittest.loader."):
		r.unloaded++
		r.seen.BuildFailed = true
	case strings.HasPrefix(method, "setUp"), strings.HasPrefix(method, "tearDown"):
		r.seen.Uncounted = true
	default:
		r.testOnce(failed, unittestName(method, place))
	}
}

// unittestSummary works out the passes, which are not given. The figures that are given count subtests and whole
// classes too, so the names and the line of progress are the better guide where there are any.
func unittestSummary(r *run, match []string) {
	if r.part != inSummary {
		return
	}
	fails := cmp.Or(r.seen.Failed, after(match[1], "failures", "errors")-r.unloaded) + after(match[1], "unexpected successes")
	skips := after(match[1], "skipped", "expected failures")
	r.end(max(r.ran-r.unloaded-fails-skips, r.seen.Passed, min(r.dots, r.ran)), fails, skips)
}
