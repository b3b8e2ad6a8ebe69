package runner

import "strings"

// nodeSigns are for `node --test`, with its TAP reporter and its spec reporter. tape prints much the same.
func nodeSigns() []sign {
	return []sign{
		// tape prints this once its files have loaded, and no summary if a test then throws.
		{starts: "TAP version 13", pattern: `^TAP version 13$`, read: func(r *run, _ []string) { r.started = true }},
		{starts: "# tests|# pass|# fail|# cancelled|# skip|# todo|ℹ ", pattern: `^(?:#|ℹ) (tests|pass|fail|cancelled|skipped|skip|todo) +(\d+)$`, read: nodeFigure},
		{starts: "ok |not ok ", has: " - ", pattern: `^( *)(ok|not ok) \d+ - (.*?)( # (?:SKIP|TODO)\b.*)?$`, read: func(r *run, m []string) {
			if nodeResult(r, m) {
				r.beginFailure()
			}
		}},
		{starts: "# Subtest: ", read: ignore},
		{starts: "...", pattern: `^ +\.\.\.$`, read: failureEnded},
		// The spec reporter repeats each failure after the summary, under this line.
		{starts: "test at ", pattern: `^test at .*:\d+:\d+$`, read: func(r *run, _ []string) { r.part = inFailures }},
		{starts: "✔ |✖ |﹣ |⚠ |▶ ", has: "ms)", pattern: `^( *)(\S+) (.*) \(\d+\.\d+ms\)( # .*)?$`, read: func(r *run, m []string) {
			if r.part != inFailures {
				nodeResult(r, m)
				return
			}
			r.part = inProgress
			if r.endFailure(); m[4] == "" && !testFile().MatchString(m[3]) {
				r.beginFailure()
			}
		}},
	}
}

var testFile = lazy(`(?i)^((/|[a-z]:\\).*|\S*(test|spec)\S*)\.[cm]?[jt]sx?$`)

// nodeResult reads an indent, a mark, a name and a note, and reports whether they tell of a test that failed.
func nodeResult(r *run, match []string) bool {
	depth, result, name := len(match[1]), outcomeOf(match[2]), match[3]
	if match[4] != "" {
		result = skipped
	}
	group, why := depth < r.depth, r.stream.failure.cause
	r.depth = depth
	r.endFailure()
	switch {
	case group: // a group's result comes after those of its tests
	case depth > 0 || !testFile().MatchString(name):
		r.test(result, strings.ReplaceAll(name, `\#`, "#"))
		return result == failed
	// A file that reported no tests is itself counted as one.
	case result == passed:
		r.empty++
	case result == failed && why == assertion:
		r.failedBy(why)
		r.seen.Uncounted = true
	case result == failed:
		r.failedBy(why)
		r.unloaded++
		r.seen.BuildFailed = true
	}
	return false
}

func nodeFigure(r *run, match []string) {
	switch n := number(match[2]); match[1] {
	case "tests":
		r.endFailure()
		r.count(0, 0, 0)
	case "pass":
		r.count(n-r.empty, 0, 0)
		r.empty = 0
	case "fail":
		r.count(0, n-r.unloaded, 0)
		r.unloaded = 0
	case "cancelled":
		r.count(0, n, 0)
	default:
		r.count(0, 0, n)
	}
}
