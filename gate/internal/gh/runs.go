package gh

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate/internal/proc"
	"github.com/gated-downshift/gd/gate/plain"
)

// A State is what CI says of a commit.
type State string

// The states. Only Green is a pass.
const (
	Green        State = "green"
	Red          State = "red"
	Pending      State = "pending"
	Inconclusive State = "inconclusive"
	// None is also what GitHub answers for some minutes after a push.
	None State = "none"
)

// A Run is one run of a workflow, or a check or a status, which has no ID.
type Run struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Conclusion is GitHub's word, or "" while the run is unfinished.
	Conclusion string `json:"conclusion"`
	URL        string `json:"url"`
	// Says is the line in which a check or a status sums itself up.
	Says string `json:"says,omitempty"`
}

// Failed reports whether the run is red, and so has a FailedLog.
func (r Run) Failed() bool {
	return r.Conclusion == "failure" || r.Conclusion == "timed_out" || r.Conclusion == "startup_failure"
}

// A Status is the verdict on a commit, with the runs that count, those of workflows first.
type Status struct {
	State   State
	Runs    []Run
	Summary string
}

// runLimit replaces gh's silent default of 20. A list that reaches it may have been cut.
const runLimit = 500

type listedRun struct {
	DatabaseID, WorkflowDatabaseID                              int64
	Name, WorkflowName, Event, Status, Conclusion, URL, HeadSHA string
}

func (c Client) listRuns(ctx context.Context, sha string) ([]listedRun, error) {
	return runJSON[[]listedRun](ctx, c, "run", "list", c.repo.flag(), "--commit="+sha, "--limit="+strconv.Itoa(runLimit),
		"--json=databaseId,workflowDatabaseId,name,workflowName,event,status,conclusion,url,headSha")
}

func newest(listed []listedRun, sha string) []Run {
	slices.SortFunc(listed, func(a, b listedRun) int { return cmp.Compare(b.DatabaseID, a.DatabaseID) })
	type series struct {
		workflow int64
		event    string
	}
	seen := map[series]bool{}
	var runs []Run
	for _, l := range listed {
		key := series{l.WorkflowDatabaseID, l.Event}
		if l.HeadSHA != sha || seen[key] {
			continue
		}
		seen[key] = true
		run := Run{ID: l.DatabaseID, Name: cmp.Or(l.WorkflowName, l.Name), URL: l.URL}
		if l.Status == "completed" {
			run.Conclusion = l.Conclusion
		}
		runs = append(runs, run)
	}
	return runs
}

func judge(runs []Run, cut bool) Status {
	var failed, running, unclear, passed []string
	for _, run := range runs {
		switch {
		case run.Failed():
			failed = append(failed, run.Name)
		case run.Conclusion == "":
			running = append(running, run.Name)
		case run.Conclusion == "success":
			passed = append(passed, run.Name)
		case run.Conclusion != "skipped" && run.Conclusion != "neutral":
			unclear = append(unclear, run.Name+" ("+strings.ReplaceAll(run.Conclusion, "_", " ")+")")
		}
	}
	list := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
	}
	switch {
	case len(failed) > 0:
		return Status{Red, runs, list(failed) + " failed"}
	case len(running) > 0:
		return Status{Pending, runs, "waiting for " + list(running)}
	case cut:
		return Status{Inconclusive, runs, fmt.Sprintf("only the newest %d runs were read", runLimit)}
	case len(unclear) > 0:
		return Status{Inconclusive, runs, "no result from " + list(unclear)}
	case len(passed) > 0:
		return Status{Green, runs, list(passed) + " passed"}
	case len(runs) > 0:
		return Status{Inconclusive, runs, "every run was skipped or neutral"}
	}
	return Status{None, nil, "no run has started, or no workflow applies"}
}

// FailedLog gives the head and tail of what a run's failed steps printed, as plain text under a heading for each step.
// It is empty if no step ran. Of a check or a status, GitHub has only what that says.
func (c Client) FailedLog(ctx context.Context, run Run) (string, error) {
	if run.ID == 0 {
		return proc.Plain([]byte(run.Says)), nil
	}
	out, err := c.run(ctx, "", "run", "view", strconv.FormatInt(run.ID, 10), c.repo.flag(), "--log-failed")
	if err != nil {
		return "", err
	}
	// gh starts every line with job, step and time, which would use up most of the cap.
	var log []byte
	var current string
	for line := range strings.Lines(string(out)) {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			if step := "== " + fields[0] + ": " + fields[1] + "\n"; step != current {
				log, current = append(log, step...), step
			}
			line = withoutTime(fields[2])
		}
		log = append(log, line...)
	}
	// gh spells the escape character out, which would leave colour codes in the text.
	return proc.Plain(bytes.ReplaceAll(log, []byte("^[["), []byte("\x1b["))), nil
}

func withoutTime(line string) string {
	stamp, rest, _ := strings.Cut(plain.Decode(line), " ")
	if _, err := time.Parse(time.RFC3339, stamp); err == nil {
		return rest
	}
	return line
}
