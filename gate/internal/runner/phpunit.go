package runner

func phpunitSigns() []sign {
	return []sign{
		{starts: "OK (", pattern: `^OK \((\d+) tests?, \d+ assertions?\)`, read: func(r *run, m []string) { r.end(number(m[1]), 0, 0) }},
		{starts: "Tests: ", pattern: `^Tests: \d+, Assertions: \d+.*`, read: func(r *run, m []string) {
			fails, skips := after(m[0], "errors", "failures"), after(m[0], "skipped", "incomplete")
			r.end(after(m[0], "tests")-fails-skips, fails, skips)
		}},
		{starts: "No tests executed!", read: foundNothing},
		{starts: "There was |There were ", pattern: `^There \w+ \d+ (.*?)s?:$`, read: func(r *run, m []string) {
			switch r.endFailure(); m[1] {
			case "error", "failure":
				r.part = inFailures
			case "skipped test", "incomplete test":
				r.part = inSkips
			default:
				r.part = inProgress
			}
		}},
		{starts: digit, has: "::", pattern: `^\d+\) (\S+::\w+(?: with data set (?:#\d+|".*?"))?)`, read: func(r *run, m []string) {
			switch r.part {
			case inFailures:
				r.test(failed, m[1])
				r.beginFailure()
			case inSkips:
				r.test(skipped, m[1])
			}
		}},
		// A test file that does not load ends PHP, and only the stack tells that PHPUnit was at work.
		{starts: "PHP Fatal error: |Fatal error: ", pattern: `Uncaught (.*)`, read: func(r *run, m []string) {
			r.beginFailure()
			r.stream.failure.read(m[1])
		}},
		{starts: "#", has: `PHPUnit\`, pattern: `^#\d+ .*PHPUnit\\(Util\\FileLoader|Runner\\TestSuiteLoader)`, read: buildFailed},
		{starts: "An error occurred inside PHPUnit", read: loadFailed},
		{starts: "Message:  ", pattern: `^Message:  (.*)`, read: func(r *run, m []string) { r.stream.failure.read("Error: " + m[1]) }},
	}
}
