package flow

import (
	"cmp"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/route"
)

// mostReport caps an executor's last message in the ledger.
const mostReport = 2000

// SpawnOf finds the spawn that started an agent on the item, or nil.
func (it *Item) SpawnOf(id event.SpawnID) *event.Record[event.Spawned] {
	return event.Last(it.Log, func(s event.Spawned) bool { return s.Spawn == id })
}

// Hear gives the events that an agent's report means. The error is a malformed verdict, in words for the agent.
// ran is the model that really ran.
func (w World) Hear(it *Item, id event.SpawnID, ran route.Model, report string) ([]Write, error) {
	spawn := it.SpawnOf(id)
	if spawn == nil || it.Damage != nil || Ended(it.Log) || it.stopped(id) != nil || it.spoke(id) {
		return nil, nil
	}
	s := spawn.Data
	model := cmp.Or(ran, s.Model)
	stop := event.Stopped{Spawn: id, Ending: event.Finished, Model: model}
	switch s.Role {
	case event.Reviewer:
		review, err := doc.ParseReview(report)
		if err != nil {
			return nil, err
		}
		if w.sealOn(it, s.Subject) == nil {
			return []Write{{it.ID, event.Reviewed{Spawn: id, Hash: s.Subject, Shares: s.Shares, Model: model, Author: s.Maker, Review: review}}}, nil
		}
	case event.Verifier:
		verification, err := doc.ParseVerification(report)
		if err != nil {
			return nil, err
		}
		if w.Judgement(it, s.Subject) == nil {
			return []Write{{it.ID, event.Judged{Spawn: id, Content: s.Subject, Model: model, Executor: s.Maker, Verification: verification}}}, nil
		}
	default:
		stop.Report = cmp.Or(clip(strings.TrimSpace(report), mostReport), "(no report)")
	}
	return []Write{{it.ID, stop}}, nil
}

// Stop gives the event that ends an agent which has given no report, unless it has ended already.
func Stop(it *Item, id event.SpawnID, ending event.Ending, ran route.Model) []Write {
	if it.SpawnOf(id) == nil || it.Damage != nil || Ended(it.Log) || it.stopped(id) != nil || it.spoke(id) {
		return nil
	}
	return []Write{{it.ID, event.Stopped{Spawn: id, Ending: ending, Model: ran}}}
}
