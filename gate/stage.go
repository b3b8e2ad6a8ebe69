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
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/present"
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
	r := l.load.Read(ctx)
	it := r.World.Subject(m)
	job := Job{Kind: JobVerify, IDs: []ID{it.ID}, Subject: m.Subject, Progress: m.Progress}
	err = l.inCheckout(ctx, job, r.World.Dir(it), func(j *jobRun) (err error) {
		it := j.Item(it.ID)
		if moved.Outcome, err = j.move(m, it); err != nil {
			return err
		}
		if moved.Stage = j.Stage(it); !moved.Pass {
			return j.Write(flow.Blocked(it, m, moved.Failures[0])...)
		}
		if m.Kind == MoveClaim {
			moved.Brief = brief.ForPost(j.World, m.Post, it)
		}
		return j.reader.Err
	})
	return moved, err
}

func (j *jobRun) move(m Move, it *flow.Item) (Outcome, error) {
	ctx := j.reader.Ctx
	moved, findings := j.Move(m, it)
	if j.reader.Err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), j.reader.Err
	}
	outcome, base, err := view.Yes(it.ID), event.Base{}, error(nil)
	if m.Kind == MoveDone {
		outcome, err = j.prove(it, moved.Post)
	} else if moved.To == view.Coding {
		base, err = evidence.Snapshot(ctx, j.World, it)
	}
	if err != nil || !outcome.Pass {
		return outcome, err
	}

	feature := j.Owner(it)
	rows := present.Board(j.World, feature)
	rows[slices.IndexFunc(rows, func(row StagedTask) bool { return row.Task == it.Plan.Value.TaskID })].Stage = moved.To
	if findings, err = j.Mirror(ctx, feature, rows, false); err == nil && len(findings) == 0 {
		err = j.line.load.Change(ctx, func(c *load.Change) error {
			now := c.Item(it.ID)
			if moved, findings = c.World.Move(m, now); len(findings) > 0 {
				return nil
			}
			return c.Append(c.World.MoveEvents(now, moved, base)...)
		})
	}
	if j.reader.Reload(it.ID); err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), err
	}
	if moved.To == view.StageDone {
		return j.then(JobMerge, outcome)
	}
	return outcome, nil
}

// prove is the gate of a done: gd verifies the task again, and commits what a maker has changed.
func (j *jobRun) prove(it *flow.Item, post Post) (Outcome, error) {
	if findings, err := j.unrelated(it); err != nil || len(findings) > 0 {
		return view.No(it.ID, findings...), err
	}
	j.AllChecks = post != view.Coder
	outcome, err := j.then(JobVerify, view.Yes(it.ID))
	if err != nil || !outcome.Pass {
		return outcome, err
	}
	if post == view.Reviewer {
		if findings := flow.ChangedSinceHandover(it); len(findings) > 0 {
			return view.No(it.ID, findings...), nil
		}
		return outcome, nil
	}
	result, err := j.Checkpoint(j.reader.Ctx, it)
	if outcome.Notes = append(outcome.Notes, result.Notes...); len(result.Failures) > 0 {
		outcome.Pass, outcome.Failures = false, result.Failures
	}
	return outcome, err
}

// unrelated finds what has been committed on the feature's branch, since a task began, that is no task's work.
func (j *jobRun) unrelated(it *flow.Item) (findings []Finding, err error) {
	ctx, repo := j.reader.Ctx, git.Repo{Dir: j.Abs(j.Dir(it))}
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Diff(ctx, git.OID(it.Base().Head), head)
	for _, c := range changes {
		findings = append(findings, j.Unrelated(it, c.Path(), event.OID(c.New.Blob))...)
	}
	return findings, err
}

// then runs another job in the same checkout, and adds its outcome to the one so far.
func (j *jobRun) then(kind JobKind, so Outcome) (Outcome, error) {
	j.job.Kind = kind
	outcomes, err := j.run()
	if err != nil {
		return so, err
	}
	next := outcomes[0]
	next.Notes, next.Evidence = append(so.Notes, next.Notes...), append(so.Evidence, next.Evidence...)
	return next, nil
}

// Stages lists the tasks of some staged features, or of all that are open.
func (l *Line) Stages(ctx context.Context, ids ...ID) ([]StagedTask, error) {
	r := l.load.ReadAll(ctx)
	if len(ids) == 0 {
		ids = slices.DeleteFunc(slices.Clone(r.Open()), func(id ID) bool { return r.Item(id).Kind != KindFeature || !r.World.IsStaged(r.Item(id)) })
	}
	rows := []StagedTask{}
	for _, id := range ids {
		it, err := existing(r, id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, present.Board(r.World, r.World.Owner(it))...)
	}
	return rows, r.Err
}

// Sync makes the GitHub Project show a staged feature as the ledger has it, whatever has been moved there by hand.
func (l *Line) Sync(ctx context.Context, id ID) (outcome Outcome, err error) {
	r := l.load.Read(ctx)
	it, err := existing(r, id)
	if err != nil {
		return outcome, err
	}
	feature := r.World.Owner(it)
	err = l.inCheckout(ctx, Job{}, r.World.Dir(feature), func(j *jobRun) error {
		feature := j.Item(feature.ID)
		findings := j.Mirrorable(feature)
		if len(findings) == 0 {
			findings, err = j.Mirror(ctx, feature, present.Board(j.World, feature), true)
		}
		if outcome = view.Yes(feature.ID, "the Project shows what the ledger has"); len(findings) > 0 {
			outcome = view.No(feature.ID, findings...)
		}
		return cmp.Or(err, j.reader.Err)
	})
	return outcome, err
}
