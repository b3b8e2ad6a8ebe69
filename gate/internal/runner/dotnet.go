package runner

var csharpError = compilerError(`^(0103|0117|0234|0246|0426|1061)$`)

func dotnetSigns() []sign {
	figures := func(r *run, list string) {
		r.count(after(list, "passed", "succeeded"), after(list, "failed"), after(list, "skipped"))
	}
	return []sign{
		{starts: "Passed!|Failed!|Skipped!|Test summary: |Total tests: ", read: func(r *run, m []string) {
			r.endFailure()
			figures(r, m[1])
		}, pattern: `^(?:\w+! +- |Test summary: |Total tests: \d+\. )((?:Failed|Passed|total): +\d.*)`},
		// With more logging, and on the newer testing platform, each figure has a line of its own.
		{starts: "Total tests: |Test run summary: ", pattern: `^(Total tests: \d+$|Test run summary: )`, read: func(r *run, _ []string) {
			r.endFailure()
			r.part = inSummary
		}},
		{starts: "Passed: |Failed: |Skipped: |succeeded: |failed: |skipped: ", pattern: `^ +\w+: \d+$`, read: func(r *run, m []string) {
			if r.part == inSummary {
				figures(r, m[0])
			}
		}},
		{starts: "Total time: |duration: ", read: func(r *run, _ []string) { r.part = inProgress }},
		{starts: "Passed |Failed |Skipped ", pattern: `^  (Passed|Failed|Skipped) (.+) \[[^\[]*\d m?s\]$|^  (Skipped) (\S+)$`, read: func(r *run, m []string) {
			result := outcomeOf(m[1] + m[3])
			r.test(result, m[2]+m[4])
			if r.endFailure(); result == failed {
				r.beginFailure()
			}
		}},
		{starts: "No test matches the given testcase filter|No test is available in ", read: foundNothing},
		{has: ": error CS", pattern: `: error CS(\d+): `, read: func(r *run, m []string) {
			buildFailed(r, m)
			csharpError(r, m)
		}},
	}
}
