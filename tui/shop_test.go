package tui

import (
	"fmt"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/spc"
)

// This file is the made-up shop that the tests show.

var noon = time.Date(2026, time.March, 12, 14, 3, 0, 0, time.UTC)

func ago(minutes int) time.Time { return noon.Add(-time.Duration(minutes) * time.Minute) }

func offers(kinds ...gate.CardKind) map[gate.CardKind]gate.Hash {
	cards := map[gate.CardKind]gate.Hash{gate.CardCancel: "one"}
	for _, kind := range kinds {
		cards[kind] = "one"
	}
	return cards
}

func waiting(id gate.ID, station gate.Station, kind gate.CardKind, minutes int, title string) gate.Item {
	return gate.Item{
		ID: id, Kind: gate.KindPlan, Station: station, State: gate.StateWaiting, WaitingFor: kind, Tier: "medium", Since: ago(minutes),
		Title: title, Summary: "needs your go: " + string(kind), Next: "Decide on the " + string(kind) + " card.", Cards: offers(kind),
	}
}

func shopItems() []gate.Item {
	plan := func(id gate.ID, station gate.Station, state gate.State, minutes int, title, summary, next string) gate.Item {
		return gate.Item{
			ID: id, Kind: gate.KindPlan, Station: station, State: state, Tier: "medium", Since: ago(minutes),
			Title: title, Summary: summary, Next: next, Cards: offers(),
		}
	}
	tax := plan("checkout-tax", gate.StationPlan, gate.StateReady, 30, "charge sales tax at checkout", "1/4 tasks done", "Plan task T4.")
	tax.Kind, tax.Tasks = gate.KindFeature, []gate.Task{
		{ID: "T1", Title: "Look up the rate by region", Plan: "tax-rates", Done: true},
		{ID: "T2", Title: "Add tax to the total", DependsOn: []string{"T1"}, Plan: "add-to-total"},
		{ID: "T3", Title: "Show tax on receipts", DependsOn: []string{"T1"}, Plan: "receipts"},
		{ID: "T4", Title: "Refund the tax", DependsOn: []string{"T1", "T2"}},
	}
	total := plan("add-to-total", gate.StationExecute, gate.StateRunning, 1, "add tax to the total", "haiku · RED proven", "Wait for the executor.")
	total.Feature, total.Task = tax.ID, "T2"
	receipts := plan("receipts", gate.StationPlan, gate.StateBlocked, 4, "show tax on receipts", "FAILING_TEST_MISSING", "edit the plan, then run `gd check receipts`")
	receipts.Steps = []gate.Step{{Action: gate.ActionWrite}}
	receipts.Feature, receipts.Task, receipts.Cards = tax.ID, "T3", offers(gate.CardDispute)
	receipts.Findings = []gate.Finding{{
		Rule: "FAILING_TEST_MISSING", Path: "/acceptance_criteria", Message: "no criterion names a test that fails before the change",
		Fix: "give a criterion a failing_test, or declare preserves_behavior",
	}}
	dates := plan("date-filter", gate.StationVerify, gate.StateReady, 2, "filter orders by date", "ready to verify", "run `gd verify date-filter` to check the change")
	dates.Steps = []gate.Step{{Action: gate.ActionRun, Job: &gate.Job{Kind: gate.JobVerify, IDs: []gate.ID{dates.ID}}}}
	return []gate.Item{
		total, tax, dates, receipts,
		plan("csv-export", gate.StationReview, gate.StateRunning, 0, "export orders as CSV", "sonnet · round 2 of 3", "Wait for the reviewer."),
		waiting("retry-webhooks", gate.StationMerge, gate.CardMerge, 2, "retry webhooks that time out"),
		waiting("free-shipping", gate.StationExecute, gate.CardSpend, 9, "make shipping free from 50 dollars"),
	}
}

func shopEntries() []gate.Entry {
	entries := []gate.Entry{
		{At: ago(1500), ID: "tax-rates", Type: "landed", Text: "landed as 8c41d07", Tone: gate.ToneGood},
		{At: ago(14), ID: "free-shipping", Type: "checked", Text: "plan passed as medium", Tone: gate.ToneGood},
		{At: ago(12), ID: "csv-export", Type: "verdict", Text: "review REVISE by sonnet", Tone: gate.ToneWarning},
		{At: ago(9), ID: "free-shipping", Type: "verdict", Text: "review APPROVE by sonnet", Tone: gate.ToneGood},
		{At: ago(6), ID: "add-to-total", Type: "granted", Text: "executor started on haiku"},
		{At: ago(4), ID: "receipts", Type: "checked", Text: "blocked by FAILING_TEST_MISSING", Tone: gate.ToneBad},
		{At: ago(2), ID: "retry-webhooks", Type: "verified", Text: "verified: 2 criteria, 2 checks", Tone: gate.ToneGood},
		{At: ago(1), ID: "add-to-total", Type: "red", Text: "RED proven for A1"},
	}
	for i := range entries {
		entries[i].Seq = i + 1
	}
	return entries
}

// A past is finished work, with real statistics over it.
type past struct {
	apart    spc.Total
	units    []spc.Unit
	runs     []spc.Run
	finished []gate.Item
	work     []spc.Work
}

func (p past) Finished() []gate.Item { return p.finished }

func (p past) Board(o spc.Options) spc.Board {
	o.Targets = spc.Targets{FalsePositiveMax: new(0.15), FalseNegativeMax: new(0.40)}
	return spc.Compute(p.units, p.work, o)
}

func (p past) Costs() spc.Costs {
	costs := spc.Cost(p.runs, spc.Prices{
		AsOf: "2026-03-01", Aliases: map[string]string{"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5-5"},
		Models: map[string]spc.Price{
			"claude-haiku-5-5":  {Input: 0.1, Output: 0.5, CacheRead: 0.01},
			"claude-sonnet-5-5": {Input: 2, Output: 10, CacheRead: 0.1},
			"claude-opus-5-5":   {Input: 4, Output: 20, CacheRead: 0.2},
		},
	})
	costs.Apart = p.apart
	return costs
}

// shopPast has a run of failures in the middle, which the control chart must catch.
func shopPast(plans int) past {
	var p past
	for i := range plans {
		id, at := fmt.Sprintf("%s-%d", []string{"coupon", "invoice", "search", "wishlist"}[i%4], i), ago(45*(plans-i))
		unit := spc.Unit{
			ID: id, SHA256: fmt.Sprintf("%08x", uint32(i+1)*2654435761), At: at, Tier: "medium", Model: "claude-haiku-5-5", Version: 1,
			Stations: map[string]spc.Outcome{"plan": spc.Pass, "review": spc.Pass, "execute": spc.Pass, "verify": spc.Pass, "merge": spc.Pass},
			Times:    map[string]spc.Span{"review": {Seconds: 40}, "execute": {Seconds: 400, Waiting: 200}, "verify": {Seconds: 12}, "merge": {Seconds: 91, Waiting: 90}},
		}
		switch {
		case i%9 == 4:
			unit.Stations, unit.Times, unit.Disputed = map[string]spc.Outcome{"plan": spc.Fail}, nil, i%81 == 4
		case i*i%37 < 2 || i >= 135 && i < 157 && i%5 < 3:
			unit.Stations["verify"] = spc.Fail
			delete(unit.Stations, "merge")
		case i%50 == 7:
			unit.Stations["oncall"] = spc.Fail
		}
		executor := spc.Run{
			ID: id, Role: "executor", Model: "claude-haiku-5-5", Routed: "haiku", Author: "claude-opus-5-5", At: at,
			Tokens: spc.Tokens{Input: int64(4000 + i*i%53*400), Output: int64(2000 + i%7*500), CacheRead: 90000},
		}
		if i%100 == 42 {
			executor.Model = "claude-sonnet-5-5"
		}
		reviewer := executor
		reviewer.Role, reviewer.Model, reviewer.Routed, reviewer.Tokens = "reviewer", "claude-sonnet-5-5", "sonnet", spc.Tokens{Input: int64(3000 + i*i%29*300), Output: 900}
		author := spc.Run{ID: id, Role: spc.RoleAuthor, Model: "claude-opus-5-5", At: at, Tokens: spc.Tokens{Input: 6000, Output: 2000}}
		p.units, p.runs = append(p.units, unit), append(p.runs, author, reviewer, executor)
		p.finished = append(p.finished, gate.Item{ID: gate.ID(id), Kind: gate.KindPlan, Station: gate.StationOnCall, State: gate.StateDone, Summary: "landed", Since: at})
	}
	return p
}

func row(label string, tone gate.Tone, texts ...string) gate.Row {
	r := gate.Row{Label: label}
	for _, text := range texts {
		r.Texts = append(r.Texts, gate.Text{Text: text, Tone: tone})
	}
	return r
}

const shopDiff = `diff --git a/cart/cart.go b/cart/cart.go
index 1f2e3d4..5a6b7c8 100644
--- a/cart/cart.go
+++ b/cart/cart.go
@@ -6,4 +6,7 @@ const shippingFee = 499
 // Shipping is the fee in cents.
-func Shipping(_ int) int {
+func Shipping(subtotal int) int {
+	if subtotal >= freeFrom {
+		return 0
+	}
 	return shippingFee
 }
`

func shopCard(kind gate.CardKind) gate.Card {
	card := gate.Card{Kind: kind, Rows: []gate.Row{row("You asked", "", "make shipping free from 50 dollars")}}
	yes, back := gate.Choice{Verb: gate.VerbGo, Label: "go"}, gate.Choice{Verb: gate.VerbReject, Label: "send back", NeedsNote: true}
	add := func(rows ...gate.Row) { card.Rows = append(card.Rows, rows...) }
	switch card.Choices = []gate.Choice{yes, back}; kind {
	case gate.CardScope:
		add(row("Tasks", "", "T1 Look up the rate by region", "T2 Add tax to the total"), row("Decision", gate.ToneCode, "docs/adr/0001-money-in-cents.md"))
	case gate.CardSpend:
		add(row("Claim", "", "Orders of 5000 cents or more pay no shipping."), row("Chain", gate.ToneGood, "plan passes the gate", "review: APPROVE by sonnet (author: opus)"),
			row("Executor", "", "haiku, up to 3 attempts · similar plans cost $0.02–0.06"), row("May edit", gate.ToneCode, "~ cart/cart.go", "+ cart/cart_test.go"),
			row("gd runs", gate.ToneCode, "go test -v -run TestShipping ./cart", "go vet ./...", "go test ./..."), row("Changed", gate.ToneWarning, "since you last saw it: criterion A1"))
		card.Changes = "--- before\n+++ now\n@@ -1 +1 @@\n-Shipping is 0 at 5000.\n+Shipping is 0 at 5000 and 499 at 4999.\n"
	case gate.CardMerge:
		add(row("Evidence", gate.ToneGood, "RED then GREEN: A1", "go vet ./..."), row("CI", gate.ToneMuted, "skipped: none is set up"), row("Commits", gate.ToneCode, "cart/cart.go", ".planning/plans/free-shipping.json"))
		card.Diff = shopDiff
	case gate.CardQuestion:
		card.Choices[0] = gate.Choice{Verb: gate.VerbAnswer, Label: "send the answers"}
		card.Questions = []gate.Question{
			{ID: "Q1", Question: "Does the threshold count tax?", Options: []string{"before tax", "after tax"}, Recommended: "before tax"},
			{ID: "Q2", Question: "What should the banner say?"},
		}
	case gate.CardDrift:
		card.Paths, card.Diff = []string{"README.md", "cart/coupon.go"}, shopDiff
		add(row("Changed", gate.ToneCode, card.Paths...))
		card.Choices = []gate.Choice{{Verb: gate.VerbLeaveOut, Label: "leave out"}, {Verb: gate.VerbInclude, Label: "take in"}}
	case gate.CardFile:
		card.Paths = []string{"cart/doc.go"}
		add(row("Refused", gate.ToneCode, card.Paths...), row("Executor says", gate.ToneMuted, "cart/doc.go still says that shipping is flat."))
		card.Choices[0] = gate.Choice{Verb: gate.VerbInclude, Label: "allow them"}
	case gate.CardEscalation:
		add(row("Reviewer", gate.ToneBad, "The plan does not say what happens to refunds."))
		card.Choices = []gate.Choice{
			{Verb: gate.VerbOverride, Label: "override", NeedsNote: true},
			{Verb: gate.VerbRevise, Label: "revise by hand"},
			{Verb: gate.VerbSimplify, Label: "simplify scope"},
			{Verb: gate.VerbCancel, Label: "cancel"},
		}
	case gate.CardExcuse:
		add(row("Red before", gate.ToneCode, "go vet ./..."))
		card.Choices = []gate.Choice{{Verb: gate.VerbExcuse, Label: "excuse", NeedsNote: true}}
	case gate.CardIncident:
		card.Choices = []gate.Choice{{Verb: gate.VerbClose, Label: "close the incident", NeedsNote: true}}
	case gate.CardDispute:
		card.Choices = []gate.Choice{{Verb: gate.VerbDispute, Label: "dispute", NeedsNote: true}}
	case gate.CardCancel:
		card.Choices = []gate.Choice{{Verb: gate.VerbCancel, Label: "cancel and keep the files"}, {Verb: gate.VerbRestore, Label: "cancel and restore the files"}}
	}
	return card
}

func shopDetail(item gate.Item) gate.Detail {
	d := gate.Detail{Item: item, Files: []string{"/shop/.planning/plans/" + string(item.ID) + ".json"}, Prose: []gate.Row{
		row("Request", "", item.Title), row("Claim", "", "Orders with a subtotal of 5000 cents or more pay no shipping; smaller orders still pay 499."),
		row("Files", ""), row("modify", gate.ToneCode, "cart/cart.go"), row("Criteria", ""), row("A1", "", "Shipping is 0 at 5000 and 499 at 4999."),
	}}
	for _, station := range gate.Stations() {
		mark := gate.MarkAhead
		switch n := station.Number(); {
		case station == item.Station:
			mark = gate.MarkHere
		case n < 3 && item.Feature == "" && item.Kind == gate.KindPlan, station == gate.StationCI && n < item.Station.Number():
			mark = gate.MarkSkipped
		case n < item.Station.Number():
			mark = gate.MarkPassed
		}
		d.Route = append(d.Route, gate.Stop{Station: station, Mark: mark})
	}
	for _, e := range shopEntries() {
		if e.ID == item.ID {
			d.History = append(d.History, e)
		}
	}
	if item.Station == gate.StationMerge {
		d.Diff = shopDiff
		d.Shadow = []gate.Finding{{Rule: "BREAK_PATHS_MISSING", Path: "/break_paths", Message: "no way to break it is listed", Fix: "list the inputs most likely to break it"}}
		d.Verdicts = []gate.Verdict{
			{Title: "review APPROVE by sonnet · 3f9a1c2", Pass: true, Current: true, Rows: []gate.Row{row("Summary", "", "The paths are real and the test covers both sides.")}},
			{Title: "review REVISE by sonnet · 77b0e19", Rows: []gate.Row{row("Blocking", gate.ToneBad, "Nothing tests a subtotal of 4999.")}},
		}
		d.Evidence = []gate.Evidence{
			{Label: "RED A1", Command: "go test -v -run TestShipping ./cart", Exit: 1, OK: true, Output: "--- FAIL: TestShipping (0.00s)\n\tcart_test.go:9: got 499, want 0\nFAIL\n"},
			{Label: "GREEN A1", Command: "go test -v -run TestShipping ./cart", OK: true, Output: "--- PASS: TestShipping (0.00s)\nok  \tshop/cart\n"},
		}
	}
	return d
}

func shopRetro() retro.Report {
	return retro.Report{
		Units: 260,
		Blocks: []retro.Block{
			{Rule: "FAILING_TEST_MISSING", Count: 17, Disputed: 3, Message: "no criterion names a test that fails before the change", Fix: "give a criterion a failing_test"},
			{Rule: "CITATION_NOT_FOUND", Count: 12, Disputed: 1, Message: "cart/cart.go has no line 40", Fix: "cite a line that exists"},
		},
		Themes: []retro.Theme{{
			Objection: gate.Objection{Station: gate.StationReview, Kind: "completeness", Source: "cart/cart.go:13", Text: "Nothing tests the boundary."},
			Items:     []string{"coupon-12", "csv-export"},
		}},
		WeakSpots: []retro.WeakSpot{{Path: "cart/coupon.go", Failed: spc.NewRate(6, 14)}},
		Surprises: []retro.Surprise{
			{ID: "search-258", SHA256: "12201e1aa", Corpus: retro.Bad, Why: "CRITERION_FAILED: A1 exited 1"},
			{ID: "invoice-85", SHA256: "77b0e19bb", Corpus: retro.Good, Why: "CONTRACT_MISSING: the function is not exported"},
		},
		Shadow: []retro.ShadowRule{
			{Rule: "BREAK_PATHS_MISSING", With: spc.NewRate(19, 41), Without: spc.NewRate(18, 190), Reading: retro.FailsMore},
			{Rule: "DEP_INCOMPLETE", With: spc.NewRate(1, 5), Without: spc.NewRate(36, 226), Reading: retro.TooEarly},
			{Rule: "OVERBUILT_UNJUSTIFIED", Without: spc.NewRate(37, 231), Reading: retro.NoData},
		},
		Providers: []retro.Provider{{Name: "grep", Blocked: spc.NewRate(29, 260), Revised: spc.NewRate(0, 231), Failed: spc.NewRate(32, 231)}},
		Edits:     []retro.Edited{{Path: "README.md", Count: 2}},
	}
}
