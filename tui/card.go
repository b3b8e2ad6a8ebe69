package tui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/view"
	"github.com/gated-downshift/gd/tui/internal/widget"
)

// A card is a decision that the person has opened.
type card struct {
	*view.Card
	// since is the last read that began before the card was made. Only a later read can make the card stale.
	since   int
	stale   bool
	sending bool
	picked  *gate.Choice // chosen by its own key, and not sent yet
	note    widget.Field
}

func (c *card) ids() []gate.ID {
	ids := make([]gate.ID, len(c.Subjects))
	for i, subject := range c.Subjects {
		ids[i] = subject.ID
	}
	return ids
}

// check makes the card permanently stale once a subject's content is no longer what it shows. The gate checks again
// when it is sent, which is the only check for an item that was finished all along.
func (c *card) check(before, now []gate.Item, readNumber int) {
	if readNumber <= c.since || c.sending {
		return
	}
	for _, subject := range c.Subjects {
		is := func(item gate.Item) bool { return item.ID == subject.ID }
		if at := slices.IndexFunc(now, is); at >= 0 && now[at].Cards[c.Kind] != subject.Digest || at < 0 && slices.ContainsFunc(before, is) {
			c.stale = true
		}
	}
}

// A request names a card to open.
type request struct {
	kind gate.CardKind
	ids  []gate.ID
}

// targetItem is the selected item, or the reason why there is none.
func (m *model) targetItem() (gate.Item, string) {
	item, ok := m.selected()
	switch id := m.pane().Selected(); {
	case id == "":
		return item, "No item is selected."
	case !ok:
		return item, string(id) + " is finished."
	}
	return item, ""
}

// pendingCard is the decision that an item waits for, or the go that was refused earlier.
func (m *model) pendingCard(item gate.Item) (request, bool) {
	for _, kind := range []gate.CardKind{item.WaitingFor, gate.CardScope, gate.CardSpend, gate.CardMerge} {
		if _, ok := item.Cards[kind]; ok {
			return request{kind, []gate.ID{item.ID}}, true
		}
	}
	if item.Kind == gate.KindFeature {
		batch := m.spendBatch(item.ID)
		return batch, len(batch.ids) > 0
	}
	return request{}, false
}

// nextCard is the selected item's card, or else that of the item that has waited longest.
func (m *model) nextCard() (request, string) {
	selected, _ := m.selected()
	for _, item := range slices.Concat([]gate.Item{selected}, m.state.Waiting()) {
		if r, ok := m.pendingCard(item); ok {
			return r, ""
		}
	}
	return request{}, "Nothing waits for you."
}

// cardToSendBack is the selected item's card. Unlike nextCard, it is never another item's.
func (m *model) cardToSendBack() (request, string) {
	item, why := m.targetItem()
	r, ok := m.pendingCard(item)
	if why == "" && !ok {
		why = string(item.ID) + " waits for no decision, so there is nothing to send back."
	}
	return r, why
}

// spendBatch is one card for the tasks of a feature that wait for spend, or for all such plans if feature is empty.
func (m *model) spendBatch(feature gate.ID) request {
	r := request{kind: gate.CardSpend}
	for _, item := range m.state.Waiting() {
		if item.WaitingFor == gate.CardSpend && (feature == "" || item.Feature == feature) {
			r.ids = append(r.ids, item.ID)
		}
	}
	return r
}

// feature is the feature that is selected, or that the selected task belongs to.
func (m *model) feature() gate.ID {
	item, _ := m.selected()
	if item.Kind == gate.KindFeature {
		return item.ID
	}
	return item.Feature
}

func (m *model) batchCard() (request, string) {
	r := m.spendBatch(m.feature())
	if len(r.ids) < 2 {
		return r, "Fewer than two plans wait for a spend go here. g opens a single card."
	}
	return r, ""
}

// cardOfKind gives the selected item's card of one kind, or says what an item needs to have one.
func cardOfKind(kind gate.CardKind, lacks string) func(*model) (request, string) {
	return func(m *model) (request, string) {
		item, why := m.targetItem()
		if _, ok := item.Cards[kind]; why == "" && !ok {
			why = string(item.ID) + " " + lacks
		}
		return request{kind, []gate.ID{item.ID}}, why
	}
}

// openCard fetches a card, and picks a verb on it unless that is empty.
func (m *model) openCard(r request, verb gate.Verb) tea.Cmd {
	actionCount := m.actionCount
	return m.do(func(ctx context.Context) applyResult {
		fetched, err := m.line.Card(ctx, r.kind, r.ids...)
		return func() tea.Cmd {
			if actionCount != m.actionCount {
				return nil
			}
			// What changed while the card was being made shows in the next read.
			m.reread(change{ids: r.ids})
			if err != nil {
				m.card = nil
				m.notify(gate.ToneWarning, err.Error())
				return nil
			}
			if m.queue.holds(fetched) { // and the last card's outcome stays in view
				fetched.Title += m.queue.place()
			} else {
				m.queue, m.notice = queue{}, notice{}
			}
			m.card = &card{Card: view.NewCard(fetched), since: m.reads}
			if choice, ok := fetched.Offers(verb); ok {
				m.pick(choice)
			}
			return nil
		}
	})
}

// showDiff opens a merge card's change for review. Any other card has its diff on its back.
func (m *model) showDiff() tea.Cmd {
	if m.card.Kind == gate.CardMerge {
		return m.openReview(m.card.Subjects[0].ID)
	}
	m.card.Toggle(view.DiffSide)
	return nil
}

func (m *model) reopen() tea.Cmd { return m.openCard(request{m.card.Kind, m.card.ids()}, "") }

// showPlans switches the card to the full documents of its items.
func (m *model) showPlans() tea.Cmd {
	c, ids := m.card, m.card.ids()
	if c.Toggle(view.PlanSide); c.Side() != view.PlanSide {
		return nil
	}
	return m.do(func(ctx context.Context) applyResult {
		rows := []gate.Row{}
		for _, id := range ids {
			detail, err := m.line.Detail(ctx, id)
			if rows = append(append(rows, gate.Row{Label: string(id)}), detail.Prose...); err != nil {
				rows = append(rows, gate.Row{Label: "Unreadable", Texts: []gate.Text{{Text: err.Error(), Tone: gate.ToneBad}}})
			}
		}
		return func() tea.Cmd {
			c.ShowPlans(rows)
			return nil
		}
	})
}

func (m *model) chooseOption(key string) {
	options := m.card.Question().Options
	if at := int(key[0] - '1'); at < len(options) {
		m.card.Answer(options[at])
	} else {
		m.notify(gate.ToneWarning, "This question has no option "+key+". t lets you type an answer.")
	}
}

func (m *model) typeAnswer() {
	c, field := m.card, &widget.Field{}
	m.prompt = &prompt{label: c.Question().Question, field: field, abandon: func() {}, send: func() tea.Cmd {
		c.Answer(strings.TrimSpace(field.String()))
		m.prompt = nil
		return nil
	}}
}
