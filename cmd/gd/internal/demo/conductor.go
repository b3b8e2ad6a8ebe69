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

// Conduct takes the steps of `gd next` that are not a person's, with a pause of pace before each action, until ctx
// ends. A step may fail because the person has just decided something, so only a fault that repeats is an error. A step
// that no script gets past is left, for the person to deal with.
func (d *Demo) Conduct(ctx context.Context, pace time.Duration) error {
	const maxTries = 4
	type turn struct {
		id   gate.ID
		text string
	}
	var latest turn
	tries, left := 0, map[turn]bool{}
	for d.pace = pace; d.pause(ctx) == nil; {
		var now turn
		steps, err := d.stepsToTake(ctx)
		i := slices.IndexFunc(steps, func(s gate.Step) bool { return !left[turn{s.ID, s.Text}] })
		if err == nil && i >= 0 {
			now, err = turn{steps[i].ID, steps[i].Text}, d.take(ctx, steps[i])
		}
		if tries++; now != latest || err == nil && i < 0 {
			latest, tries = now, 1
		}
		left[now] = tries == maxTries || errors.Is(err, errNoScript)
		if tries == maxTries && err != nil && ctx.Err() == nil && !errors.Is(err, errDenied) {
			return fmt.Errorf("the scripted conductor: %w", err)
		}
	}
	return nil
}

// stepsToTake lists the steps that the conductor can take, starting with the item that changed most recently. So the
// conductor reacts to a decision at once, and stays with an item until it needs the person again.
func (d *Demo) stepsToTake(ctx context.Context) ([]gate.Step, error) {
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

// takeOrDecide takes a step, and also gives the go if the step is a person's. It is used before the dashboard opens.
func (d *Demo) takeOrDecide(ctx context.Context, step gate.Step) error {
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
