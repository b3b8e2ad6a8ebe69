package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/testdata/aged"
)

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkLedger times the Line view over a real ledger, from the disk to the frame, with its board and its costs.
func BenchmarkLedger(b *testing.B) {
	for _, plans := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(plans), func(b *testing.B) {
			dir := filepath.Join(b.TempDir(), "shop")
			must(b, aged.Make(b.Context(), "../testdata", dir, aged.Size{Plans: plans}))
			line, err := gate.Open(dir)
			must(b, err)
			load := func(b *testing.B) *harness {
				r := start(b, &repository{dir: dir}, Options{ReadOnly: true}, 160, 48)
				equal(b, "settled units", r.m.state.Board.Settled, plans)
				return r
			}
			b.Run("load", func(b *testing.B) {
				for b.Loop() {
					load(b)
				}
			})
			b.Run("report", func(b *testing.B) {
				applyEvent(b, line, load(b), func() {
					_, err := line.Report(b.Context(), gate.Report{Spawn: aged.Spawn, Usage: []gate.Usage{{Model: "claude-haiku-5-5", Tokens: spc.Tokens{Output: 900}}}})
					must(b, err)
				})
			})
			b.Run("cancel", func(b *testing.B) {
				applyEvent(b, line, load(b), func() {
					card, err := line.Card(b.Context(), gate.CardCancel, aged.Granted)
					must(b, err)
					_, err = line.Decide(b.Context(), gate.Decision{Card: gate.CardCancel, Subjects: card.Subjects, Verb: gate.VerbCancel, Channel: gate.ChannelDashboard})
					must(b, err)
				})
			})
		})
	}
}

// applyEvent times the step from the ledger as it is to the ledger as happen leaves it.
func applyEvent(b *testing.B, line *gate.Line, r *harness, happen func()) {
	file := filepath.Join(line.Planning(), "ledger", string(aged.Granted)+".jsonl")
	before, err := os.ReadFile(file)
	must(b, err)
	defer func() { must(b, os.WriteFile(file, before, 0o644)) }()
	happen()
	after, err := os.ReadFile(file)
	must(b, err)
	changed := change{ids: []gate.ID{aged.Granted}}
	if r.m.pane().Selected() != aged.Granted { // whose preview is then read for each event
		r.press("j")
	}
	equal(b, "selected", r.m.pane().Selected(), aged.Granted)
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		must(b, os.WriteFile(file, before, 0o644))
		r.send(changed)
		r.pass(costsInterval)
		r.pass(costsInterval) // the first may have priced the runs, and begun another pause
		was := r.m.latest()
		must(b, os.WriteFile(file, after, 0o644))
		b.StartTimer()
		if r.send(changed); r.m.latest() == was || r.m.boardOf != r.m.readNumber || r.m.costsOf != r.m.readNumber {
			b.Fatalf("the event is not in the state:\n%s", r.screen)
		}
	}
}
