package runner

func rspecSigns() []sign {
	return []sign{
		{starts: "Pending: (Failures listed here", read: func(r *run, _ []string) { r.part = inSkips }},
		{starts: "Failures:", pattern: `^Failures:$`, read: func(r *run, _ []string) { r.part = inFailures }},
		{starts: digit, has: ") ", pattern: `^  +\d+\) (.*)`, read: func(r *run, m []string) {
			switch r.part {
			case inSkips:
				r.test(skipped, m[1])
			case inFailures:
				r.test(failed, m[1])
				r.beginFailure()
			default:
				mochaFailure(r.reader.run(r.stream, Mocha), m[1])
			}
		}},
		{starts: "An error occurred while loading |While loading ", pattern: `^An error|SyntaxError`, read: loadFailed},
		{starts: digit, has: " example", pattern: `^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?(, \d+ errors? occurred)?`, read: func(r *run, m []string) {
			r.seen.Uncounted = m[4] != ""
			r.end(number(m[1])-number(m[2])-number(m[3]), number(m[2]), number(m[3]))
		}},
	}
}
