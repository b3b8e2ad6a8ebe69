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
		{starts: "[INFO] Running |[INFO] Results:|Results :", read: failureEnded},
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

// gradleSigns get figures only when a test fails.
func gradleSigns() []sign {
	return []sign{
		// Gradle 4 leaves a task's line open, so the JVM's warnings land on it.
		{starts: "> Task :|:", pattern: `^(?:> Task )?(?::[\w.-]+)*:(\w+?)(?: ([A-Z-]+)|WARNING: .*)?$`, read: gradleTask},
		{starts: digit, has: " completed, ", pattern: `^(\d+) tests? completed(, \d+ failed.*)`, read: func(r *run, m []string) {
			fails, skips := before(m[2], "failed"), before(m[2], "skipped")
			r.endFailure()
			r.count(number(m[1])-fails-skips, fails, skips)
			gradleTaskCounted(r)
		}},
		{has: " > ", pattern: `^(\S.* > .*) (PASSED|FAILED|SKIPPED)$`, read: func(r *run, m []string) {
			switch r.endFailure(); outcomeOf(m[2]) {
			case failed:
				javaFailure(r, m[1])
			case skipped:
				r.test(skipped, m[1])
			case passed: // a build may log skips and not passes, so only a pass shows that every result is logged
				r.test(passed, m[1])
				gradleTaskCounted(r)
			}
		}},
		{starts: "> No tests found for given includes", read: func(r *run, _ []string) {
			gradleTaskCounted(r)
			r.countSeen()
		}},
		{starts: "> Compilation failed|> Compilation error", read: buildFailed},
		{starts: "BUILD SUCCESSFUL|BUILD FAILED", pattern: `^BUILD \w+ in `, read: func(r *run, _ []string) {
			if r.part == inSummary {
				r.seen.Uncounted = r.seen.Uncounted || r.tasks > 0
				r.end(r.seen.Passed, r.seen.Failed, r.seen.Skipped)
			}
		}},
		{has: ".java:", pattern: `\.java:\d+: error: (.*)`, read: javaError},
		{starts: "e: ", pattern: `\.kts?:? ?(?:\(\d+, \d+\):|\d+:\d+) (.*)`, read: javaError},
	}
}

var testTask = lazy(`^(test([A-Z]\w*)?|\w+Tests?)$`)

func gradleTask(r *run, match []string) {
	task, state := match[1], match[2]
	if strings.HasPrefix(task, "compile") || strings.HasSuffix(task, "Classes") || !testTask().MatchString(task) {
		return
	}
	switch r.part = inSummary; state {
	case "NO-SOURCE", "SKIPPED":
	case "UP-TO-DATE", "FROM-CACHE":
		r.seen.Uncounted = true
	default:
		if path, _, _ := strings.Cut(strings.TrimSuffix(match[0], " FAILED"), "WARNING: "); path != r.last { // a task's heading is repeated
			r.last, r.verbose = path, false
			r.tasks++
		}
	}
}

func gradleTaskCounted(r *run) {
	if !r.verbose {
		r.verbose = true
		r.tasks--
	}
}
