//go:build unix

package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/retro"
	"github.com/gated-downshift/gd/spc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// hostileHome gives the process a git configuration under which nothing could be committed.
func hostileHome(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	config := filepath.Join(dir, "config")
	for path, text := range map[string]string{
		config:                           "[core]\nhooksPath = " + dir + "\n[commit]\ngpgSign = true\n[gpg]\nprogram = false\n",
		filepath.Join(dir, "pre-commit"): "#!/bin/sh\nexit 1\n", filepath.Join(dir, "git/ignore"): "*.go\n*.sh\n",
	} {
		if err := write(path, text); err != nil || os.Chmod(path, 0o755) != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("GIT_DIR", filepath.Join(dir, "elsewhere"))
	if err := write(filepath.Join(dir, "go/telemetry/mode"), "off"); err != nil { // or go writes there after the test
		t.Fatal(err)
	}
	return config
}

func TestFromOpeningToEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	config, ctx := hostileHome(t), t.Context()
	d := must(New(ctx))
	defer func() {
		if err := d.Close(false); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(d.Dir); err == nil || os.Getenv("GIT_CONFIG_GLOBAL") != config {
			t.Errorf("Close left %s (%v), or GIT_CONFIG_GLOBAL=%s", d.Dir, err, os.Getenv("GIT_CONFIG_GLOBAL"))
		}
	}()
	if err := d.Prepare(ctx, func(string) {}); err != nil {
		t.Fatal(err)
	}
	checkOpening(t, d)
	checkBoards(t, d)

	must(d.line.Request(ctx, "", "wrap gifts"))
	playPerson(t, d, map[string]gate.Verb{
		"free-shipping spend": gate.VerbReject, "show-dollars merge": gate.VerbReject, "welcome-coupon spend": gate.VerbCancel,
		"checkout-tax scope": gate.VerbReject, "checkout-tax merge": gate.VerbReject,
	})
	for path, want := range map[string]string{
		"cart/cart.go":                       "subtotal >= freeFrom",
		"discount/discount.go":               "quantity >= 10",
		"money/money.go":                     "// Try 3.",
		"money/money_test.go":                `"$0.07"`,
		"receipt/receipt.go":                 `farewell = "Say \"cheese\""`,
		"tax/tax.go":                         "func On(",
		"cart/checkout.go":                   "// Try 2.",
		".planning/plans/free-shipping.json": "think again",
		"docs/notes/wrap-gifts.md":           "wrap gifts",
		"tables/postage.sh":                  "japan) echo 640",
	} {
		if got := git(d, "show", "main:"+path); !strings.Contains(got, want) {
			t.Errorf("%s on main lacks %q:\n%s", path, want, got)
		}
	}
	if files := git(d, "ls-tree", "-r", "--name-only", "main"); strings.Contains(files, "coupon") {
		t.Errorf("the canceled plan has landed:\n%s", files)
	}
	if err := run(ctx, d.Root(), "go", "test", "./..."); err != nil {
		t.Error(err)
	}
}

func git(d *Demo, args ...string) string {
	out, _ := exec.Command("git", append([]string{"-C", d.Root()}, args...)...).CombinedOutput()
	return string(out)
}

func checkOpening(t *testing.T, d *Demo) {
	t.Helper()
	var got []string
	for _, it := range must(d.line.Snapshot(t.Context())).Open {
		got = append(got, string(it.ID)+": "+it.Summary)
	}
	want := []string{
		"bulk-discount: verify failed: CRITERION_FAILED", "checkout-tax: needs your go: scope", "free-shipping: needs your go: spend",
		"receipt-footer: CITATION_NOT_FOUND", "show-dollars: needs your go: merge · 3 doubts", "welcome-coupon: REVISE by sonnet",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the demo opens on\n%s", strings.Join(got, "\n"))
	}
}

func checkBoards(t *testing.T, d *Demo) {
	t.Helper()
	s := must(d.line.Snapshot(t.Context()))
	b := s.Board(spc.Options{Subgroup: Subgroup})
	// Two mistyped rows, a verifier's FAIL and bulk-discount; the one incident leaks from merge.
	if m := b.Matrix; len(b.Chart.Points) != 3 || m.FalsePositive != 4 || m.FalseNegative != 1 || b.Stations[gate.StationMerge.Number()].Leak.Count != 1 {
		t.Errorf("%d points, matrix %+v, merge leak %v", len(b.Chart.Points), m, b.Stations[gate.StationMerge.Number()].Leak)
	}
	for _, run := range s.Runs() {
		if !strings.Contains(run.Model, run.Routed) || run.Author != author || run.Output == 0 || run.LowerBound {
			t.Errorf("run %+v", run)
		}
	}
	// On changes this small the author costs more than the executors save, and the demo must say so.
	if e := s.Costs().Savings; e.NoAuthor > 0 || e.USD == nil || *e.USD >= 0 {
		t.Errorf("the estimate is %+v", e)
	}
	r := must(retro.Study(t.Context(), d.line))
	if len(s.Runs()) < 40 || r.WeakSpots[0].Path != "tables/postage.sh" || len(r.Edits) != 1 || r.Shadow[0].With.Counts() != "2/4" {
		t.Errorf("%d runs, weak spots %v, edits %v, shadow rules %v", len(s.Runs()), r.WeakSpots, r.Edits, r.Shadow)
	}
}

// playPerson answers each card until nothing is open: at first sight as told, and otherwise with a go.
func playPerson(t *testing.T, d *Demo, first map[string]gate.Verb) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	runner := d.line.Runner(gate.RunOptions{Watch: true})
	runner.Script = d.Script(20 * time.Millisecond)
	var playing sync.WaitGroup
	playing.Go(func() { d.Author(ctx) })
	playing.Go(func() {
		if state, err := runner.Run(ctx); t.Failed() || !errors.Is(err, context.Canceled) {
			t.Errorf("the runner ended with %v, at %+v", err, state)
		}
	})
	defer playing.Wait()
	defer stop()
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		runner.Poke()
		open := must(d.line.Snapshot(t.Context())).Open
		if len(open) == 0 {
			if len(first) > 0 {
				t.Errorf("never asked: %v", first)
			}
			return
		}
		for _, it := range open {
			// The feature goes last, or each landing would lapse its merge go. A doubted plan waits for its verifier.
			if it.WaitingFor != "" && !strings.Contains(it.Summary, "doubt") && (it.Kind == gate.KindPlan || it.WaitingFor != gate.CardMerge || len(open) == 1) {
				answerCard(t, d, it, first)
			}
		}
	}
	t.Fatal("the demo did not come to its end")
}

func answerCard(t *testing.T, d *Demo, it gate.Item, first map[string]gate.Verb) {
	t.Helper()
	key := string(it.ID) + " " + string(it.WaitingFor)
	decision := gate.Decision{Card: it.WaitingFor, Verb: gate.VerbGo, Channel: gate.ChannelDashboard}
	switch verb := first[key]; {
	case verb == gate.VerbCancel:
		decision.Card, decision.Verb = gate.CardCancel, verb
	case verb != "":
		decision.Verb, decision.Note = verb, "think again"
	case it.WaitingFor == gate.CardQuestion:
		decision.Verb, decision.Answers = gate.VerbAnswer, map[string]string{"Q1": `Say "cheese"`}
	case !slices.Contains([]gate.CardKind{gate.CardScope, gate.CardSpend, gate.CardMerge}, it.WaitingFor):
		t.Fatalf("%s asks for %s: %v", it.ID, it.WaitingFor, it.Findings)
	}
	decision.Subjects = []gate.Subject{{ID: it.ID, Digest: it.Cards[decision.Card]}}
	if must(d.line.Decide(t.Context(), decision))[0].Pass { // the card may have gone stale
		delete(first, key)
	}
}

// A feature is canceled, and its worktree removed, under the hands of its task's executor.
func TestCancelStopsAnExecutorAtWork(t *testing.T) {
	hostileHome(t)
	ctx := t.Context()
	d := must(New(ctx))
	defer d.Close(false)
	task := gate.ID(feature + "-t1")
	if err := cmp.Or(d.set(ctx, startingItem{id: feature}), d.goOn(ctx, gate.CardScope, []gate.ID{feature}), d.decide(ctx, task, gate.CardSpend, gate.VerbGo, "")); err != nil {
		t.Fatal(err)
	}
	var dir, words string
	runner := d.line.Runner(gate.RunOptions{})
	runner.Script = func(_ context.Context, call gate.AgentCall) (string, []gate.Usage, error) {
		err := d.decide(ctx, feature, gate.CardCancel, gate.VerbRestore, "")
		dir = call.Dir
		words, _, _ = d.play(ctx, call)
		return words, nil, err
	}
	state := must(runner.Run(ctx))
	if !strings.Contains(words, errDenied.Error()) {
		t.Errorf("the executor ended with %q", words)
	}
	if _, err := os.Stat(dir); err == nil || !state.Pass {
		t.Errorf("the worktree is back (%v), or the runner is stuck: %+v", err, state)
	}
}

func TestWithoutGo(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(must(exec.LookPath("git")), filepath.Join(dir, "git")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if _, err := New(t.Context()); err == nil || !strings.Contains(err.Error(), "go must be on PATH") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		d := must(New(b.Context()))
		if err := d.Prepare(b.Context(), func(string) {}); err != nil {
			b.Error(err)
		}
		if err := d.Close(false); err != nil {
			b.Error(err)
		}
	}
}
