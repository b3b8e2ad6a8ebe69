package runner

import "strings"

func vitestSigns() []sign {
	const file = `((?:\|[^|]+\| +)?\S+\.[cm]?[jt]sx?`
	return []sign{
		{starts: "Test Files ", pattern: `^ *Test Files  `, read: ignore},
		{starts: "Tests ", pattern: `^ +Tests  (no tests|\d+ .*\(\d+\))$`, read: func(r *run, m []string) {
			r.end(before(m[1], "passed"), before(m[1], "failed"), before(m[1], "skipped", "todo", "expected"))
		}},
		{starts: "No test files found", pattern: `^No test files found(, exiting|$)`, read: foundNothing},
		{starts: "⎯", pattern: `^(?:⎯)+(?: (Failed Tests|Failed Suites|Unhandled Errors) )?`, read: func(r *run, m []string) {
			switch r.endFailure(); m[1] {
			case "Failed Tests":
				r.part = inFailures
			case "Failed Suites":
				r.part, r.seen.Uncounted = inSkips, true
			case "Unhandled Errors":
				r.failedBy(otherError)
			}
		}},
		{starts: "FAIL  ", pattern: `^ FAIL  +(.*?)( \[ .* \])?$`, read: func(r *run, m []string) {
			if r.part == inProgress { // jest's, in colour
				r.endFailure()
				return
			}
			if !r.stream.failure.open { // tests that failed alike share one message
				r.beginFailure()
			}
			if m[2] != "" {
				r.seen.BuildFailed = true
			} else if r.part == inFailures {
				r.testOnce(failed, m[1])
			}
		}},
		{starts: "✓ |↓ |□ ", has: " > ", pattern: `^ +(\S+) +` + file + ` > .*?)(?: \d+ms)?$`, read: func(r *run, m []string) {
			r.test(outcomeOf(m[1]), m[2])
		}},
	}
}

// jestSigns name a test without its groups, since the list of results gives them only as headings.
func jestSigns() []sign {
	return []sign{
		{starts: "Test Suites: |PASS |FAIL ", read: failureEnded},
		{starts: "Tests: ", pattern: `^Tests: +((?:\d+ \w+, )*\d+ total)$`, read: func(r *run, m []string) {
			r.end(before(m[1], "passed"), before(m[1], "failed"), before(m[1], "skipped", "todo"))
		}},
		{starts: "No tests found", pattern: `^No tests found(, exiting| related to)`, read: foundNothing},
		{starts: "● Test suite failed to run", read: loadFailed},
		{starts: "● Console", pattern: `^ *● Console$`, read: failureEnded},
		{starts: "● ", pattern: `^  ● (?:.* › )?(.*)`, read: func(r *run, m []string) {
			r.beginFailure()
			r.testOnce(failed, m[1])
		}},
		{starts: "✓ |√ |○ |✎ ", pattern: `^ +(✓|√|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$`, read: func(r *run, m []string) {
			r.test(outcomeOf(m[1]), m[2])
		}},
		{has: " TS", pattern: `error TS(\d+): `, read: func(r *run, m []string) {
			r.stream.failure.open = false // ts-jest gives the compiler's messages as the cause
			typeScriptError(r, m)
		}},
	}
}

var typeScriptError = compilerError(`^(2304|2305|2307|2339|2353|2459|2551|2552|2614|2724)$`)

// mochaSigns see the failures twice: in the list of results, and with their causes after the summary.
func mochaSigns() []sign {
	return []sign{
		{starts: digit, has: "ing", pattern: `^ *(\d+) (passing \(\w+\)|pending|failing)$`, read: mochaFigure},
		{starts: "✔ ", pattern: `^  +✔ (.*?)(?: \(\d+ms\))?$`, read: func(r *run, m []string) { r.test(passed, m[1]) }},
		{starts: "- ", pattern: `^  +- (.*)`, read: func(r *run, m []string) {
			if r.undescribed == 0 {
				r.test(skipped, m[1])
			}
		}},
		{starts: "Exception during run: ", pattern: `Exception during run: (.*)`, read: func(r *run, m []string) {
			loadFailed(r, m)
			r.stream.failure.read(m[1])
		}},
	}
}

func mochaFigure(r *run, match []string) {
	switch n := number(match[1]); {
	case strings.HasPrefix(match[2], "passing"):
		r.end(n, 0, 0)
		r.part = inSummary
	case r.part != inSummary:
	case match[2] == "pending":
		r.count(0, 0, n)
	default:
		r.count(0, n, 0)
		r.undescribed = n
	}
}

// mochaFailure reads a numbered title.
func mochaFailure(r *run, title string) {
	switch {
	case r.undescribed > 0:
		r.undescribed--
		r.beginFailure()
	case strings.Contains(title, `" hook`):
		r.seen.Uncounted = true
	default:
		r.test(failed, title)
	}
}
