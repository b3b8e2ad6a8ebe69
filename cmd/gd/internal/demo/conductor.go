package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
)

// errNoScript means that a step asks for something that no script was written for.
var errNoScript = errors.New("the demo has no script for this")

// Conduct takes the steps of `gd next` that are not a person's, one action each pace, until ctx ends. A step may fail
// because the person has just decided something, so only a fault that repeats is an error. A step that no script gets
// past is left, for the person to deal with.
func (d *Demo) Conduct(ctx context.Context, pace time.Duration) error {
	const mostTries = 4
	type turn struct {
		id   gate.ID
		text string
	}
	var latest turn
	tries, left := 0, map[turn]bool{}
	for d.pace = pace; d.beat(ctx) == nil; {
		var now turn
		steps, err := d.due(ctx)
		i := slices.IndexFunc(steps, func(s gate.Step) bool { return !left[turn{s.ID, s.Text}] })
		if err == nil && i >= 0 {
			now, err = turn{steps[i].ID, steps[i].Text}, d.take(ctx, steps[i])
		}
		if tries++; now != latest || err == nil && i < 0 {
			latest, tries = now, 1
		}
		left[now] = tries == mostTries || errors.Is(err, errNoScript)
		if tries == mostTries && err != nil && ctx.Err() == nil && !errors.Is(err, errDenied) {
			return fmt.Errorf("the scripted conductor: %w", err)
		}
	}
	return nil
}

// due lists the steps that the conductor can take, those of the item that moved last first. So it answers a decision
// at once, and stays with an item until that needs the person again.
func (d *Demo) due(ctx context.Context) ([]gate.Step, error) {
	steps, err := d.line.Next(ctx)
	steps = slices.DeleteFunc(steps, func(s gate.Step) bool { return s.Action == gate.ActionDecide || s.Action == gate.ActionWait })
	moved := map[gate.ID]time.Time{}
	for _, step := range steps {
		if log, _ := d.line.Log(ctx, step.ID); len(log) > 0 { // an item that cannot be read merely comes last
			moved[step.ID] = log[len(log)-1].At
		}
	}
	slices.SortStableFunc(steps, func(a, b gate.Step) int { return moved[b.ID].Compare(moved[a.ID]) })
	return steps, err
}

func (d *Demo) take(ctx context.Context, step gate.Step) error {
	p := d.parts[step.ID]
	switch {
	case step.Job != nil:
		_, err := d.line.Run(ctx, *step.Job)
		return err
	case p == nil:
		return errNoScript
	case step.Action == gate.ActionSpawn:
		return d.spawn(ctx, p, step)
	case step.Action == gate.ActionWrite:
		return d.amend(ctx, p, step)
	case step.Action == gate.ActionRun:
		return d.planTask(ctx, step)
	}
	return errNoScript
}

const scriptedGo = "scripted, before the demo began"

// takeAsAnyone also plays the person, as the demo must until the real one arrives.
func (d *Demo) takeAsAnyone(ctx context.Context, step gate.Step) error {
	if step.Action == gate.ActionDecide {
		return d.decide(ctx, step.ID, "", gate.VerbGo, scriptedGo)
	}
	return d.take(ctx, step)
}

func (d *Demo) decide(ctx context.Context, id gate.ID, kind gate.CardKind, verb gate.Verb, note string) error {
	card, err := d.line.Card(ctx, kind, id)
	if err != nil {
		return err
	}
	outcomes, err := d.line.Decide(ctx, gate.Decision{Card: card.Kind, Subjects: card.Subjects, Verb: verb, Channel: gate.ChannelTerminal, Note: note})
	return cmp.Or(err, refusal(outcomes))
}

func refusal(outcomes []gate.Outcome) error {
	for _, o := range outcomes {
		if !o.Pass {
			return &gate.Refusal{Findings: o.Failures}
		}
	}
	return nil
}
