package measure

import (
	"fmt"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	ft "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/spc"
)

// paid starts a reviewer under a budget, with a share of $2.
func paid(budget string, limit float64) ft.Act {
	return ft.All(ft.Later(time.Minute), ft.Spawn(event.Reviewer, func(s *event.Spawned) {
		s.Unattended = &event.Unattended{Budget: budget, Limit: limit, Share: 2}
	}))
}

// cost says what the newest agent has used: so many dollars at gd's prices, and so many by the host's.
func cost(priced int64, byHost float64) ft.Act {
	return func(l *ft.Line) {
		spawn := event.Last[event.Spawned](l.It.Log).Data.Spawn
		l.Then(ft.Logged(event.Used{Spawn: spawn, Model: "m", Tokens: spc.Tokens{Output: priced * 1e6}, USD: byHost}))
	}
}

func TestBudgetOf(t *testing.T) {
	prices := spc.Prices{Models: map[string]spc.Price{"m": {Output: 1}}}
	ends := ft.Ends(event.Finished)
	spent := ft.All(paid("x", 9), cost(1, 0), ends)
	for name, c := range map[string]struct {
		after ft.After
		scope []doc.ID
		want  string // id, limit, spent and promised
	}{
		"nothing has run":               {nil, nil, " 5 0 0"},
		"the setting":                   {ft.After{ft.Set(doc.Settings{Run: doc.Run{BudgetUSD: 7}})}, nil, " 7 0 0"},
		"the ledger beats the setting":  {ft.After{ft.Set(doc.Settings{Run: doc.Run{BudgetUSD: 7}}), spent}, nil, "x 9 1 0"},
		"the newest limit":              {ft.After{spent, ft.Plan("tax"), paid("x", 3), ends}, nil, "x 3 1 0"},
		"an agent at work":              {ft.After{paid("x", 9), cost(1, 0)}, nil, "x 9 1 1"},
		"one that is over its share":    {ft.After{paid("x", 9), cost(3, 0)}, nil, "x 9 3 0"},
		"a later count replaces":        {ft.After{paid("x", 9), cost(1, 0), cost(2, 0), ends}, nil, "x 9 2 0"},
		"the host's price is higher":    {ft.After{paid("x", 9), cost(1, 1.5), ends}, nil, "x 9 1.5 0"},
		"a session's agent":             {ft.After{spent, ft.Spawn(event.Reviewer), cost(4, 0)}, nil, "x 9 1 0"},
		"two budgets on open work":      {ft.After{spent, ft.Plan("tax"), paid("y", 4), cost(2, 0), ends}, nil, "y 4 3 0"},
		"another's work, out of scope":  {ft.After{spent, ft.Plan("tax"), paid("y", 4), cost(2, 0), ends}, []doc.ID{"cart"}, "x 9 1 0"},
		"its own work, out of scope":    {ft.After{spent, ft.Plan("tax"), spent}, []doc.ID{"cart"}, "x 9 2 0"},
		"work that has just ended":      {ft.After{spent, ft.Canceled, ft.Plan("tax"), spent}, nil, "x 9 2 0"},
		"work that ended two days ago":  {ft.After{spent, ft.Canceled, ft.Later(48 * time.Hour), ft.Plan("tax"), spent}, nil, "x 9 1 0"},
		"all that it paid for is ended": {ft.After{spent, ft.Canceled, ft.Plan("tax")}, nil, " 5 0 0"},
	} {
		l := ft.Play(c.after...)
		all := func() []*flow.Item { return lists.Map([]doc.ID{"cart", "tax"}, l.Item) }
		b := BudgetOf(l.World, prices, lists.Map(l.Open(), l.Item), all, c.scope)
		if got := fmt.Sprintf("%s %v %v %v", b.ID, b.Limit, b.Spent, b.Promised); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestShare(t *testing.T) {
	for name, c := range map[string]struct {
		spent, promised float64
		slots           int
		want            float64
	}{
		"an equal part":            {0, 0, 3, 2},
		"of what is not promised":  {1, 2, 2, 1.5},
		"too little to split":      {5.5, 0, 3, 0.5},
		"the last of it":           {5.875, 0, 3, 0.125},
		"too little beside others": {5, 0.875, 2, 0},
		"all is spent":             {6, 0, 1, 0},
		"more than all":            {7, 0, 1, 0},
	} {
		if got := (Budget{Budget: view.Budget{Limit: 6, Spent: c.spent}, Promised: c.promised}).Share(c.slots); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
