package flow

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Cards lists the cards that can be opened on an item, each with its digest.
func (w World) Cards(it *Item, p Position) map[view.CardKind]doc.Hash {
	if it.Kind == "" || it.Damage != nil || it.Elsewhere || Closed(it.Log) && len(dispute.Open(it.Log)) == 0 {
		return nil
	}
	ended := Ended(it.Log)
	sound := !ended && len(w.Problems) == 0 && it.Plan.OK()
	reading := it.LastCI()
	open := map[view.CardKind]bool{
		view.CancelCard:   !ended,
		view.IncidentCard: len(Incidents(it.Log)) > 0,
		view.DisputeCard:  len(w.Disputable(it)) > 0,
		view.FileCard:     sound && len(w.Wanted(it)) > 0,
		view.QuestionCard: sound && len(it.OpenQuestions()) > 0,
		view.SpendCard:    sound && it.Kind == view.Plan && (w.OutOfAttempts(it) != nil || it.GaveUp() != nil || it.Repeats() && p.Station == rule.Execute) && len(w.Chain(it)) == 0,
		view.ExcuseCard: !ended && reading != nil && it.ciExcused() == nil &&
			reading.Data.State != event.CIGreen && reading.Data.State != event.CISkipped,
	}
	open[p.Card] = p.Card != ""
	cards := map[view.CardKind]doc.Hash{}
	for kind, is := range open {
		if is {
			cards[kind] = w.digest(it, kind)
		}
	}
	return cards
}

// digest changes with anything that a card shows to be decided on, and with each decision on that card.
func (w World) digest(it *Item, kind view.CardKind) doc.Hash {
	var content any
	switch v := it.LastVerified(); kind {
	case view.ScopeCard, view.SpendCard:
		content = w.Binding(it)
	case view.MergeCard:
		content = []any{w.mergeBinding(it), it.CIStanding(), v.Doubts}
	case view.DriftCard:
		content = []any{v.Drift, v.DriftPatch}
	case view.FileCard:
		content = w.Wanted(it)
	case view.ExcuseCard:
		content = []any{v.Content(), v.RedAnyway, it.CIStanding()}
	case view.QuestionCard:
		content = it.OpenQuestions()
	case view.IncidentCard:
		content = len(Incidents(it.Log))
	case view.DisputeCard:
		content = []any{it.Hash(), w.Disputable(it)}
	default:
		content = it.Hash()
	}
	decided := max(event.Last(it.Log, func(g event.Go) bool { return g.Card == kind }).Order(),
		event.Last(it.Log, func(r event.Rejected) bool { return r.Card == kind }).Order())
	return doc.HashOf([]any{it.ID, kind, content, decided})
}

// Disputable lists the blocks that can be disputed, newest first, with that of a draft that the ledger does not know yet.
func (w World) Disputable(it *Item) []dispute.Block {
	log := slices.Clip(it.Log)
	if w.Standing(it) == nil && !it.Untouched() && !w.Judge(it).Pass() {
		for _, fresh := range w.Record(it) {
			log = append(log, event.Event{Data: fresh.Data})
		}
	}
	return dispute.Open(log)
}

// Seen notes what a go card shows, so that a later one can say what has changed.
func (w World) Seen(it *Item, card view.CardKind) event.Seen {
	switch card {
	case view.MergeCard:
		return event.Seen{Card: card, Digest: w.mergeBinding(it), Patch: it.LastVerified().Patch}
	case view.DriftCard, view.FileCard:
		return event.Seen{Card: card, Digest: w.digest(it, card)}
	}
	return event.Seen{Card: card, Digest: w.Binding(it), Hash: it.Plan.Hash, Docs: it.Docs(), Commands: w.Commands(it), LastModel: it.Route.Stronger}
}

// LastSeen is the card of this kind that a person last decided on, or nil.
func (it *Item) LastSeen(card view.CardKind) *event.Seen {
	given := event.Last(it.Log, func(g event.Go) bool { return g.Card == card })
	if back := event.Last(it.Log.After(given.Order()), func(r event.Rejected) bool { return r.Card == card }); back != nil {
		return &back.Data.Seen
	}
	if given != nil {
		return &given.Data.Seen
	}
	return nil
}

// Choices lists the answers that an open card takes. Their labels are for the caller to fill in.
func (w World) Choices(it *Item, kind view.CardKind) []view.Choice {
	bare := func(verb view.Verb) view.Choice { return view.Choice{Verb: verb} }
	noted := func(verb view.Verb) view.Choice { return view.Choice{Verb: verb, NeedsNote: true} }
	switch {
	case IsGo(kind):
		return []view.Choice{bare(view.Go), noted(view.Reject)}
	case kind == view.QuestionCard:
		return []view.Choice{bare(view.Answer)}
	case kind == view.EscalationCard && w.BouncedOut(it) != nil:
		return []view.Choice{bare(view.Revise), bare(view.Cancel)}
	case kind == view.EscalationCard:
		return []view.Choice{bare(view.Revise), bare(view.Simplify), noted(view.Override), bare(view.Cancel)}
	case kind == view.FileCard:
		return []view.Choice{bare(view.Include), noted(view.Reject)}
	case kind == view.DriftCard && it.Kind == view.Feature:
		return []view.Choice{bare(view.LeaveOut)}
	case kind == view.DriftCard:
		return []view.Choice{bare(view.LeaveOut), bare(view.Include), noted(view.Reject)}
	case kind == view.ExcuseCard && len(it.LastVerified().RedAnyway) > 0:
		return []view.Choice{bare(view.Excuse)}
	case kind == view.ExcuseCard:
		return []view.Choice{noted(view.Excuse)}
	case kind == view.IncidentCard:
		return []view.Choice{noted(view.Close)}
	case kind == view.DisputeCard:
		return []view.Choice{noted(view.Dispute)}
	case it.Branched() != nil || it.Base() != nil:
		return []view.Choice{bare(view.Cancel), bare(view.Restore)}
	}
	return []view.Choice{bare(view.Cancel)}
}
