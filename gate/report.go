package gate

import (
	"context"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/spc"
)

// mostSentBack is how often an agent may mend a malformed report.
const mostSentBack = 3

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
	// Text, if set, is its last message: a judge's verdict, a planner's plan, or an executor's account.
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

// Report seals a judge's verdict to the content that it was handed, stores a planner's plan, or ends an executor's
// grant. If the verdict or the plan is malformed, sendBack tells the agent how to mend it. An agent that has been
// sent back three times ends with none.
func (l *Line) Report(ctx context.Context, report Report) (sendBack string, err error) {
	spawn, ran := event.SpawnID(report.Spawn), route.Model(report.Model)
	err = l.change(ctx, func(c *change) error {
		items := c.spawnedFor(spawn)
		if report.Text != nil {
			if sendBack = c.deliver(items, spawn, ran, *report.Text); sendBack != "" && !c.mayMend(items[0].SpawnOf(spawn).Data) {
				sendBack, report.Ending = "", EndingFinished
			}
		}
		for i, it := range items {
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

// deliver records what a report means for each of the agent's items, or says how to mend it.
func (c *change) deliver(items []*flow.Item, id event.SpawnID, ran route.Model, text string) (sendBack string) {
	for _, it := range items {
		writes, malformed := c.hear(it, id, ran, text)
		switch {
		case malformed == nil:
			c.fail(c.append(writes...))
		case it.SpawnOf(id).Data.Role == RolePlanner:
			sendBack = "gd cannot store this plan: " + malformed.Error()
		default:
			sendBack = "gd cannot seal this verdict: " + malformed.Error()
		}
	}
	return sendBack
}

// mayMend counts one malformed report of an agent, and says whether it gets another try.
func (c *change) mayMend(agent event.Spawned) bool {
	s := c.line.Session(agent.Session)
	note := s.note()
	if note.SentBack == nil {
		note.SentBack = map[string]int{}
	}
	note.SentBack[string(agent.Spawn)]++
	c.fail(s.keep(note))
	return note.SentBack[string(agent.Spawn)] <= mostSentBack
}

// hear gives the events that a report means, having stored a planner's plan. The error is worded for the agent.
func (c *change) hear(it *flow.Item, id event.SpawnID, ran route.Model, text string) ([]flow.Write, error) {
	if !it.Awaits(id) || it.SpawnOf(id).Data.Role != RolePlanner {
		return c.world.Hear(it, id, ran, text)
	}
	handed := it.SpawnOf(id).Data.Subject
	if it.Plan.Hash != handed { // someone's newer work, which stays
		kept, err := c.store.Keep([]byte(text))
		c.fail(err)
		late := rule.NotReady.At("", string(it.ID)+" changed while the planner was at work, so its plan was not stored",
			"take what you want from its report, which is kept in "+string(store.KeptFile(kept)))
		return append(c.world.Refuse(it, RolePlanner, []Finding{late}, false), flow.Stop(it, id, event.Finished, ran)...), nil
	}
	plan, err := it.ParsePlan(text)
	if err != nil {
		return nil, err
	}
	if _, err = c.store.Keep(it.Plan.Canonical); err == nil { // under the hash that the spawn names
		err = c.store.Write(store.PlanFile(it.ID), plan)
	}
	c.fail(err)
	c.loadDocuments(it)
	c.forget()
	return append(it.Delivered(id, ran), c.world.Record(it)...), nil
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
