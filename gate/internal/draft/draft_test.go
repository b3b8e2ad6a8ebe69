package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

func TestWhatANewPlanStartsFrom(t *testing.T) {
	shop, broke, tried := After{Feature, UpToTasks}, After{Green, Landed, Incident}, After{Tier(doc.Explore), Attempt}
	for _, c := range []struct {
		name  string
		after After
		draft flow.Draft
		want  string
	}{
		{"nothing", nil, flow.Draft{Request: "pay", Tier: doc.Complex}, "pay: "},
		{"an id that is taken", After{Plan("new")}, flow.Draft{}, ": ID_DUPLICATE"},
		{"no tier", nil, flow.Draft{Tier: "huge"}, ": NOT_READY"},
		{"a task", shop, flow.Draft{Feature: "shop", Task: "t1"}, "shop t1 first: "},
		{"no such task", shop, flow.Draft{Feature: "shop"}, ": NOT_READY"},
		{"a task of no feature", shop, flow.Draft{Task: "t1"}, ": NOT_READY"},
		{"an incident", broke, flow.Draft{Fixes: "cart"}, "fix cart: it broke: new drafted"},
		{"no incident", broke[:2], flow.Draft{Fixes: "cart"}, ": NOT_READY"},
		{"an incident in an open feature", After{All(shop...), Task("t1"), All(broke...)}, flow.Draft{Fixes: "t1"}, "shop t1 fix t1: it broke: new drafted"},
		{"a spike", tried, flow.Draft{From: "cart"}, "mend cart: new inherited, cart graduated"},
		{"a spike on a branch", After{Branched, All(tried...)}, flow.Draft{From: "cart"}, "mend cart: new branched, new inherited, cart graduated"},
		{"a spike that has not run", tried[:1], flow.Draft{From: "cart"}, ": NOT_READY"},
		{"a plan that is no spike", After{Executing}, flow.Draft{From: "cart"}, ": NOT_READY"},
	} {
		c.draft.ID = "new"
		seed, writes, findings := draft.Start(Play(c.after...).World, c.draft)
		events := strings.Join(lists.Map(writes, func(w flow.Write) string { return string(w.ID) + " " + w.Data.Type() }), ", ")
		if got := strings.TrimSpace(fmt.Sprint(seed.Feature, " ", seed.TaskID, " ", seed.Request)) + ": " + events + rule.Names(findings); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWhenARunnersDraftIsDue(t *testing.T) {
	shop, first := After{Feature, UpToTasks}, flow.Draft{ID: "shop-t1", Feature: "shop", Task: "t1"}
	for _, c := range []struct {
		name  string
		after After
		draft flow.Draft
		want  bool
	}{
		{"a request", nil, flow.Draft{ID: "pay"}, true},
		{"a task with no plan", shop, first, true},
		{"a task with a plan", After{All(shop...), Task("t1")}, first, false},
		{"a task that is done", After{All(shop...), Task("t1"), Green, Landed}, first, false},
		{"a task of a canceled feature", After{All(shop...), Canceled}, first, false},
	} {
		if got := draft.IsDue(Play(c.after...).World, c.draft); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

func TestARequestGetsAFreeID(t *testing.T) {
	l := Play(Plan("cart-2"), Plan("pay"), Amend(func(p *doc.Plan) { p.Request, p.Claim = "Pay!", "TODO: what the person asked for, in their words" }))
	for request, want := range map[string]doc.ID{
		"A `z` {from} 0/9: and more": "a-z-from-0", "9 lives": "9-lives", "¿?": "task", "Cart": "cart-3", "Pay!": "pay", "Pay?": "pay-2",
		strings.Repeat("x", 39) + " y": doc.ID(strings.Repeat("x", 39)),
	} {
		if got := draft.NameFor(l.World, request); got != want {
			t.Errorf("%q: got %s, want %s", request, got, want)
		}
	}
}
