package gate

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/spc"
)

// An Ending says why an agent ended without a report.
type Ending = event.Ending

// The endings.
const (
	EndingFinished     = event.Finished
	EndingKilled       = event.Killed
	EndingNeverStarted = event.NeverStarted
)

// A Report is what the host says of an agent that gd let start. Any part of it may come alone, or twice.
type Report struct {
	// Spawn is the ID of its Spawn, and Model the model that really ran.
	Spawn, Model string
	// Text, if set, is its last message: a judge's verdict, or an executor's account.
	Text *string
	// Ending, if set, ends it even if it has given no valid verdict.
	Ending Ending
	// Usage is all that it has used so far.
	Usage []Usage
}

// Usage is an agent's tokens on one model.
type Usage struct {
	Model string
	// Long is the part of Tokens from requests with a prompt of over 100,000 tokens.
	Tokens, Long spc.Tokens
	LowerBound   bool
}

// Report seals a judge's verdict to the content that it was handed, or ends an executor's grant. If the verdict
// is malformed, sendBack tells the agent how to mend it.
func (l *Line) Report(ctx context.Context, report Report) (sendBack string, err error) {
	spawn, ran := event.SpawnID(report.Spawn), route.Model(report.Model)
	err = l.change(ctx, func(c *change) error {
		for i, it := range c.spawnedFor(spawn) {
			if report.Text != nil {
				writes, malformed := c.world.Hear(it, spawn, ran, *report.Text)
				if malformed != nil {
					sendBack = malformed.Error()
				}
				c.fail(c.append(writes...))
			}
			if report.Ending != "" {
				c.fail(c.append(flow.Stop(it, spawn, report.Ending, ran)...))
			}
			if i == 0 && it.Damage == nil { // a batch's tokens are counted once
				c.fail(c.append(used(it, spawn, report.Usage)...))
			}
		}
		return nil
	})
	return sendBack, err
}

func used(it *flow.Item, spawn event.SpawnID, usage []Usage) []flow.Write {
	var writes []flow.Write
	for _, u := range usage {
		now := event.Used{Spawn: spawn, Model: route.Model(u.Model), Tokens: u.Tokens, Long: u.Long, LowerBound: u.LowerBound}
		if event.Last(it.Log, func(old event.Used) bool { return old == now }) == nil {
			writes = append(writes, flow.Write{ID: it.ID, Data: now})
		}
	}
	return writes
}
