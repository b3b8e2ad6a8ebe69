package gate

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gated-downshift/gd/gate/internal/dispatch"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/pushed"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// ciPoll is how often a waiting ci job asks again.
const ciPoll = 10 * time.Second

// Run does slow work and records what it found. It gives one outcome for each item. Jobs in one checkout take
// turns, and a plan's commands run only under a person's go on them.
func (l *Line) Run(ctx context.Context, job Job) ([]Outcome, error) {
	if job.Wake {
		defer func() { _ = l.store.WakeSessions(l.load.Now()) }()
	}
	if _, err := l.Settle(ctx); err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, batch := range batchesOf(l.load.Read(ctx), job) {
		more, err := l.runUntilAnswered(ctx, job, batch)
		for i := range more {
			if job.Kind == JobVerify && more[i].Doubts == nil {
				more[i].Doubts = []Doubt{}
			}
		}
		if outcomes = append(outcomes, more...); err != nil {
			return outcomes, err
		}
	}
	return outcomes, nil
}

// FollowCI reads CI for the work that landed unpushed, as soon as that is pushed, until ctx ends or stop is called.
// Red is recorded as an incident. It works in the background, and stop waits for it.
func (l *Line) FollowCI(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() { l.load.FollowCI(ctx, 3*ciPoll) })
	return func() { cancel(); following.Wait() }
}

type batch struct {
	dir string
	ids []ID
}

// batchesOf groups the plans that are verified together: those that share a checkout.
func batchesOf(r *load.Reader, job Job) []batch {
	var batches []batch
	for i, id := range job.IDs {
		it := r.Item(id)
		if slices.Contains(job.IDs[:i], id) {
			continue
		}
		if owner := r.World.Owner(it); job.Kind == JobBranch && (owner.Branched() == nil || !r.IsCheckout(owner.Branched().Dir)) {
			it = owner
		}
		dir := r.World.Dir(it)
		with := slices.IndexFunc(batches, func(b batch) bool { return b.dir == dir && r.Item(b.ids[0]).Kind == view.Plan })
		if job.Kind == JobVerify && it.Kind == view.Plan && with >= 0 {
			batches[with].ids = append(batches[with].ids, id)
		} else {
			batches = append(batches, batch{dir, []ID{it.ID}})
		}
	}
	return batches
}

func (l *Line) runUntilAnswered(ctx context.Context, job Job, batch batch) (outcomes []Outcome, err error) {
	for job.IDs = batch.ids; ; {
		var reading event.CIState
		if id := batch.ids[0]; job.Kind == JobCI && pushed.LandedUnseen(l.load.Read(ctx).Item(id).Log) {
			_, notes, trouble := l.load.ReadLandedCI(ctx, id)
			it := l.load.Read(ctx).Item(id)
			outcomes, err = []Outcome{pushed.Outcome(it, trouble)}, ctx.Err()
			if outcomes[0].Notes = append(outcomes[0].Notes, notes...); trouble == nil {
				reading = pushed.Reading(it.Log).State
			}
		} else {
			err = l.inCheckout(ctx, job, batch.dir, func(j *jobRun) (err error) {
				outcomes, err = j.run()
				if last := j.Item(id).LastCI(); last != nil {
					reading = last.Data.State
				}
				return err
			})
		}
		if err != nil || job.Kind != JobCI || !job.Wait || reading != event.CIPending || outcomes[0].Pass {
			return outcomes, err
		}
		select {
		case <-ctx.Done():
			return outcomes, ctx.Err()
		case <-time.After(ciPoll):
		}
	}
}

func (j *jobRun) run() ([]Outcome, error) {
	var outcomes []Outcome
	var items []*flow.Item
	for _, id := range j.job.IDs {
		it := j.Item(id)
		if landed := flow.Landed(it.Log); landed != nil && j.job.Kind == JobMerge {
			outcomes = append(outcomes, view.Yes(id, "it has landed already, as "+landed.Data.Commit.Short()))
		} else if j.job.IfDue && !dispatch.IsJobDue(j.World, it, j.job.Kind) {
			outcomes = append(outcomes, view.Yes(id, "that has been done meanwhile"))
		} else if findings := j.May(j.job.Kind, it); len(findings) > 0 {
			outcomes = append(outcomes, view.No(id, findings...))
		} else {
			items = append(items, it)
		}
	}
	if j.reader.Err != nil || len(items) == 0 {
		return outcomes, j.reader.Err
	}
	if err := j.Write(slices.Concat(lists.Map(items, j.Record)...)...); err != nil {
		return outcomes, err
	}
	events := lists.Map(items, func(it *flow.Item) int { return len(it.Log) })
	j.About = items[0]
	results, err := j.work(items)
	if err != nil {
		return outcomes, err
	}
	for i, result := range results {
		lapsed, err := j.writeIfStill(items[i], result.Writes...)
		if err != nil {
			return outcomes, err
		}
		outcome := view.Yes(items[i].ID, lists.AppendNew(result.Notes, evidence.KeptSince(items[i], events[i])...)...)
		if len(result.Failures) > 0 {
			outcome.Pass, outcome.Failures = false, result.Failures
		} else if len(lapsed) > 0 {
			outcome = view.No(items[i].ID, lapsed...)
		}
		outcome.Doubts = result.Doubts
		outcome.Evidence = present.Evidence(j.World, result.Runs)
		outcomes = append(outcomes, outcome)
	}
	slices.SortStableFunc(outcomes, func(x, y Outcome) int { return slices.Index(j.job.IDs, x.ID) - slices.Index(j.job.IDs, y.ID) })
	return outcomes, nil
}

func (j *jobRun) work(items []*flow.Item) ([]evidence.Result, error) {
	j.Say(string(j.job.Kind))
	var do func(context.Context, *flow.Item) (evidence.Result, error)
	switch kind := j.job.Kind; {
	case kind == JobVerify && items[0].Kind == view.Plan:
		return j.Verify(j.reader.Ctx, items)
	case kind == JobVerify:
		do = j.VerifyFeature
	case kind == JobRed && j.job.Replay:
		do = j.Replay
	case kind == JobRed:
		do = j.Red
	case kind == JobCI:
		do = j.CI
	case kind == JobMerge:
		do = j.Merge
	case kind == JobBranch:
		do = j.MakeBranch
	case kind == JobRebase:
		do = j.Rebase
	default:
		return nil, fmt.Errorf("there is no job called %q", kind)
	}
	result, err := do(j.reader.Ctx, items[0])
	return []evidence.Result{result}, err
}
