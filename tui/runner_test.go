package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
)

// A fakeRunner stands where a test puts it, and records its orders. Its Run returns at once, as the harness needs.
type fakeRunner struct {
	state   gate.RunState
	err     error
	started []gate.RunOptions
	orders  []string
	pokes   int
}

func (r *fakeRunner) Run(context.Context) (gate.RunState, error) { return r.state, r.err }
func (r *fakeRunner) Poke()                                      { r.pokes++ }
func (r *fakeRunner) order(words ...any) {
	r.orders = append(r.orders, strings.TrimSpace(fmt.Sprintln(words...)))
}
func (r *fakeRunner) Pause(paused bool)     { r.order("pause", paused); r.state.Paused = paused }
func (r *fakeRunner) SetBudget(usd float64) { r.order("budget", usd); r.state.Budget.Limit = usd }
func (r *fakeRunner) Resume(id gate.ID)     { r.order("resume", id); *r.item(id) = gate.RunItem{ID: id} }

func (r *fakeRunner) Stop(id gate.ID) {
	r.order("stop", id)
	*r.item(id) = gate.RunItem{ID: id, Needs: gate.NeedsHelp, Stopped: true}
}

func (r *fakeRunner) State() gate.RunState {
	state := r.state
	state.Items = slices.Clone(state.Items)
	return state
}

func (r *fakeRunner) item(id gate.ID) *gate.RunItem {
	return &r.state.Items[slices.IndexFunc(r.state.Items, func(item gate.RunItem) bool { return item.ID == id })]
}

func (f *fake) Runner(o gate.RunOptions) runner {
	f.runner.started = append(f.runner.started, o)
	return &f.runner
}

func (f *fake) AtWork() []gate.AtWork { return slices.Clone(f.agents) }

func (f *fake) Request(_ context.Context, words string) (gate.ID, error) {
	f.requests = append(f.requests, words)
	return "gift-wrap", f.refusal
}

func (f *fake) NotifyOfCard(_ context.Context, command string, item gate.Item) error {
	f.told = append(f.told, command+" "+string(item.ID))
	return f.refusal
}

// busy is a shop whose runner has two agents at work.
func busy() *fake {
	f := shop()
	f.agents = []gate.AtWork{
		{ID: "add-to-total", Role: "executor", Model: "haiku", Doing: "editing cart/total.go", Since: noon.Add(-72 * time.Second), USD: 0.02},
		{ID: "csv-export", Role: "reviewer", Model: "sonnet", Doing: "reading export.go", Since: noon.Add(-14 * time.Second), USD: 0.11},
	}
	f.runner.state = gate.RunState{Budget: gate.Budget{Limit: 5, Spent: 0.8}, Items: []gate.RunItem{
		{ID: "add-to-total", Needs: gate.NeedsTime, Next: "wait: gd is at work on it", Working: true},
		{ID: "csv-export", Needs: gate.NeedsTime, Next: "wait: gd is at work on it", Working: true},
		{ID: "date-filter", Needs: gate.NeedsTime, Next: "wait: its turn comes"},
	}}
	return f
}

// needing is a shop with one item, which its runner holds for some need.
func needing(need gate.Need, next string) *fake {
	f := with(*shop().item("date-filter"))
	f.runner.state = gate.RunState{Budget: gate.Budget{Limit: 5, Spent: 4.99}, Items: []gate.RunItem{{ID: "date-filter", Needs: need, Next: next}}}
	return f
}

func parked() *fake {
	return needing(gate.NeedsHelp, "parked, since two attempts have ended with the same diff: amend the plan, or have a person give more attempts with `gd go date-filter`")
}

func outOfBudget() *fake { return needing(gate.NeedsBudget, "raise it with `gd run --budget USD`") }

func heldUp() *fake {
	const why = "the usage limit is reached; wait for its reset"
	f := needing(gate.NeedsHost, why)
	f.runner.state.Outage, f.runner.state.Until = why, noon.Add(time.Hour)
	return f
}

func runs(t *testing.T, f *fake) *harness { return start(t, f, Options{Run: true}, 80, 24) }

func TestOneKeyStartsTheRunnerOnce(t *testing.T) {
	f := busy()
	r := start(t, f, Options{Runner: gate.RunOptions{BudgetUSD: 7, Jobs: 2, Notify: "say"}}, 80, 24).hides("Running the line")
	r.press("p").shows("R starts it").press("R").shows("Running the line · $4.20 of $5.00 left · 2 agents at work").press("R").shows("already")
	equal(t, "runners", f.runner.started, []gate.RunOptions{{BudgetUSD: 7, Jobs: 2, Notify: "say", Watch: true, SkipCards: true}})
}

func TestTheRunnerWaitsForInit(t *testing.T) {
	f := busy()
	f.unarmed = true
	r := runs(t, f)
	equal(t, "runners before init", len(f.runner.started), 0)
	r.press("i").shows("Running the line")
}

func TestARunnerThatCannotStartSaysWhy(t *testing.T) {
	f := shop()
	f.runner.err = errors.New("the ledger is unreadable")
	runs(t, f).shows("cannot be run: the ledger is unreadable", "R run").hides("Running the line")
	equal(t, "tries", len(f.runner.started), 1)
}

func TestNeitherAPasteNorAReadOnlyDashboardRunsTheLine(t *testing.T) {
	f := busy()
	start(t, f, Options{Run: true, ReadOnly: true}, 80, 24).press("R").shows(readOnly).press("N").shows(readOnly)
	r := open(t, f)
	r.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("R"), Paste: true})
	r.send(burstKey(key("R")))
	r.press("Now").hides("Request:")
	equal(t, "runners", len(f.runner.started), 0)
}

func TestTheAgentsOfAnyProcessAreFollowed(t *testing.T) {
	f := busy()
	f.recent = append(f.recent, gate.Entry{ID: "csv-export", Type: "used", Text: "sonnet used 9000 tokens"})
	r := open(t, f).shows("haiku · 1m · $0.02 · editing cart/total.go", "sonnet · 14s · $0.11").hides("9000 tokens")
	f.agents[1].Doing, f.agents[1].USD = "reading csv.go", 0.15
	r.pass(lookInterval)
	r.shows("$0.15 · reading csv.go").press("/ csv enter s").shows("did not start that work")
	f.agents = nil
	r.pass(lookInterval)
	r.shows("sonnet · round 2 of 3")
	equal(t, "timers with no agent", len(r.timers[lookInterval]), 0)
}

func TestTheRunnerTakesEachJobAlone(t *testing.T) {
	f := busy()
	f.outcomes = []gate.Outcome{{ID: "retry-webhooks", Pass: true, Then: &gate.Job{Kind: gate.JobMerge, IDs: []gate.ID{"retry-webhooks"}}}}
	r := start(t, f, Options{Run: true}, 160, 48).press("j g y")
	equal(t, "decisions", len(f.decisions), 1)
	equal(t, "pokes after a decision", f.runner.pokes, 1)
	r.send(change{})
	equal(t, "pokes after a change", f.runner.pokes, 2)
	r.press("end r").shows("takes that step itself")
	equal(t, "jobs", len(f.jobs), 0)
	r.press("p r")
	equal(t, "a job by hand, while the line is paused, is skipped if it has been done", f.jobs[0].IfDue, true)
}

func TestKeysSteerTheRunner(t *testing.T) {
	f := busy()
	r := runs(t, f).press("p").shows("Paused · $4.20", "p go on").press("p").hides("Paused")
	r.press("s").shows("Nothing is at work on free-shipping")
	f.agents = nil
	r.press("/ csv enter s").shows("stopped by you", "s resume").press("s").hides("stopped by you")
	equal(t, "orders", f.runner.orders, []string{"pause true", "pause false", "stop csv-export", "resume csv-export"})
	equal(t, "bells for what the person did", r.bells, 0)

	f = heldUp()
	runs(t, f).shows("next try 15:03:00: the usage limit").press("R")
	equal(t, "orders after an outage", f.runner.orders, []string{"pause false"})
}

func TestTheBudgetIsRaised(t *testing.T) {
	f := outOfBudget()
	r := runs(t, f).shows("Out of budget: $4.99 of $5.00 spent").press("b")
	for _, bad := range []string{"", "ten", "0", "-1", "NaN", "Inf"} {
		r.press("ctrl+u "+bad+" enter").shows("an amount over 0", "New budget")
	}
	r.press("ctrl+u $7.50 enter").shows("The budget is $7.50")
	equal(t, "orders", f.runner.orders, []string{"budget 7.5"})
}

func TestAPastedRequestIsSentOnlyByEnter(t *testing.T) {
	f := busy()
	f.refusal = errors.New("the disk is full")
	r := open(t, f).press("N")
	r.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("wrap\ngifts"), Paste: true})
	r.send(burstKey(key("enter")))
	r.send(burstKey(key("quickly")))
	equal(t, "requests before Enter", len(f.requests), 0)
	r.press("enter").shows("the disk is full").hides("Running the line")
	f.refusal = nil
	r.press("N enter").shows("gift-wrap: taken", "Running the line").press("N").hides("wrap gifts")
	equal(t, "requests", f.requests, []string{"wrap gifts quickly", "wrap gifts quickly"})
}

func TestAnItemThatGetsParkedRingsOnceAndSaysWhatItNeeds(t *testing.T) {
	f := needing(gate.NeedsTime, "wait")
	r := runs(t, f)
	f.runner.state = parked().runner.state
	r.pass(lookInterval)
	r.pass(lookInterval)
	r.shows("■ date-filter", "`gd go date-filter`")
	equal(t, "bells", r.bells, 1)
}

func TestEachNewCardIsToldOnce(t *testing.T) {
	for _, on := range []bool{false, true} {
		f := busy()
		r := start(t, f, Options{Run: on, Runner: gate.RunOptions{Notify: "say"}}, 80, 24)
		f.open = append(f.open, waiting("gift-wrap", gate.StationExecute, gate.CardSpend, 0, "wrap gifts"))
		f.refusal = errors.New("say exited 127")
		r.send(change{})
		r.send(change{})
		r.shows("say exited 127").press("R")
		equal(t, "told", f.told, []string{"say gift-wrap"})
	}
}

func TestQuittingAsksTwiceWhileAgentsAreAtWork(t *testing.T) {
	r := runs(t, busy()).press("q").shows("still at work on 2 items")
	equal(t, "quit at the first q", r.quit, false)
	equal(t, "quit at the second", r.press("q").quit, true)
	equal(t, "quit at once with an idle runner", runs(t, parked()).press("q").quit, true)
}
