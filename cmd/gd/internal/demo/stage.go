package demo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gated-downshift/gd/gate"
)

// The functions in this file take the line to where it is when the dashboard opens. They give the person's gos.

// ask hands in a part's request, or for a feature its documents.
func (d *Demo) ask(ctx context.Context, p *part) error {
	d.cast(p)
	if p.isFeature() {
		return d.handIn(ctx, p.id, p.drafts[0])
	}
	_, err := d.line.Request(ctx, p.id, p.request())
	return err
}

// runUntil runs the line on some items until they need the person, or until so many agents have ended, if that is not 0.
func (d *Demo) runUntil(ctx context.Context, agents int64, ids ...gate.ID) error {
	runner := d.line.Runner(gate.RunOptions{IDs: ids})
	var started atomic.Int64
	runner.Script = func(ctx context.Context, call gate.AgentCall) (string, []gate.Usage, error) {
		if started.Add(1) == agents {
			runner.Pause(true)
		}
		return d.play(ctx, call)
	}
	state, err := runner.Run(ctx)
	if at := slices.IndexFunc(state.Items, func(it gate.RunItem) bool { return it.Needs.IsStuck() }); err == nil && at >= 0 && agents == 0 {
		return fmt.Errorf("%s is stuck: %s: %s", state.Items[at].ID, state.Items[at].Summary, state.Items[at].Next)
	}
	return err
}

// verify takes plans that share no file through the stations, until each waits for its merge go.
func (d *Demo) verify(ctx context.Context, parts []*part) error {
	for _, p := range parts {
		if err := d.ask(ctx, p); err != nil {
			return err
		}
	}
	if err := d.runUntil(ctx, 0, idsOf(parts)...); err != nil {
		return err
	}
	for _, p := range parts { // all of them first, so that one verification covers them
		if err := d.build(ctx, p.id); err != nil {
			return err
		}
	}
	return d.runUntil(ctx, 0, idsOf(parts)...)
}

// build gives a plan its spend go and one executor.
func (d *Demo) build(ctx context.Context, id gate.ID) error {
	if err := d.decide(ctx, id, gate.CardSpend, gate.VerbGo, scriptedGo); err != nil {
		return err
	}
	return d.runUntil(ctx, 1, id)
}

// merge gives the merge gos, and has gd land each plan.
func (d *Demo) merge(ctx context.Context, parts []*part) error {
	return d.goOn(ctx, gate.CardMerge, idsOf(parts))
}

// goOn gives each item a go, and runs the line on them.
func (d *Demo) goOn(ctx context.Context, kind gate.CardKind, ids []gate.ID) error {
	for _, id := range ids {
		if err := d.decide(ctx, id, kind, gate.VerbGo, scriptedGo); err != nil {
			return err
		}
	}
	return d.runUntil(ctx, 0, ids...)
}

const scriptedGo = "scripted, before the demo began"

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

func idsOf(parts []*part) (ids []gate.ID) {
	for _, p := range parts {
		ids = append(ids, p.id)
	}
	return ids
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
