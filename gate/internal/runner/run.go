package runner

import "strconv"

type outcome int

const (
	passed outcome = iota
	failed
	skipped
)

// outcomeOf knows the words and marks by which runners tell a test's result.
func outcomeOf(word string) outcome {
	switch word {
	case "ok", "PASS", "PASSED", "Passed", "✓", "✔", "√":
		return passed
	case "not ok", "FAIL", "FAILED", "Failed", "failed", "ERROR", "✖", "unexpected success":
		return failed
	}
	return skipped
}

// A run is what one runner has printed in one stream since it last summed up. None of it counts before the summary,
// because a line such as "✓ done" could come from any program.
type run struct {
	reader *Reader
	stream *stream
	runner Name

	// seen has the tests that were named, and how many they were.
	seen Report
	// started says that the runner is surely at work, so that what was seen counts even if no summary comes.
	started bool
	// part is the part of its output that the runner has come to.
	part part
	// unloaded and empty count the files that the summary will give as tests, which failed to load or had no tests.
	unloaded, empty int
	// last is something from an earlier line that a later one completes, such as the name of the running test.
	last string

	verbose     bool // go and Gradle: the package or task that is running accounts for every test
	tracebacks  bool // pytest: failures are described in full
	ran, dots   int  // unittest: the number after "Ran", and the passes in its line of progress
	depth       int  // node: the indent of the last result
	undescribed int  // mocha: the failures whose causes are still to come
	tasks       int  // Gradle: the test tasks that ran and gave no figures
}

type part int

const (
	inProgress part = iota
	inFailures
	inSkips
	inSummary
)

func (r *run) names(o outcome) (*Names, *int) {
	switch o {
	case passed:
		return &r.seen.PassedNames, &r.seen.Passed
	case failed:
		return &r.seen.FailedNames, &r.seen.Failed
	}
	return &r.seen.SkippedNames, &r.seen.Skipped
}

// test notes one test's result.
func (r *run) test(o outcome, name string) {
	names, count := r.names(o)
	names.add(name)
	*count++
}

// testOnce is for a result that the runner may print twice.
func (r *run) testOnce(o outcome, name string) {
	if names, _ := r.names(o); names.Cut || !names.has(name) {
		r.test(o, name)
	}
}

// count adds figures from the runner's summary to the report, with the names seen since the last summary.
func (r *run) count(passed, failed, skipped int) {
	r.seen.Runners = []Name{r.runner}
	r.seen.Passed, r.seen.Failed, r.seen.Skipped = max(passed, 0), max(failed, 0), max(skipped, 0)
	r.reader.total.add(r.seen)
	r.seen, r.started = Report{}, false
	for _, other := range r.stream.runs {
		if !other.started {
			other.seen = Report{} // lines of this runner's that looked like another's
		}
	}
}

// countSeen is count for a runner that names its tests and gives no figures.
func (r *run) countSeen() { r.count(r.seen.Passed, r.seen.Failed, r.seen.Skipped) }

// end is count for a summary of one line, after which the runner may start again.
func (r *run) end(passed, failed, skipped int) {
	r.endFailure()
	r.count(passed, failed, skipped)
	*r = run{reader: r.reader, stream: r.stream, runner: r.runner}
}

// The functions below read lines that mean the same whatever else they hold.

func foundNothing(r *run, _ []string) { r.countSeen() }

func buildFailed(r *run, _ []string) {
	r.reader.total.add(Report{Runners: []Name{r.runner}, BuildFailed: true})
}

// loadFailed is buildFailed with the cause on the lines that follow.
func loadFailed(r *run, match []string) {
	buildFailed(r, match)
	r.beginFailure()
}

func failureEnded(r *run, _ []string) { r.endFailure() }

func ignore(*run, []string) {}

// number is zero for a group that did not match. It is capped so that sums cannot overflow.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return min(n, 1<<24)
}
