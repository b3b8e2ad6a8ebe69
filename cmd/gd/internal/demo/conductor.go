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

// Conduct takes the steps of `gd next` that are not a person's, one action each pace, until ctx ends. An item whose
// step it cannot get past is left as it stands until something else moves it.
func (d *Demo) Conduct(ctx context.Context, pace time.Duration) error {
	const mostRepeats = 4
	d.pace = pace
	type turn struct {
		id   gate.ID
		text string
	}
	var latest turn
	repeats, stuck := 0, map[turn]bool{}
	for d.beat(ctx) == nil {
		steps, err := d.due(ctx)
		steps = slices.DeleteFunc(steps, func(s gate.Step) bool { return stuck[turn{s.ID, s.Text}] })
		if err == nil && len(steps) > 0 {
			now := turn{steps[0].ID, steps[0].Text}
			if repeats++; now != latest {
				latest, repeats = now, 1
			}
			err = d.take(ctx, steps[0])
			stuck[now] = repeats == mostRepeats || errors.Is(err, errNoScript)
		} else {
			repeats = 0
		}
		// A refusal is how the conductor hears that the person has decided something meanwhile.
		if _, refused := errors.AsType[*gate.Refusal](err); err != nil && ctx.Err() == nil && !refused && !errors.Is(err, errDenied) && !errors.Is(err, errNoScript) {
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
