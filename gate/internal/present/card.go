// Package present puts the line into words for a person: cards, rows, details and the log. It is pure and decides
// nothing. Package flow says which cards are open, and which answers each takes.
package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Card makes one card for some items. With no kind, it is the card that the first of them stands at. Only spend
// and cancel cards cover several.
func Card(w flow.World, kind view.CardKind, items ...*flow.Item) (view.Card, []rule.Finding) {
	var card view.Card
	for i, it := range items {
		p := w.Locate(it)
		cards := w.Cards(it, p)
		if kind == "" && p.Card == "" && cards[view.SpendCard] != "" {
			kind = view.SpendCard
		}
		kind = cmp.Or(kind, p.Card)
		if cards[kind] == "" {
			return view.Card{}, noCard(it, kind, p)
		}
		one := cardOf(w, it, kind)
		one.Kind, one.Subjects = kind, []view.Subject{{ID: it.ID, Digest: cards[kind]}}
		one.Choices = lists.Map(w.Choices(it, kind), func(c view.Choice) view.Choice {
			if c.Label = choiceLabel(it, kind, c); c.Verb == view.Reject && kind == view.MergeCard && len(w.Remarks(it.ID)) > 0 {
				c.Label, c.NeedsNote = "send back "+plain.Count(len(w.Remarks(it.ID)), "remark"), false
			}
			return c
		})
		one.Title = strings.ToUpper(string(kind[:1])) + string(kind[1:]) + " · " + itemLabel(it)
		switch {
		case len(items) == 1:
			return one, nil
		case kind != view.SpendCard:
			return view.Card{}, []rule.Finding{rule.NotReady.At("", "only a spend card covers several items", "decide them one at a time")}
		case i == 0:
			var r rows
			r.say("Batch", view.Warning, batchWords(w, items))
			card = view.Card{Kind: kind, Title: "Spend · " + plain.Count(len(items), "plan"), Rows: r, Choices: one.Choices}
		}
		card.Subjects = append(card.Subjects, one.Subjects...)
		card.Rows = slices.Concat(card.Rows, []view.Row{{Label: itemLabel(it)}}, one.Rows)
		card.Changes += one.Changes
	}
	return card, nil
}

func noCard(it *flow.Item, kind view.CardKind, p flow.Position) []rule.Finding {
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

func itemLabel(it *flow.Item) string {
	parts := []string{string(it.ID), string(it.Route.Tier), it.Hash().Short()}
	if flow.Ended(it.Log) {
		parts = parts[:1]
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

func cardOf(w flow.World, it *flow.Item, kind view.CardKind) view.Card {
	switch kind {
	case view.ScopeCard:
		return scopeCard(w, it)
	case view.SpendCard:
		return spendCard(w, it)
	case view.MergeCard:
		return mergeCard(w, it)
	case view.QuestionCard:
		return questionCard(it)
	case view.DriftCard:
		return driftCard(w, it)
	case view.FileCard:
		return fileCard(w, it)
	case view.EscalationCard:
		return escalationCard(w, it)
	case view.ExcuseCard:
		return excuseCard(w, it)
	case view.IncidentCard:
		return incidentCard(it)
	case view.DisputeCard:
		return disputeCard(w, it)
	}
	return cancelCard(w, it)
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
