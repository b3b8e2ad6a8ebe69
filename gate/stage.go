package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/view"
)

type (
	// A Move asks to take a staged task, to hand it on, or to send it back.
	Move = view.Move
	// A MoveKind is claim, done or bounce.
	MoveKind = view.MoveKind
	// A Stage is where a staged task stands, from "Planned" to "Done".
	Stage = view.Stage
	// A Post is coder, debugger or reviewer.
	Post = view.Post
	// An Identity tells one session from another.
	Identity = view.Identity
	// A Bounce sends a staged task back.
	Bounce = view.Bounce
	// A Class is the kind of a reviewer's bounce: correctness, scope, tests or unbuildable.
	Class = view.Class
	// A Sweep is a debugger's report.
	Sweep = view.Sweep
	// A StagedTask is one row of a staged feature's board.
	StagedTask = view.StagedTask
)

// The moves.
const (
	MoveClaim  = view.ClaimMove
	MoveDone   = view.DoneMove
	MoveBounce = view.BounceMove
)

// Moved is the outcome of a move.
type Moved struct {
	Outcome
	// Stage is where the task stands afterwards. A failed move leaves it as it was.
	Stage Stage `json:"stage"`
	// Brief is all that the session which has claimed a task starts from.
	Brief string `json:"brief,omitempty"`
}

// Move makes one move of a staged task, if its gate passes and the GitHub Project, where there is one, follows.
func (l *Line) Move(ctx context.Context, m Move) (moved Moved, err error) {
	if _, err := l.Settle(ctx); err != nil {
		return moved, err
	}
	r := l.read(ctx)
	it := r.world.Subject(m)
	job := Job{Kind: JobVerify, IDs: []ID{it.ID}, Subject: m.Subject, Progress: m.Progress}
	err = l.atBench(ctx, job, r.world.Dir(it), func(b *bench) (err error) {
		it := b.Item(it.ID)
		if moved.Outcome, err = b.move(m, it); err != nil {
			return err
		}
		if moved.Stage = b.Stage(it); !moved.Pass {
			return b.Write(flow.Blocked(it, m, moved.Failures[0])...)
		}
		if m.Kind == MoveClaim {
			moved.Brief = brief.ForPost(b.World, m.Post, it)
		}
		return b.reader.err
	})
	return moved, err
}

func (b *bench) move(m Move, it *flow.Item) (Outcome, error) {
	ctx := b.reader.ctx
	moved, findings := b.Move(m, it)
	if b.reader.err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), b.reader.err
	}
	outcome, base, err := view.Yes(it.ID), event.Base{}, error(nil)
	if m.Kind == MoveDone {
		outcome, err = b.prove(it, moved.Post)
	} else if moved.To == view.Coding {
		base, err = evidence.Snapshot(ctx, b.World, it)
	}
	if err != nil || !outcome.Pass {
		return outcome, err
	}

	feature := b.Owner(it)
	rows := b.Board(feature)
	rows[slices.IndexFunc(rows, func(row StagedTask) bool { return row.Task == it.Plan.Value.TaskID })].Stage = moved.To
	if findings, err = b.Mirror(ctx, feature, rows, false); err == nil && len(findings) == 0 {
		err = b.reader.line.change(ctx, func(c *change) error {
			now := c.Item(it.ID)
			if moved, findings = c.world.Move(m, now); len(findings) > 0 {
				return nil
			}
			return c.append(c.world.Moving(now, moved, base)...)
		})
	}
	if b.reload(it.ID); err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), err
	}
	if moved.To == view.StageDone {
		return b.then(JobMerge, outcome)
	}
	return outcome, nil
}

// prove is the gate of a done: gd verifies the task again, and commits what a maker has changed.
func (b *bench) prove(it *flow.Item, post Post) (Outcome, error) {
	if findings, err := b.unrelated(it); err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), err
	}
	b.AllChecks = post != view.Coder
	outcome, err := b.then(JobVerify, view.Yes(it.ID))
	if err != nil || !outcome.Pass {
		return outcome, err
	}
	if post == view.Reviewer {
		if findings := flow.Untouched(it); len(findings) > 0 {
			return view.No(it.ID, findings...), nil
		}
		return outcome, nil
	}
	result, err := b.Checkpoint(b.reader.ctx, it)
	if outcome.Notes = append(outcome.Notes, result.Notes...); len(result.Failures) > 0 {
		outcome.Pass, outcome.Failures = false, result.Failures
	}
	return outcome, err
}

// unrelated finds what has been committed on the feature's branch, since a task began, that is no task's work.
func (b *bench) unrelated(it *flow.Item) (findings []Finding, err error) {
	ctx, repo := b.reader.ctx, git.Repo{Dir: b.Abs(b.Dir(it))}
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Diff(ctx, git.OID(it.Base().Head), head)
	for _, c := range changes {
		findings = append(findings, b.Unrelated(it, c.Path(), event.OID(c.New.Blob))...)
	}
	return findings, err
}

// then runs another job at the same bench, and adds its outcome to the one so far.
func (b *bench) then(kind JobKind, so Outcome) (Outcome, error) {
	b.job.Kind = kind
	outcomes, err := b.run()
	if err != nil {
		return so, err
	}
	next := outcomes[0]
	next.Notes, next.Evidence = append(so.Notes, next.Notes...), append(so.Evidence, next.Evidence...)
	return next, nil
}

// Stages lists the tasks of some staged features, or of all that are open.
func (l *Line) Stages(ctx context.Context, ids ...ID) ([]StagedTask, error) {
	r := l.readAll(ctx)
	if len(ids) == 0 {
		ids = slices.DeleteFunc(slices.Clone(r.Open()), func(id ID) bool { return r.Item(id).Kind != KindFeature || !r.world.IsStaged(r.Item(id)) })
	}
	rows := []StagedTask{}
	for _, id := range ids {
		it, err := r.existing(id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.world.Board(r.world.Owner(it))...)
	}
	return rows, r.err
}

// Sync makes the GitHub Project show a staged feature as the ledger has it, whatever has been moved there by hand.
func (l *Line) Sync(ctx context.Context, id ID) (outcome Outcome, err error) {
	r := l.read(ctx)
	it, err := r.existing(id)
	if err != nil {
		return outcome, err
	}
	feature := r.world.Owner(it)
	err = l.atBench(ctx, Job{}, r.world.Dir(feature), func(b *bench) error {
		feature := b.Item(feature.ID)
		findings := b.Mirrorable(feature)
		if len(findings) == 0 {
			findings, err = b.Mirror(ctx, feature, b.Board(feature), true)
		}
		if outcome = view.Yes(feature.ID, "the Project shows what the ledger has"); len(findings) > 0 {
			outcome = view.No(feature.ID, findings...)
		}
		return cmp.Or(err, b.reader.err)
	})
	return outcome, err
}
