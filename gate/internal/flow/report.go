package flow

import (
	"cmp"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostReport caps an executor's last message in the ledger.
const mostReport = 2000

// Faulted ends an agent that the environment failed after it had begun. It costs no attempt.
const Faulted event.Ending = "environment_fault"

// SpawnOf finds the spawn that started an agent on the item, or nil.
func (it *Item) SpawnOf(id event.SpawnID) *event.Record[event.Spawned] {
	return event.Last(it.Log, func(s event.Spawned) bool { return s.Spawn == id })
}

// Awaits reports whether the agent was started on the item and has neither ended nor handed in its result.
func (it *Item) Awaits(id event.SpawnID) bool {
	spawn := it.SpawnOf(id)
	return spawn != nil && it.Damage == nil && !Ended(it.Log) && it.stopped(id) == nil && !it.gaveVerdict(id) && !it.drafted(spawn)
}

// drafted reports whether the spawn is a planner's, and a model of its family has written the plan since.
func (it *Item) drafted(spawn *event.Record[event.Spawned]) bool {
	return spawn.Data.Role == event.Planner &&
		event.Last(it.Log.After(spawn.Seq), func(d event.Drafted) bool { return route.Same(d.Author, spawn.Data.Model) }) != nil
}

// RecordReport gives the events that an agent's report means. The error is a malformed verdict, in words for the agent.
// ran is the model that really ran.
func (w World) RecordReport(it *Item, id event.SpawnID, ran route.Model, report string) ([]Write, error) {
	if !it.Awaits(id) {
		return nil, nil
	}
	s := it.SpawnOf(id).Data
	model := cmp.Or(ran, s.Model)
	stop := event.Stopped{Spawn: id, Ending: event.Finished, Model: model}
	switch s.Role {
	case event.Reviewer:
		review, err := doc.ParseReview(report)
		if err == nil && review.Verdict == doc.Approve && !w.citesAFile(it, review.Checks) {
			err = &doc.BadReport{Wanted: "verdict", Why: "the verdict is APPROVE, but no check's evidence cites a file that exists. Read the code, and give a path:line from the repository's root"}
		}
		if err != nil {
			return nil, err
		}
		if w.reviewOn(it, s.Subject) == nil {
			return []Write{{it.ID, event.Reviewed{Spawn: id, Hash: s.Subject, Shares: s.Shares, Model: model, Author: s.Maker, Review: review}}}, nil
		}
	case event.Verifier:
		verification, err := doc.ParseVerification(report)
		if err != nil {
			return nil, err
		}
		if w.VerifierVerdict(it, s.Subject) == nil {
			return []Write{{it.ID, event.Judged{Spawn: id, Content: s.Subject, Model: model, Executor: s.Maker, Verification: verification}}}, nil
		}
	default:
		stop.Report = cmp.Or(plain.Clip(strings.TrimSpace(report), mostReport), "(no report)")
		if reason, gaveUp := doc.GivesUp(report); gaveUp {
			stop.Ending, stop.Report = event.GaveUp, plain.Clip(reason, mostReport)
		}
	}
	return []Write{{it.ID, stop}}, nil
}

func (w World) citesAFile(it *Item, c doc.ReviewChecks) bool {
	evidence := c.Feasibility.Evidence + "\n" + c.Completeness.Evidence + "\n" + c.Scope.Evidence
	return rule.CitesAFile(w.Tree(it), w.Abs(w.Dir(it)), evidence, append(rule.CitedBy(it.Plan.Value), DocumentsOf(it.ID)...))
}

// Stop gives the event that ends an agent which has given no report, unless it has ended already.
func Stop(it *Item, id event.SpawnID, ending event.Ending, ran route.Model) []Write {
	if !it.Awaits(id) {
		return nil
	}
	return []Write{{it.ID, event.Stopped{Spawn: id, Ending: ending, Model: ran}}}
}

// Delivered gives the events that end a planner whose plan is now the item's.
func (it *Item) Delivered(id event.SpawnID, ran route.Model) []Write {
	routed := it.SpawnOf(id).Data.Model
	writes := []Write{{it.ID, event.Drafted{Author: cmp.Or(ran, routed)}}}
	if ran != "" && !route.Same(ran, routed) { // which drafted would not know for its own
		writes = append(writes, Stop(it, id, event.Finished, ran)...)
	}
	return writes
}

// Abandon gives the events that end the agents which a session has left at work on an item.
func Abandon(it *Item, session string) []Write {
	var writes []Write
	for _, s := range event.All(it.Log, func(s event.Spawned) bool { return s.Session == session }) {
		writes = append(writes, Stop(it, s.Data.Spawn, event.Killed, "")...)
	}
	return writes
}

// Used gives the events that record an agent's tokens, leaving out what the ledger has already.
func Used(it *Item, usage ...event.Used) []Write {
	var writes []Write
	for _, now := range usage {
		if it.Damage == nil && event.Last(it.Log, func(old event.Used) bool { return old == now }) == nil {
			writes = append(writes, Write{it.ID, now})
		}
	}
	return writes
}
