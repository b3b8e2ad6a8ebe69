package gate

import (
	"cmp"
	"context"
	"errors"

	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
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
	// Requests counts its calls of the model, and First is the part of Tokens from the first call.
	Requests int
	First    spc.Tokens
}

func used(spawn event.SpawnID, usage []Usage) []event.Used {
	return lists.Map(usage, func(u Usage) event.Used {
		return event.Used{Spawn: spawn, Model: route.Model(u.Model), Tokens: u.Tokens, Long: u.Long, LowerBound: u.LowerBound, Requests: u.Requests, First: u.First}
	})
}

// Report seals a judge's verdict to the content that it was handed, stores a planner's plan, or ends an executor's
// grant. If the verdict or the plan is malformed, sendBack tells the agent how to mend it. An agent that has been
// sent back three times ends with none.
func (l *Line) Report(ctx context.Context, report Report) (sendBack string, err error) {
	switch bad, err := l.report(ctx, report); {
	case bad == nil:
		return "", err
	case bad.Wanted == "plan":
		return "gd cannot store this plan: " + bad.Error(), err
	default:
		return "gd cannot seal this verdict: " + bad.Error(), err
	}
}

func (l *Line) report(ctx context.Context, report Report) (bad *doc.BadReport, err error) {
	spawn, ran := event.SpawnID(report.Spawn), route.Model(report.Model)
	usage := used(spawn, report.Usage)
	err = l.load.Change(ctx, func(c *load.Change) error {
		items := c.SpawnedFor(spawn)
		if report.Text != nil {
			if bad = deliver(c, items, spawn, ran, *report.Text); bad != nil && !l.mayMend(c, items[0].SpawnOf(spawn).Data) {
				bad, report.Ending = nil, EndingFinished
			}
		}
		for i, it := range items {
			if report.Ending != "" {
				c.Fail(c.Append(flow.Stop(it, spawn, report.Ending, ran)...))
			}
			if i == 0 { // a batch's tokens are counted once
				c.Fail(c.Append(flow.Used(it, usage...)...))
			}
		}
		return nil
	})
	return bad, err
}

// deliver records what a report means for each of the agent's items, or says what is wrong with it.
func deliver(c *load.Change, items []*flow.Item, id event.SpawnID, ran route.Model, text string) *doc.BadReport {
	for _, it := range items {
		writes, err := reportEvents(c, it, id, ran, text)
		if bad, ok := errors.AsType[*doc.BadReport](err); ok {
			return bad
		}
		c.Fail(cmp.Or(err, c.Append(writes...)))
	}
	return nil
}

// mayMend counts one malformed report of an agent, and says whether it gets another try.
func (l *Line) mayMend(c *load.Change, agent event.Spawned) bool {
	if agent.Unattended != nil { // whose lane counts for itself
		return true
	}
	s := l.Session(agent.Session)
	note := s.note()
	if note.SentBack == nil {
		note.SentBack = map[string]int{}
	}
	note.SentBack[string(agent.Spawn)]++
	c.Fail(s.keep(note))
	return note.SentBack[string(agent.Spawn)] <= mostSentBack
}

// reportEvents gives the events that a report means, having stored a planner's plan. The error is worded for the agent.
func reportEvents(c *load.Change, it *flow.Item, id event.SpawnID, ran route.Model, text string) ([]flow.Write, error) {
	if !it.Awaits(id) || it.SpawnOf(id).Data.Role != RolePlanner {
		return c.World.RecordReport(it, id, ran, text)
	}
	handed := it.SpawnOf(id).Data.Subject
	if it.Plan.Hash != handed { // someone's newer work, which stays
		kept, err := c.Store.Keep([]byte(text))
		c.Fail(err)
		late := rule.NotReady.At("", string(it.ID)+" changed while the planner was at work, so its plan was not stored",
			"take what you want from its report, which is kept in "+string(store.KeptFile(kept)))
		return append(c.World.Refuse(it, RolePlanner, []Finding{late}, false), flow.Stop(it, id, event.Finished, ran)...), nil
	}
	plan, err := brief.ParsePlan(it, text)
	if err != nil {
		return nil, err
	}
	if _, err = c.Store.Keep(it.Plan.Canonical); err == nil { // under the hash that the spawn names
		err = c.Store.Write(store.PlanFile(it.ID), plan)
	}
	c.Fail(err)
	c.LoadDocuments(it)
	c.Forget()
	return append(it.Delivered(id, ran), c.World.Record(it)...), nil
}
