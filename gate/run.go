package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// ciPoll is how often a waiting ci job asks again.
const ciPoll = 10 * time.Second

// Run does slow work and records what it found. It gives one outcome for each item. Jobs in one checkout take
// turns, and a plan's commands run only under a person's go on them.
func (l *Line) Run(ctx context.Context, job Job) ([]Outcome, error) {
	if job.Wake {
		defer func() { _ = l.store.Ring(l.now()) }()
	}
	if _, err := l.Settle(ctx); err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, batch := range l.read(ctx).batches(job) {
		more, err := l.runUntilAnswered(ctx, job, batch)
		if outcomes = append(outcomes, more...); err != nil {
			return outcomes, err
		}
	}
	return outcomes, nil
}

type batch struct {
	dir string
	ids []ID
}

// batches groups the plans that are verified together: those that share a checkout.
func (r *reader) batches(job Job) []batch {
	var batches []batch
	for i, id := range job.IDs {
		it := r.Item(id)
		if slices.Contains(job.IDs[:i], id) {
			continue
		}
		if job.Kind == JobBranch {
			it = r.world.Owner(it)
		}
		dir := r.world.Dir(it)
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
		pending := false
		err = l.atBench(ctx, job, batch.dir, func(b *bench) (err error) {
			outcomes, err = b.run()
			reading := b.Item(batch.ids[0]).Reading()
			pending = job.Kind == JobCI && job.Wait && reading != nil && reading.Data.State == event.CIPending
			return err
		})
		if err != nil || !pending || outcomes[0].Pass {
			return outcomes, err
		}
		select {
		case <-ctx.Done():
			return outcomes, ctx.Err()
		case <-time.After(ciPoll):
		}
	}
}

func (b *bench) run() ([]Outcome, error) {
	var outcomes []Outcome
	var items []*flow.Item
	for _, id := range b.job.IDs {
		it := b.Item(id)
		if landed := flow.Landed(it.Log); landed != nil && b.job.Kind == JobMerge {
			outcomes = append(outcomes, view.Yes(id, "it has landed already, as "+landed.Data.Commit.Short()))
		} else if findings := b.May(b.job.Kind, it); len(findings) > 0 {
			outcomes = append(outcomes, view.No(id, findings...))
		} else {
			items = append(items, it)
		}
	}
	if b.reader.err != nil || len(items) == 0 {
		return outcomes, b.reader.err
	}
	if err := b.Write(slices.Concat(lists.Map(items, b.Record)...)...); err != nil {
		return outcomes, err
	}
	results, err := b.work(items)
	if err != nil {
		return outcomes, err
	}
	for i, result := range results {
		lapsed, err := b.writeIfStill(items[i], result.Writes...)
		if err != nil {
			return outcomes, err
		}
		outcome := view.Yes(items[i].ID, result.Notes...)
		if len(result.Failures) > 0 {
			outcome.Pass, outcome.Failures = false, result.Failures
		} else if len(lapsed) > 0 {
			outcome = view.No(items[i].ID, lapsed...)
		}
		outcome.Evidence = b.Evidence(result.Runs)
		outcomes = append(outcomes, outcome)
	}
	slices.SortStableFunc(outcomes, func(x, y Outcome) int { return slices.Index(b.job.IDs, x.ID) - slices.Index(b.job.IDs, y.ID) })
	return outcomes, nil
}

func (b *bench) work(items []*flow.Item) ([]evidence.Result, error) {
	b.Say(string(b.job.Kind))
	var do func(context.Context, *flow.Item) (evidence.Result, error)
	switch kind := b.job.Kind; {
	case kind == JobVerify && items[0].Kind == view.Plan:
		return b.Verify(b.reader.ctx, items)
	case kind == JobVerify:
		do = b.VerifyFeature
	case kind == JobRed && b.job.Replay:
		do = b.Replay
	case kind == JobRed:
		do = b.Red
	case kind == JobCI:
		do = b.CI
	case kind == JobMerge:
		do = b.Merge
	case kind == JobBranch:
		do = b.MakeBranch
	case kind == JobRebase:
		do = b.Rebase
	default:
		return nil, fmt.Errorf("there is no job called %q", kind)
	}
	result, err := do(b.reader.ctx, items[0])
	return []evidence.Result{result}, err
}
