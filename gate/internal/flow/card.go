package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// cards lists the cards that can be opened on an item, each with its digest.
func (w World) cards(it *Item, p Position) map[view.CardKind]doc.Hash {
	if it.Kind == "" || it.Damage != nil || it.Elsewhere || Closed(it.Log) && it.disputable() == nil {
		return nil
	}
	ended := Ended(it.Log)
	sound := !ended && len(w.Problems) == 0 && it.Plan.OK()
	reading := it.Reading()
	open := map[view.CardKind]bool{
		view.CancelCard:   !ended,
		view.IncidentCard: len(Incidents(it.Log)) > 0,
		view.DisputeCard:  it.disputable() != nil || w.blockedAfresh(it),
		view.QuestionCard: sound && len(it.openQuestions()) > 0,
		view.SpendCard:    sound && it.Kind == view.Plan && w.attempts(it) != nil && len(w.Chain(it)) == 0,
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
		content = []any{w.mergeBinding(it), w.ciWords(it)}
	case view.DriftCard:
		content = []any{v.Drift, v.DriftPatch}
	case view.ExcuseCard:
		content = []any{v.Content(), v.RedAnyway, w.ciWords(it)}
	case view.QuestionCard:
		content = it.openQuestions()
	case view.IncidentCard:
		content = len(Incidents(it.Log))
	default:
		content = it.Hash()
	}
	decided := max(event.Last(it.Log, func(g event.Go) bool { return g.Card == kind }).Order(),
		event.Last(it.Log, func(r event.Rejected) bool { return r.Card == kind }).Order())
	return doc.HashOf([]any{it.ID, kind, content, decided})
}

// disputable is the plan gate's newest block of the item, unless that has been disputed.
func (it *Item) disputable() *event.Record[event.Checked] {
	block := event.Last(it.Log, func(c event.Checked) bool { return c.Docs == nil && len(c.Failures) > 0 })
	if block == nil || event.Last[event.Disputed](it.Log.After(block.Seq)) != nil {
		return nil
	}
	return block
}

// blockedAfresh reports whether the plan gate blocks a draft that the ledger does not know yet.
func (w World) blockedAfresh(it *Item) bool {
	return it.Kind == view.Plan && w.standing(it) == nil && !it.untouched() && !w.JudgePlan(it).Pass() && len(w.Record(it)) > 0
}

// Card makes one card for some items. With no kind, it is the card that the first of them stands at. Only spend
// and cancel cards cover several.
func (w World) Card(kind view.CardKind, items ...*Item) (view.Card, []rule.Finding) {
	var card view.Card
	for i, it := range items {
		p := w.Locate(it)
		cards := w.cards(it, p)
		if kind == "" && p.Card == "" && cards[view.SpendCard] != "" {
			kind = view.SpendCard
		}
		kind = cmp.Or(kind, p.Card)
		if cards[kind] == "" {
			return view.Card{}, noCard(it, kind, p)
		}
		one := w.card(it, kind)
		one.Kind, one.Subjects = kind, []view.Subject{{ID: it.ID, Digest: cards[kind]}}
		one.Title = strings.ToUpper(string(kind[:1])) + string(kind[1:]) + " · " + it.label()
		switch {
		case len(items) == 1:
			return one, nil
		case kind != view.SpendCard:
			return view.Card{}, []rule.Finding{rule.NotReady.At("", "only a spend card covers several items", "decide them one at a time")}
		case i == 0:
			var r rows
			r.say("Batch", view.Warning, w.batchWords(items))
			card = view.Card{Kind: kind, Title: "Spend · " + plain.Count(len(items), "plan"), Rows: r, Choices: one.Choices}
		}
		card.Subjects = append(card.Subjects, one.Subjects...)
		card.Rows = slices.Concat(card.Rows, []view.Row{{Label: it.label()}}, one.Rows)
		card.Changes += one.Changes
	}
	return card, nil
}

func noCard(it *Item, kind view.CardKind, p Position) []rule.Finding {
	if it.Kind == "" || it.Damage != nil {
		return p.Findings
	}
	fix := "see `gd status`"
	if len(p.Steps) > 0 {
		fix = p.Steps[0].Text
	}
	what := strings.TrimSpace(string(kind) + " decision")
	return []rule.Finding{rule.NotReady.At("", fmt.Sprintf("%s has no %s open; it is at %s (%s)", it.ID, what, p.Station, p.Summary), fix)}
}

func (it *Item) label() string {
	parts := []string{string(it.ID), string(it.Route.Tier), it.Hash().Short()}
	if Ended(it.Log) {
		parts = parts[:1]
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

func (w World) card(it *Item, kind view.CardKind) view.Card {
	switch kind {
	case view.ScopeCard:
		return w.scopeCard(it)
	case view.SpendCard:
		return w.spendCard(it)
	case view.MergeCard:
		return w.mergeCard(it)
	case view.QuestionCard:
		return questionCard(it)
	case view.DriftCard:
		return w.driftCard(it)
	case view.EscalationCard:
		return w.escalationCard(it)
	case view.ExcuseCard:
		return w.excuseCard(it)
	case view.IncidentCard:
		return incidentCard(it)
	case view.DisputeCard:
		return w.disputeCard(it)
	}
	return w.cancelCard(it)
}

// rows builds the rows of a card or of prose, leaving out those with nothing to say.
type rows []view.Row

func (r *rows) add(label string, texts ...view.Text) {
	texts = slices.DeleteFunc(texts, func(t view.Text) bool { return t.Text == "" })
	if len(texts) > 0 {
		*r = append(*r, view.Row{Label: label, Texts: texts})
	}
}

func (r *rows) say(label string, tone view.Tone, texts ...string) {
	r.add(label, toned(tone, texts...)...)
}

func toned(tone view.Tone, texts ...string) []view.Text {
	out := make([]view.Text, len(texts))
	for i, text := range texts {
		out[i] = view.Text{Text: text, Tone: tone}
	}
	return out
}
