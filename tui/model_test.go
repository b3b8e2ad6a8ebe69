package tui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

func TestANewDecisionRingsOnceAndOpensNothing(t *testing.T) {
	f := shop()
	r := open(t, f)
	r.send(change{})
	equal(t, "bell at the start", r.bells, 0)
	equal(t, "title", r.title, "2 need you - gd - shop")

	*f.item("csv-export") = waiting("csv-export", gate.StationExecute, gate.CardSpend, 0, "")
	r.send(change{})
	r.send(change{})
	equal(t, "bell", r.bells, 1)
	equal(t, "title", r.title, "3 need you - gd - shop")
	r.hides("You asked")

	f.open = nil
	r.send(change{})
	equal(t, "bell", r.bells, 1)
	equal(t, "title", r.title, "gd - shop")
}

func TestTheCursorStaysWithItsItem(t *testing.T) {
	f := shop()
	r := open(t, f).press("j").shows("› ◆ retry-webhooks")
	f.open = append(f.open, waiting("older", gate.StationExecute, gate.CardSpend, 60, ""))
	r.send(change{})
	r.shows("› ◆ retry-webhooks").press("/ csv enter esc").shows("› ◐ csv-export", "older")
}

func TestLettersThatRunTogetherStillMoveAndFilter(t *testing.T) {
	open(t, shop()).press("jjjk").shows("› ○ checkout-tax").press("/CSV").shows("› ◐ csv-export").hides("retry-webhooks")
}

func TestFoldingNeverHidesADecision(t *testing.T) {
	f := shop()
	r := open(t, f).press("j j j space").shows("› ○ checkout-tax ▸").hides("receipts")
	*f.item("receipts") = waiting("receipts", gate.StationExecute, gate.CardSpend, 0, "")
	f.item("receipts").Feature = "checkout-tax"
	r.send(change{})
	r.shows("receipts").hides("T2")
}

func TestEscapeGoesBackOneStepAtATime(t *testing.T) {
	r := open(t, shop()).press("2 left left left left").shows("outside the limits").press("enter").shows("Point 7", "20 units")
	r.press("enter").shows("[Overview]", "landed").press("esc").shows("Point 7").press("esc").shows("Control chart").press("esc").shows("Work")
}

func TestChangesDuringAReadAreReadTogether(t *testing.T) {
	f := shop()
	r := open(t, f)
	r.holding = true
	for _, id := range []gate.ID{"a", "c", "b", "c"} {
		r.send(change{ids: []gate.ID{id}})
	}
	r.release()
	equal(t, "reads", f.reads, []change{{all: true}, {ids: []gate.ID{"a"}}, {ids: []gate.ID{"b", "c"}}})
}

func TestItSettlesAtTheStartAndWhenHeadMoves(t *testing.T) {
	f := shop()
	r := open(t, f)
	r.send(change{ids: []gate.ID{"receipts"}})
	equal(t, "settlings", f.settles, 1)
	r.send(change{head: true})
	equal(t, "settlings", f.settles, 2)
}

func TestOnlyRunningWorkSetsATimer(t *testing.T) {
	f := shop()
	r := open(t, f)
	f.item("csv-export").Stalled = true
	r.pass(time.Minute)
	r.shows("▲ csv-export")

	f.open = slices.DeleteFunc(f.open, func(item gate.Item) bool { return item.State == gate.StateRunning })
	r.pass(time.Minute)
	r.pass(costsInterval)
	r.pass(costsInterval)
	equal(t, "timers", len(r.timers), 0)
	idle := r.screen
	r.pass(time.Hour)
	r.send(change{})
	equal(t, "the screen an hour later", r.screen, idle)
}

// counted is a line whose history notes what it is asked for.
type counted struct {
	*fake
	history
	asked []string
}

func (c *counted) Read(ctx context.Context, ch change) (snapshot, error) {
	snap, err := c.fake.Read(ctx, ch)
	c.history, snap.history = snap.history, c
	return snap, err
}

func (c *counted) Finished() []gate.Item {
	c.asked = append(c.asked, "finished")
	return c.history.Finished()
}

func (c *counted) Costs() spc.Costs {
	c.asked = append(c.asked, "costs")
	return c.history.Costs()
}

func (c *counted) Board(o spc.Options) spc.Board {
	c.asked = append(c.asked, "board")
	return c.history.Board(o)
}

func TestOnlyFiguresOnScreenAreComputed(t *testing.T) {
	for keys, want := range map[string][]string{"": {"board"}, "f": {"board", "finished"}, "2": {"board"}, "3": {"costs"}, "5": nil, "enter": nil} {
		c := &counted{fake: shop()}
		r := start(t, c, Options{}, 80, 24).press(keys)
		c.asked = nil
		r.send(change{})
		r.press("j k")
		equal(t, "after "+keys, c.asked, want)
	}
}

func TestTheLineViewCatchesUpWithCosts(t *testing.T) {
	f := shop()
	r := open(t, f).shows("spent $24.00")
	f.past.runs = f.past.runs[:3]
	r.send(change{})
	r.pass(costsInterval)
	r.shows("spent $0.08")
}

func TestRetroIsStudiedEachTimeItIsOpened(t *testing.T) {
	f := shop()
	r := open(t, f)
	equal(t, "studies before", f.studies, 0)
	r.press("4 l enter").shows("search-258 · plan").press("esc").send(change{})
	equal(t, "studies", f.studies, 1)
	r.press("1 4")
	equal(t, "studies", f.studies, 2)
}

func TestAFailedReadKeepsTheLastState(t *testing.T) {
	f := shop()
	r := open(t, f)
	f.readErr = errors.New("permission denied")
	r.send(change{})
	r.shows("cannot be read: permission denied", "free-shipping")
	f.readErr = nil
	r.pass(time.Minute)
	r.hides("permission denied")
}

func TestAnUnarmedRepositoryOffersInit(t *testing.T) {
	f := with()
	f.unarmed = true
	r := open(t, f).shows("run gd init").press("i").shows("wrote .planning/gd.json", "Nothing is on the line")
	*f = *shop()
	r.send(change{})
	r.press("n")
	f.unarmed = true
	r.send(change{all: true})
	r.shows("run gd init").hides("You asked").press("i").shows("free-shipping")
}

func TestALongJobShowsProgressAndLeavesTheKeysFree(t *testing.T) {
	f := shop()
	reported, finish, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	f.run = func(_ context.Context, job gate.Job) []gate.Outcome {
		job.Progress("go test ./...")
		close(reported)
		<-finish
		return []gate.Outcome{{ID: job.IDs[0], Failures: []gate.Finding{{Rule: "CHECK_FAILED", Message: "go test exits 1", Fix: "see its output"}}}}
	}
	r := open(t, f).press("end").shows("r run verify")
	r.holding = true
	r.press("r")
	work := r.held[0]
	r.holding, r.held = false, nil
	var result any
	go func() {
		result = work()
		close(ended)
	}()
	<-reported
	r.pass(spinnerInterval)
	r.shows("verify: go test ./...").press("r").shows("running already").press("2").shows("Control chart").press("q").shows("still running verify")
	equal(t, "quit", r.quit, false)

	close(finish)
	<-ended
	r.send(result)
	r.shows("CHECK_FAILED", "see its output").pass(spinnerInterval)
	equal(t, "spinner timers", len(r.timers[spinnerInterval]), 0)
	equal(t, "jobs", len(f.jobs), 1)
	equal(t, "quit", r.press("q").quit, true)
}

func TestAGoRunsTheJobThatItMakesDue(t *testing.T) {
	f := shop()
	f.outcomes = []gate.Outcome{{ID: "retry-webhooks", Pass: true, Then: &gate.Job{Kind: gate.JobMerge, IDs: []gate.ID{"retry-webhooks"}}}}
	open(t, f).press("j g y").shows("retry-webhooks: merge done")
	equal(t, "job", f.jobs[0].Kind, gate.JobMerge)
}

func TestTheEditorTakesArguments(t *testing.T) {
	const file = "/shop/.planning/plans/receipts.json"
	spaced := filepath.Join(t.TempDir(), "my editor.exe")
	equal(t, "writing an editor", os.WriteFile(spaced, nil, 0o755), nil)
	for _, c := range []struct {
		visual, editor string
		want           []string
	}{
		{"", spaced, []string{spaced, file}},
		{"", "vi", []string{"vi", file}},
		{"code --wait", "vi", []string{"code", "--wait", file}},
		{"", `"/opt/My Editor/ed" -c 'set ft=json'`, []string{"/opt/My Editor/ed", "-c", "set ft=json", file}},
	} {
		t.Setenv("VISUAL", c.visual)
		t.Setenv("EDITOR", c.editor)
		editor, err := editorFor(file, 0)
		equal(t, "error", err, nil)
		equal(t, "arguments", editor.Args, c.want)
	}
	t.Setenv("EDITOR", "")
	open(t, shop()).press("e").shows("set $VISUAL or $EDITOR")
}

func TestWithoutATerminalItPrintsEveryOpenItemOnce(t *testing.T) {
	t.Setenv("COLUMNS", "")
	t.Setenv("LINES", "")
	t.Setenv("CLICOLOR_FORCE", "")
	f := shop()
	for i := range 40 {
		f.open = append(f.open, waiting(gate.ID("plan-"+strings.Repeat("i", i%5)), gate.StationExecute, gate.CardSpend, i, ""))
	}
	var out strings.Builder
	equal(t, "error", printFrame(t.Context(), f, Options{In: os.Stdin, Out: &out, Banner: "a banner"}), nil)
	(&harness{t: t, screen: out.String()}).shows("date-filter", "a banner", "first-pass yield 75%").hides("\x1b").hides("q quit")
	equal(t, "rows", strings.Count(out.String(), "◆ plan-"), 40)
	equal(t, "settlings", f.settles, 0)
}

func TestTheChartTakesTheSubgroupOfTheOptions(t *testing.T) {
	start(t, shop(), Options{Subgroup: 7}, 140, 45).press("2").shows("7 plans per point")
}

// dear is a shop whose author has cost more than its executors saved, and is not counted for the first item.
func dear() *fake {
	f := shop()
	f.past.runs, f.past.apart = f.past.runs[1:], spc.Total{Runs: 3, USD: new(1.25)}
	for i := range f.past.runs {
		if run := &f.past.runs[i]; run.Role == spc.RoleAuthor {
			run.Output *= 5
		}
	}
	return f
}

func TestQualityShowsDisputesByStation(t *testing.T) {
	f := shop()
	start(t, f, Options{}, 160, 48).press("2").hides("disputed / all")
	f.past.units = append(f.past.units, spc.Unit{ID: "f", At: noon, Feature: true, Disputed: true, Stations: map[string]spc.Outcome{"design": spc.Fail}})
	start(t, f, Options{}, 160, 48).press("2").shows("disputed / all", "design 1/1 · plan 4/29")
}

func TestALineThatDidNotPayClaimsNoSaving(t *testing.T) {
	r := start(t, dear(), Options{}, 80, 24).shows("est. cost more by $").hides("saved")
	r.press("3").shows("cost more by $", "not counted for 1 item", "$1.25  sessions, for no item").hides("saved")
}

func TestAMoreExpensiveExecutorIsNotCalledCheaper(t *testing.T) {
	f := shop()
	for i := range f.past.runs {
		run := &f.past.runs[i]
		run.Author, run.Routed, run.Model = "claude-haiku-5-5", "sonnet", "claude-sonnet-5-5"
	}
	start(t, f, Options{}, 160, 48).press("3").shows("cost more by $", "more than the author's model would").hides("less than")
}
