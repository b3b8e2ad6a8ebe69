package evidence

import (
	"context"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/litter"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// VerifyFeature runs every task's command and the project's checks on the head of a feature's branch. Each task
// passed alone; this shows that they pass together, and on top of the target as it is now.
func (w Work) VerifyFeature(ctx context.Context, it *flow.Item) (Result, error) {
	w.Subject = "Bring the documents of " + string(it.ID) + " up to date" // if they were edited after the last task
	if result, err := w.commitFiles(ctx, it, event.Verified{}); err != nil || len(result.Failures) > 0 {
		return result, err
	}
	t, b := w.trial(it), it.Branched()
	t.repo = w.repo(b.Dir)
	head, err := t.repo.BranchHead(ctx, b.Branch)
	if err != nil {
		return Result{}, err
	}
	target, err := targetHead(ctx, t.repo, b.Target)
	if err != nil {
		return Result{}, err
	}
	if t.head, err = t.repo.MergeBase(ctx, head, target); err != nil {
		return Result{}, err
	}
	if err := w.surveyFeature(ctx, t, head); err != nil {
		return Result{}, err
	}
	if t.head != target {
		t.fail(baseMoved(it, "", b.Target+" has moved since "+b.Branch+" left it"))
		return w.report(ctx, t, t.head, t.head)
	}
	for i, task := range it.Decompose.Value.Tasks {
		if !slices.ContainsFunc(t.Runs, func(r event.Ran) bool { return r.Command == task.VerifyCommand }) {
			if err := w.criterion(ctx, t, fmt.Sprintf("/tasks/%d", i), doc.Criterion{ID: task.ID, VerifyCommand: task.VerifyCommand}); err != nil {
				return Result{}, err
			}
		}
	}
	if err := w.checks(ctx, []*trial{t}); err != nil {
		return Result{}, err
	}
	result, err := w.report(ctx, t, t.head, t.head)
	for _, task := range w.Plans(it) {
		result.Doubts = append(result.Doubts, task.LastVerified().Doubts...)
	}
	if faults := flow.Faults(t.Verified); err == nil && len(faults) > 0 {
		result.Writes = append(result.Writes, w.reopen(it, rule.Verify, faults[0].Message, lists.Filter(t.Runs, func(r event.Ran) bool { return !r.OK }))...)
	}
	return result, err
}

// surveyFeature takes for drift what no task committed, and what is not committed at all.
func (w Work) surveyFeature(ctx context.Context, t *trial, head git.OID) (err error) {
	if t.now, err = t.repo.Snapshot(ctx); err != nil {
		return err
	}
	committed, err := t.repo.Diff(ctx, t.head, head)
	if err != nil {
		return err
	}
	dirty, err := t.repo.Diff(ctx, head, t.now)
	if err != nil {
		return err
	}
	if t.own, err = t.repo.Diff(ctx, t.head, t.now); err != nil {
		return err
	}
	dirty = lists.Filter(dirty, func(c git.Change) bool { return !litter.Is(c.Path()) && !t.repo.Masked(c.Path()) })
	known := map[string]bool{}
	for _, done := range event.All[event.TaskDone](t.it.Log) {
		excused := w.Item(done.Data.Plan).Excusals() // what was left out of a task stays out, unasked
		dirty = lists.Filter(dirty, func(c git.Change) bool { return !excused.Leaves(stored(c.New)) })
		for _, path := range done.Data.Paths {
			known[path] = true
		}
	}
	strays := slices.Concat(lists.Filter(committed, func(c git.Change) bool { return !known[c.Path()] }), dirty)
	drift := lists.Map(lists.Filter(strays, func(c git.Change) bool { return !w.onlyTicked(ctx, t.repo, t.it, c) }), git.Change.Path)
	slices.Sort(drift)
	accepted := t.it.Excusals().LeftOut
	t.drifted(lists.Filter(slices.Compact(drift), func(path string) bool { return !w.generated(path) && !slices.Contains(accepted, path) }))
	t.Head, t.Files = event.OID(head), lists.Map(lists.Map(committed, news), stored)
	t.Watched, err = watch(t.repo.Dir, t.Drift)
	return err
}

// reopen gives the events that follow a feature's failure. The failure goes in first, so that a crash cannot lose it.
func (w Work) reopen(feature *flow.Item, station rule.Station, why string, runs []event.Ran) []flow.Write {
	output := string(slices.Concat(lists.Map(runs, func(ran event.Ran) []byte { return w.Kept(ran.Output) })...))
	return flow.Reopen(feature, event.Reopened{Station: station, Why: why, Runs: runs}, output)
}
