package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gated-downshift/gd/gate"
)

// verify takes plans that share no file through the stations side by side, until each waits for its merge go.
func (d *Demo) verify(ctx context.Context, parts []*part) error {
	const maxSteps = 20
	for _, p := range parts {
		d.parts[p.id] = p
		if err := d.draft(ctx, p); err != nil {
			return err
		}
	}
	ids, gotGo := idsOf(parts), map[gate.ID]bool{}
	for range maxSteps {
		steps, err := d.line.Next(ctx, ids...)
		if err != nil {
			return err
		}
		var now []gate.Step
		for _, step := range steps {
			if decides := step.Action == gate.ActionDecide; decides && gotGo[step.ID] {
				ids = slices.DeleteFunc(ids, func(id gate.ID) bool { return id == step.ID })
			} else {
				now, gotGo[step.ID] = append(now, step), gotGo[step.ID] || decides
			}
		}
		if err := d.takeAll(ctx, now); err != nil || len(ids) == 0 {
			return err
		}
	}
	return fmt.Errorf("%v are not verified after %d steps", ids, maxSteps)
}

// takeAll takes steps side by side. A job waits until no agent is due, so that one verification covers every plan.
func (d *Demo) takeAll(ctx context.Context, steps []gate.Step) error {
	if others := slices.DeleteFunc(slices.Clone(steps), func(s gate.Step) bool { return s.Job != nil }); len(others) > 0 {
		steps = others
	}
	errs := make([]error, len(steps))
	var group sync.WaitGroup
	for i, step := range steps {
		group.Go(func() {
			if err := d.takeOrDecide(ctx, step); err != nil {
				errs[i] = fmt.Errorf("%s: %s: %w", step.ID, step.Text, err)
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

func idsOf(parts []*part) (ids []gate.ID) {
	for _, p := range parts {
		ids = append(ids, p.id)
	}
	return ids
}

// merge gives the merge gos, and has gd land each plan.
func (d *Demo) merge(ctx context.Context, parts []*part) error {
	for _, p := range parts {
		if err := d.decide(ctx, p.id, gate.CardMerge, gate.VerbGo, scriptedGo); err != nil {
			return err
		}
	}
	outcomes, err := d.line.Run(ctx, gate.Job{Kind: gate.JobMerge, IDs: idsOf(parts)})
	return cmp.Or(err, refusal(outcomes))
}

// commitByHand lands plans as a person in a hurry does, in one commit that gd then recognises. It takes far fewer
// git processes than a merge, and those are most of the demo's start.
func (d *Demo) commitByHand(ctx context.Context, parts []*part) error {
	if err := run(ctx, d.Root(), "git", "add", "--all"); err != nil {
		return err
	}
	if err := run(ctx, d.Root(), "git", "commit", "--quiet", "--message", fmt.Sprint("Land ", idsOf(parts))); err != nil {
		return err
	}
	_, err := d.line.Settle(ctx)
	return err
}
