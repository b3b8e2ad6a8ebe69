package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// listingGrace is how long GitHub may list no run for a commit before that is taken to mean that none applies.
const listingGrace = 5 * time.Minute

// CI reads GitHub for a pushed commit, and otherwise runs the project's own CI command.
func (w Work) CI(ctx context.Context, it *flow.Item) (Result, error) {
	if it.IsTask() {
		feature, _ := it.Feature()
		return noted("skipped: CI runs on its feature, with `gd ci " + string(feature) + "`"), nil
	}
	if it.Branched() != nil {
		if result, err := w.onBranch(ctx, it); err != nil || len(result.Failures) > 0 {
			return unlanded(it, result), err
		}
	}
	if findings, err := w.astray(ctx, it); err != nil || len(findings) > 0 {
		return unlanded(it, refused(findings...)), err
	}
	reading, err := w.read(ctx, it)
	if err != nil {
		return Result{}, err
	}
	return w.resultOf(ctx, it, reading), nil
}

// askAgain reads GitHub once more just before a landing, because a check may have started or failed since the go.
func (w Work) askAgain(ctx context.Context, it *flow.Item) (Result, error) {
	if it.LastCI() == nil || it.CIStanding().Excuse != "" {
		return Result{}, nil
	}
	reading, asked, err := w.github(ctx, it)
	if err != nil || !asked || reading.State == event.CISkipped {
		return Result{}, err
	}
	result := w.resultOf(ctx, it, reading)
	if len(result.Failures) > 0 {
		return result, nil
	}
	return Result{}, w.Write(result.Writes...)
}

// resultOf gives what a reading of the verified content means for the item.
func (w Work) resultOf(ctx context.Context, it *flow.Item, reading event.CI) Result {
	reading.Content = it.LastVerified().Content()
	if it.Branched() != nil {
		reading.Commit = verifiedCommit(it)
	}

	var result Result
	if last := it.LastCI(); last == nil || doc.HashOf(last.Data) != doc.HashOf(reading) {
		result.Writes = []flow.Write{{ID: it.ID, Data: reading}}
	}
	if reading.Run != nil {
		result.Runs = []event.Ran{*reading.Run}
	}
	if reading.State == event.CIRed && it.Kind == view.Feature {
		result.Writes = append(result.Writes, w.reopen(it, rule.CI, "CI is red: "+reading.Summary, result.Runs)...)
	}
	if failure := flow.NotGreen(it, reading); failure != nil {
		result.Failures = []rule.Finding{*failure}
	} else {
		result.Notes = []string{string(reading.State) + ": " + reading.Summary}
	}
	// A merge queue waits only for the checks that are required.
	if reading.State == event.CIRed && event.Last(it.Log, func(g event.Go) bool { return g.Card == view.MergeCard }) != nil {
		result.Notes = w.Withdraw(ctx, it)
	}
	return result
}

// astray finds what CI would see, or a push would publish, beside the verified content.
func (w Work) astray(ctx context.Context, it *flow.Item) ([]rule.Finding, error) {
	t := w.trial(it)
	t.repo = w.repo(w.Dir(it))
	var err error
	if t.head, err = startCommit(ctx, t.repo, it); err != nil {
		return nil, err
	}
	if it.Branched() != nil {
		if findings, err := w.exact(ctx, t.repo, it, t.head); err != nil || len(findings) > 0 {
			return findings, err
		}
	}
	switch {
	case w.Settings.CI.Command == "":
	case it.Kind == view.Feature:
		err = w.surveyFeature(ctx, t, git.OID(verifiedCommit(it)))
	default:
		t.survey, err = w.surveyNow(ctx, it)
		t.Drift = lists.Map(t.drift, git.Change.Path)
	}
	if err != nil || len(t.Drift) == 0 {
		return nil, err
	}
	return []rule.Finding{rule.Drift.At(t.Drift[0], t.Drift[0]+" has changed since "+string(it.ID)+" was verified, and CI would run on it", "run `gd verify "+string(it.ID)+"`")}, nil
}

func (w Work) read(ctx context.Context, it *flow.Item) (event.CI, error) {
	skipped := event.CI{State: event.CISkipped, Summary: "gd.json has no ci.command, and nothing is pushed"}
	if it.Branched() != nil {
		if w.Landing(it) == doc.LandPR {
			if _, err := w.publish(ctx, it); err != nil {
				return event.CI{State: event.CIUnknown, Summary: err.Error()}, ctx.Err()
			}
		}
		reading, asked, err := w.github(ctx, it)
		if err != nil || asked && reading.State != event.CISkipped {
			return reading, err
		}
		if asked {
			skipped = reading
		}
	}
	if w.Settings.CI.Command == "" {
		return skipped, nil
	}
	r, ran, err := w.shell(ctx, w.Abs(w.Dir(it)), "CI", w.Settings.CI.Command)
	reading := event.CI{State: event.CIGreen, Summary: "`" + ran.Command + "` passed", Run: &ran}
	if why := failure(r); why != "" {
		reading.State, reading.Summary = event.CIRed, "`"+ran.Command+"` "+why
		if broke(r) != "" && !r.TimedOut {
			reading.State = event.CIUnknown
		}
	}
	return reading, err
}

// hub gives the client for a remote. A job looks each one up once.
func (w Work) hub(ctx context.Context, remote string) (gh.Client, error) {
	hub, known := w.Hubs[remote]
	if known {
		return hub, nil
	}
	hub, err := gh.ForRemote(ctx, w.Abs(flow.Main), remote)
	if err == nil {
		w.Hubs[remote] = hub
	}
	return hub, err
}

// github reads the checks on the item's commit, if that is pushed.
func (w Work) github(ctx context.Context, it *flow.Item) (reading event.CI, asked bool, err error) {
	commit, viaPR := git.OID(verifiedCommit(it)), w.Landing(it) == doc.LandPR
	remote, target := w.Remote(), it.Branched().Target
	if !viaPR {
		pushed, err := w.repo(flow.Main).PushedTo(ctx, commit, git.Tracking(remote+"/"+it.BranchName()))
		if err != nil || pushed == "" {
			return reading, false, err
		}
		remote, target = pushed.Remote(), "" // a required check may run only on a pull request
	}
	w.Say("asking GitHub about " + commit.Short())
	var status gh.Status
	hub, err := w.hub(ctx, remote)
	if err == nil {
		status, err = hub.Checks(ctx, string(commit), target)
	}
	switch {
	case ctx.Err() != nil:
		return reading, false, ctx.Err()
	case !viaPR && errors.Is(err, gh.NotOnGitHub):
		return event.CI{State: event.CISkipped, Summary: "gd.json has no ci.command, and the remote is not on GitHub"}, true, nil
	case !viaPR && errors.Is(err, gh.NotInstalled) && w.Settings.CI.Command != "":
		return reading, false, nil
	case err != nil:
		return event.CI{State: event.CIUnknown, Summary: err.Error()}, true, nil //nolint:nilerr // that GitHub cannot be asked is the reading
	}

	if status.State == gh.None {
		since := w.Now
		if first := event.First(it.Log, func(c event.CI) bool { return c.Commit == event.OID(commit) && c.State == event.CIPending }); first != nil {
			since = first.At
		}
		reading, err = w.unlisted(ctx, commit, since)
	} else {
		reading, err = w.readingOf(ctx, hub, status)
	}
	return reading, true, err
}

// readingOf takes down what GitHub says of a commit that has some run or check.
func (w Work) readingOf(ctx context.Context, hub gh.Client, status gh.Status) (reading event.CI, err error) {
	reading = event.CI{State: event.CIUnknown, Summary: status.Summary}
	switch status.State {
	case gh.Green:
		reading.State = event.CIGreen
	case gh.Pending:
		reading.State = event.CIPending
	case gh.Red:
		reading.State = event.CIRed
		reading.Run, err = w.failingLog(ctx, hub, status.Runs[slices.IndexFunc(status.Runs, gh.Run.Failed)])
	}
	return reading, err
}

// unlisted judges an empty list of runs, which GitHub also gives for some minutes after a push.
func (w Work) unlisted(ctx context.Context, commit git.OID, pushed time.Time) (event.CI, error) {
	workflows, err := w.repo(flow.Main).Lookup(ctx, commit, []string{".github/workflows"})
	if err != nil {
		return event.CI{}, err
	}
	if workflows[0].Blob == "" {
		return event.CI{State: event.CISkipped, Summary: commit.Short() + " has no GitHub workflows, so no run applies"}, nil
	}
	if w.Now.Sub(pushed) > listingGrace {
		return event.CI{State: event.CISkipped, Summary: fmt.Sprintf("GitHub has started no run on %s in %.0f minutes, so none applies", commit.Short(), listingGrace.Minutes())}, nil
	}
	return event.CI{State: event.CIPending, Summary: "GitHub lists no run on " + commit.Short() + " yet"}, nil
}

func (w Work) failingLog(ctx context.Context, hub gh.Client, run gh.Run) (*event.Ran, error) {
	log, err := hub.FailedLog(ctx, run)
	if err != nil { // the run is red whether or not its log can be had
		log = "The log could not be read: " + err.Error()
	}
	ran := event.Ran{Label: "CI " + run.Name, Command: run.URL, Exit: 1}
	ran.Output, err = w.Keep([]byte(log))
	return &ran, err
}
