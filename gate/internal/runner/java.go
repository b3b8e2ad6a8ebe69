package runner

import "strings"

var javaError = compilerError(`cannot find symbol|package \S+ does not exist|Unresolved reference|does not override or implement|^static import only`)

func mavenSigns() []sign {
	const level = `^(?:\[[A-Z]+\] +)?`
	return []sign{
		{starts: "[|Tests run: ", has: "Tests run: ", pattern: level + `(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(.*)`, read: func(r *run, m []string) {
			if strings.Contains(m[2], "Time elapsed") { // of one class; the module's sum follows
				r.started = true
				return
			}
			fails, skips := after(m[1], "failures", "errors"), after(m[1], "skipped")
			r.end(after(m[1], "tests run")-fails-skips, fails, skips)
		}},
		{starts: "[INFO] No tests to run|[INFO] Tests are skipped", read: foundNothing},
		{starts: "[INFO] Running |[INFO] Results:|Results :", read: func(r *run, _ []string) { r.endFailure() }},
		{has: "<<< ", pattern: level + `(.+?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!`, read: func(r *run, m []string) {
			javaFailure(r, m[1])
		}},
		{starts: "[ERROR] ", has: "Compilation failure", read: buildFailed},
		{starts: "[ERROR] COMPILATION ERROR", read: buildFailed},
		{starts: "[ERROR] ", pattern: `\.(?:java:\[\d+,\d+\]|kt:? ?\(\d+, \d+\)|kt:\d+:\d+) (.*)`, read: javaError},
	}
}

var wholeClass = lazy(`initializationError|classMethod|executionError|^([a-z]\w*\.)*[A-Z]\w*$`)

func javaFailure(r *run, name string) {
	r.beginFailure()
	if wholeClass().MatchString(name) {
		r.seen.Uncounted = true
	} else {
		r.test(failed, name)
	}
}

// gradleSigns get figures only when a test fails. The run's total is the test tasks that have given none.
func gradleSigns() []sign {
	return []sign{
		{starts: "> Task :|:", pattern: `^(?:> Task )?(?::[\w.-]+)*:(\w+)(?: ([A-Z-]+))?$`, read: gradleTask},
		{starts: digit, has: " completed, ", pattern: `^(\d+) tests? completed(, \d+ failed.*)`, read: func(r *run, m []string) {
			fails, skips := before(m[2], "failed"), before(m[2], "skipped")
			r.endFailure()
			r.count(number(m[1])-fails-skips, fails, skips)
			r.total--
		}},
		{has: " > ", pattern: `^(\S.* > .*) (PASSED|FAILED|SKIPPED)$`, read: func(r *run, m []string) {
			if r.endFailure(); m[2] == "FAILED" {
				javaFailure(r, m[1])
			} else {
				r.test(outcomeOf(m[2]), m[1])
			}
		}},
		{starts: "> No tests found for given includes", read: func(r *run, _ []string) {
			r.total--
			r.countSeen()
		}},
		{starts: "> Compilation failed|> Compilation error", read: buildFailed},
		{starts: "BUILD SUCCESSFUL|BUILD FAILED", pattern: `^BUILD \w+ in `, read: func(r *run, _ []string) {
			if r.part == inSummary {
				// A build may log skips and not passes, so only a pass shows that every result was logged.
				r.seen.Uncounted = r.seen.Uncounted || r.empty > 0 || r.total > 0 && r.seen.Passed == 0
				r.end(r.seen.Passed, r.seen.Failed, r.seen.Skipped)
			}
		}},
		{has: ".java:", pattern: `\.java:\d+: error: (.*)`, read: javaError},
		{starts: "e: ", pattern: `\.kts?:? ?(?:\(\d+, \d+\):|\d+:\d+) (.*)`, read: javaError},
	}
}

var testTask = lazy(`^(test|\w+Test)$`)

func gradleTask(r *run, match []string) {
	task, state := match[1], match[2]
	if strings.HasPrefix(task, "compile") || !testTask().MatchString(task) {
		return
	}
	switch r.part = inSummary; state {
	case "NO-SOURCE", "SKIPPED":
	case "UP-TO-DATE", "FROM-CACHE":
		r.empty++
	default:
		if path := strings.TrimSuffix(match[0], " FAILED"); path != r.last { // a task's heading is repeated
			r.last = strings.Clone(path)
			r.total++
		}
	}
}
