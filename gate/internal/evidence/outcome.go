package evidence

import (
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/plain"
)

// broke says why a command gave no answer at all, or is empty.
func broke(r run) string {
	switch {
	case r.TimedOut:
		return "ran past its time limit"
	case r.Unstarted():
		return fmt.Sprintf("could not be started (exit %d)", r.Exit)
	case r.Exit < 0:
		return "printed without end"
	}
	return ""
}

// failure says why a command did not succeed, or is empty.
func failure(r run) string {
	if why := broke(r); why != "" || r.Exit == 0 {
		return why
	}
	return fmt.Sprintf("exited %d", r.Exit)
}

// notGreen says why a criterion's command does not prove it, or is empty. The run watched for its expected text.
func notGreen(c doc.Criterion, r run) string {
	switch {
	case failure(r) != "":
		return failure(r)
	case r.Tests.NothingRan() && r.Tests.Skipped > 0:
		return "ran no tests: it skipped " + plain.Count(r.Tests.Skipped, "test")
	case r.Tests.NothingRan():
		return "ran no tests"
	case c.Expected != "" && !r.Saw[0]:
		return "did not print " + doc.Quote(c.Expected)
	}
	return ""
}

// notRed says why a command did not fail as predicted, or is empty. The run watched for the predicted text.
func notRed(test doc.FailingTest, r run) string {
	switch {
	case r.TimedOut && test.Hangs:
		return ""
	case broke(r) != "":
		return broke(r)
	case r.Exit == 0 && r.Tests.NothingRan():
		return "ran no tests"
	case r.Exit == 0:
		return "exits 0, so it passes without the change"
	case test.FailsWith == "":
		return fmt.Sprintf("exited %d, and was to hang", r.Exit)
	case !r.Saw[0]:
		return "failed without printing " + doc.Quote(test.FailsWith)
	}
	return ""
}
