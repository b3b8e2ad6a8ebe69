package gh

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

func TestOnlySuccessIsGreen(t *testing.T) {
	for conclusion, want := range map[string][2]State{ // alone, and beside a success
		"success": {Green, Green}, "": {Pending, Pending},
		"failure": {Red, Red}, "timed_out": {Red, Red}, "startup_failure": {Red, Red},
		"skipped": {Inconclusive, Green}, "neutral": {Inconclusive, Green},
		"cancelled": {Inconclusive, Inconclusive}, "stale": {Inconclusive, Inconclusive},
		"action_required": {Inconclusive, Inconclusive}, "not_invented_yet": {Inconclusive, Inconclusive},
	} {
		runs := []Run{{Conclusion: conclusion}, {Conclusion: "success"}}
		if got := [2]State{judge(runs[:1], false).State, judge(runs, false).State}; got != want {
			t.Errorf("%q is %v, want %v", conclusion, got, want)
		}
	}
}

func TestOtherCommitsAndOldAttemptsDoNotCount(t *testing.T) {
	equal(t, newest([]listedRun{
		{DatabaseID: 2, HeadSHA: "another", Status: "completed", Conclusion: "success"},
		{DatabaseID: 1, HeadSHA: sha, Status: "queued", Conclusion: "success"},
	}, sha), []Run{{ID: 1}})
}

func TestRuns(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		os.Setenv("CLICOLOR_FORCE", "1")
		os.Setenv("GH_FORCE_TTY", "1")
		type runs = []mockhub.Run
		pass, fail := mockhub.Run{Conclusion: "success"}, mockhub.Run{Conclusion: "failure"}
		for _, want := range []struct {
			runs    runs
			state   State
			summary string
		}{
			{nil, None, "no run has started, or no workflow applies"},
			{runs{fail, pass}, Green, "CI passed"},
			{runs{pass, fail}, Red, "CI failed"},
			{runs{pass, {}}, Pending, "waiting for CI"},
			{runs{{Event: "pull_request", Conclusion: "failure"}, pass}, Red, "CI failed"},
			{runs{{Workflow: "Lint", Conclusion: "cancelled"}, pass}, Inconclusive, "no result from Lint (cancelled)"},
			{append(runs{{Workflow: "Lint", Conclusion: "failure"}}, slices.Repeat(runs{pass}, 150)...), Red, "Lint failed"},
			{slices.Repeat(runs{pass}, runLimit+1), Inconclusive, "only the newest 500 runs were read"},
		} {
			hub.SetRuns(sha, want.runs...)
			got := must(c.Checks(t.Context(), sha, ""))
			equal(t, got.State, want.state)
			equal(t, got.Summary, "GitHub on aaaaaaa: "+want.summary)
		}
	})
}

func TestFailedLog(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		log := "\x1b[31mFAIL\x1b[0m\ttax\n" + strings.Repeat("noise\n", 50_000) + "want 3, got 4\n"
		hub.ScriptRuns(func(string) []mockhub.Run {
			return []mockhub.Run{{Conclusion: "failure", Log: log}, {Workflow: "Lint", Conclusion: "success"}}
		})
		run := must(c.Checks(t.Context(), sha, "")).Runs[1]
		equal(t, run, Run{ID: 1, Name: "CI", Conclusion: "failure", URL: "http://github.localhost/o/r/actions/runs/1"})
		got := must(c.FailedLog(t.Context(), run))
		if !strings.HasPrefix(got, "== test: Run tests\nFAIL\ttax\n") || !strings.HasSuffix(got, "\nwant 3, got 4\n") || len(got) > 40<<10 {
			t.Errorf("%d bytes: %.100q", len(got), got)
		}
	})
}
