package gh

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

func TestAStatusOrACheckIsGreenOnlyOnSuccess(t *testing.T) {
	for c, want := range map[check]State{
		{State: "SUCCESS"}: Green, {State: "FAILURE"}: Red, {State: "ERROR"}: Red,
		{State: "PENDING"}: Pending, {State: "EXPECTED"}: Pending, {State: "NOT_INVENTED_YET"}: Inconclusive,
		{Status: "COMPLETED", Conclusion: "SUCCESS"}: Green, {Status: "COMPLETED", Conclusion: "TIMED_OUT"}: Red,
		{Status: "COMPLETED", Conclusion: "STALE"}: Inconclusive, {Status: "QUEUED", Conclusion: "SUCCESS"}: Pending,
	} {
		if got := judge(besideRuns([]check{c}, nil), false).State; got != want {
			t.Errorf("%+v is %s, want %s", c, got, want)
		}
	}
}

func TestOtherServicesAndRequiredChecksCount(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		type checks = []mockhub.Check
		hub.SetRuns(sha, mockhub.Run{Conclusion: "success"})
		hub.Require([]string{"unit"}, []string{"cla"})
		unit, cla := mockhub.Check{Name: "unit", Workflow: "CI", Result: "SUCCESS"}, mockhub.Check{Name: "cla", Status: true, Result: "SUCCESS"}
		many := checks{unit, cla}
		for i := range 100 {
			many = append(many, mockhub.Check{Name: fmt.Sprint("job ", i), Workflow: "CI", Result: "SUCCESS"})
		}
		for _, want := range []struct {
			checks          checks
			target, summary string
		}{
			{nil, "", "CI passed"},
			{nil, "main", "waiting for cla (required, and not started), unit (required, and not started)"},
			{checks{{Name: "unit", Workflow: "CI", Result: "FAILURE"}, unit, cla, {Name: "may fail", Workflow: "CI", Result: "FAILURE"}}, "main", "CI, cla, unit passed"},
			{checks{unit, cla, {Name: "unit", Workflow: "Other", Result: "FAILURE"}}, "main", "unit failed"},
			{checks{{Name: "coverage"}}, "", "waiting for coverage"},
			{append(many, mockhub.Check{Name: "jenkins", Status: true, Result: "ERROR"}), "main", "jenkins failed"},
		} {
			hub.SetChecks(sha, want.checks...)
			equal(t, must(c.Checks(t.Context(), sha, want.target)).Summary, "GitHub on aaaaaaa: "+want.summary)
		}

		hub.Require(nil, make([]string, 101))
		fails(t, errOf(c.Checks(t.Context(), sha, "main")), Truncated)

		hub.SetChecks(sha)
		hub.SetRuns(sha, mockhub.Run{Conclusion: "success"}, mockhub.Run{Workflow: "Nightly", Event: "schedule", Conclusion: "failure"})
		equal(t, must(c.ChecksOfPush(t.Context(), sha)).State, Green)
	})
}
