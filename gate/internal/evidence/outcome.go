package evidence

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/proc"
)

// ranNoTests reports whether a test runner says that it found nothing to run, which most take for a success.
// A run over many packages may say so of some, so one sign of a real test outweighs it.
func ranNoTests(output string) bool {
	none := regexp.MustCompile(`(?im)no tests (ran|to run|found|were)|no test files|\bran 0 tests|running 0 tests|^\s*0 (passing|examples)|^(#|ℹ) (tests|pass) 0$|tests run: 0\b`)
	some := regexp.MustCompile(`(?im)^\s*--- PASS|^ok\s+\S+\s+(\(cached\)|[\d.]+s)(\s+coverage:[^\[\n]*)?$|(running|ran|tests run:) [1-9]|\b[1-9]\d* (passed|passing)`)
	output = strings.ReplaceAll(output, "\r\n", "\n")
	return none.MatchString(output) && !some.MatchString(output)
}

// broke says why a command gave no answer at all, or is empty.
func broke(r proc.Result) string {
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
func failure(r proc.Result) string {
	if why := broke(r); why != "" || r.Exit == 0 {
		return why
	}
	return fmt.Sprintf("exited %d", r.Exit)
}

// notGreen says why a criterion's command does not prove it, or is empty. The run watched for its expected text.
func notGreen(c doc.Criterion, r proc.Result) string {
	switch {
	case failure(r) != "":
		return failure(r)
	case ranNoTests(r.Output):
		return "ran no tests"
	case c.Expected != "" && !r.Saw[0]:
		return "did not print " + doc.Quote(c.Expected)
	}
	return ""
}

// notRed says why a command did not fail as predicted, or is empty. The run watched for the predicted text.
func notRed(test doc.FailingTest, r proc.Result) string {
	switch {
	case r.TimedOut && test.Hangs:
		return ""
	case broke(r) != "":
		return broke(r)
	case r.Exit == 0 && ranNoTests(r.Output):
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
