package measure

import (
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// finishedCountFor is how long finished work goes on counting against the budget that paid for it.
const finishedCountFor = 24 * time.Hour

// A Budget is what gd run may spend, as the ledgers have it. It lasts for as long as an item that it has paid for is
// open, so a restart finds it again.
type Budget struct {
	view.Budget
	// ID is empty if no open item has been run yet.
	ID string
	// Promised is what the agents that are at work may still spend.
	Promised float64
}

// InScope reports whether an item, or its feature, is among some ids. With none, all are.
func InScope(w flow.World, it *flow.Item, ids []doc.ID) bool {
	return len(ids) == 0 || slices.Contains(ids, it.ID) || slices.Contains(ids, w.Owner(it).ID)
}

func isBudgeted(s event.Spawned) bool { return s.Unattended != nil && s.Unattended.Budget != "" }

// BudgetOf finds the budget that last paid for the open items in scope.
func BudgetOf(w flow.World, prices spc.Prices, open []*flow.Item, finished func() []*flow.Item, scope []doc.ID) Budget {
	b, newest := Budget{Budget: view.Budget{Limit: w.Settings.Run.Budget()}}, time.Time{}
	for _, it := range open {
		if !InScope(w, it, scope) {
			continue
		}
		for _, part := range append(w.Plans(it), it) {
			if s := event.Last(part.Log, isBudgeted); s != nil && s.At.After(newest) {
				b.ID, b.Limit, newest = s.Data.Unattended.Budget, s.Data.Unattended.Limit, s.At
			}
		}
	}
	if b.ID == "" {
		return b
	}
	return b.Counted(w, prices, slices.Concat(open, finished()), scope)
}

// Counted adds up what the budget has paid for in some items, and whatever else gd run has spent on the open ones in
// scope. An agent costs its tokens at gd's prices, or what the host says if that is more.
func (b Budget) Counted(w flow.World, prices spc.Prices, items []*flow.Item, scope []doc.ID) Budget {
	b.Spent, b.Promised = 0, 0
	for i, it := range items {
		ended := flow.Ended(it.Log)
		if slices.Index(items, it) < i || ended && w.Now.Sub(it.Log[len(it.Log)-1].At) > finishedCountFor {
			continue
		}
		spent := map[event.SpawnID]float64{}
		for _, u := range latestUse(it) {
			spent[u.Data.Spawn] += USD(prices, u.Data)
		}
		for _, s := range event.All(it.Log, isBudgeted) {
			terms, usd := s.Data.Unattended, spent[s.Data.Spawn]
			if terms.Budget != b.ID && (ended || !InScope(w, it, scope)) {
				continue
			}
			b.Spent += usd
			if it.Awaits(s.Data.Spawn) {
				b.Promised += max(terms.Share-usd, 0)
			}
		}
	}
	return b
}

// USD is what some usage costs a budget.
func USD(prices spc.Prices, usage ...event.Used) (sum float64) {
	for _, u := range usage {
		if priced := spc.Cost([]spc.Run{RunOf(u)}, prices).Total.USD; priced != nil {
			u.USD = max(u.USD, *priced)
		}
		sum += u.USD
	}
	return sum
}

// Share is the most that one more agent may spend, if so many could still start beside it. It is 0 if it has to wait
// for those at work, or if the budget is spent.
func (b Budget) Share(slots int) float64 {
	const least, worthSharing = 0.0001, 0.25
	free := b.Left() - b.Promised
	switch share := free / float64(max(slots, 1)); {
	case free < least || b.Promised > 0 && free < worthSharing:
		return 0
	case share < worthSharing:
		return free
	default:
		return share
	}
}
