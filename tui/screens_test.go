package tui

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

var (
	update = flag.Bool("update", false, "rewrite the golden screens and docs/keys.md")
	shots  = flag.String("shots", "", "also write each screen in colour, as NAME-SIZE-SHADE.ansi, to this `folder`")
)

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s is stale; if that is meant, run go test ./tui -update\n%s", path, udiff.Unified("want", "got", string(want), got))
	}
}

type screen struct {
	name    string
	line    func() *fake
	keys    string
	options Options
}

func awaiting(kind gate.CardKind) func() *fake {
	return func() *fake {
		return with(waiting("free-shipping", gate.StationExecute, kind, 9, "make shipping free"))
	}
}

func screens() []screen {
	empty := func() *fake { return &fake{snapshot: snapshot{project: "shop", branch: "main"}} }
	troubled := func() *fake {
		f := shop()
		f.shadow, f.item("csv-export").Stalled, f.item("csv-export").Summary = true, true, "stalled: silent for 20m"
		f.problems = []gate.Finding{{Rule: "DOC_UNREADABLE", Path: "routing.json", Message: "line 3 is not JSON", Fix: "correct it"}}
		return f
	}
	return []screen{
		{name: "line", line: shop},
		{name: "line-ascii", line: shop, options: Options{ASCII: true}},
		{name: "line-empty", line: empty},
		{name: "line-filtered", line: shop, keys: "/ tax"},
		{name: "line-finished", line: shop, keys: "f end"},
		{name: "line-troubled", line: troubled, options: Options{Banner: "Demo: the agents are scripted.", ReadOnly: true}},
		{name: "run", line: busy, keys: "end k", options: Options{Run: true}},
		{name: "run-paused", line: busy, keys: "p", options: Options{Run: true, ASCII: true}},
		{name: "run-request", line: busy, keys: "N wrap space gifts"},
		{name: "run-parked", line: parked, options: Options{Run: true}},
		{name: "run-budget", line: outOfBudget, keys: "b 10", options: Options{Run: true}},
		{name: "run-outage", line: heldUp, keys: "enter", options: Options{Run: true}},
		{name: "unarmed", line: func() *fake { return &fake{snapshot: snapshot{unarmed: true}} }},
		{name: "help", line: shop, keys: "?"},
		{name: "help-keys", line: shop, keys: "? end"},
		{name: "help-quality", line: shop, keys: "2 ?"},
		{name: "item-blocked", line: shop, keys: "j j j enter"},
		{name: "item-feature", line: shop, keys: "j j enter"},
		{name: "item-overview", line: shop, keys: "j enter"},
		{name: "item-plan", line: shop, keys: "j enter l"},
		{name: "item-verdicts", line: shop, keys: "j enter l l"},
		{name: "item-evidence", line: shop, keys: "j enter l l l"},
		{name: "review", line: shop, keys: "j d }"},
		{name: "review-ascii", line: shop, keys: "j d }", options: Options{ASCII: true}},
		{name: "review-remark", line: shop, keys: "j d ] v j j c name space it ctrl+j please"},
		{name: "review-remarks", line: shop, keys: "j d ] c name space it enter space ] ] c and space at space 0? enter n"},
		{name: "review-context", line: shop, keys: "j d + / rate enter"},
		{name: "review-since", line: shop, keys: "j d w"},
		{name: "review-split", line: shop, keys: "j d s ] ]"},
		{name: "review-folded", line: shop, keys: "j d shift+tab"},
		{name: "review-help", line: shop, keys: "j d ?"},
		{name: "card-file", line: awaiting(gate.CardFile), keys: "g"},
		{name: "item-history", line: shop, keys: "enter h"},
		{name: "quality", line: shop, keys: "2"},
		{name: "quality-stations", line: shop, keys: "2 end k k k k"},
		{name: "quality-units", line: shop, keys: "2 j enter"},
		{name: "quality-empty", line: empty, keys: "2"},
		{name: "cost", line: shop, keys: "3"},
		{name: "cost-more", line: dear, keys: "3"},
		{name: "cost-routing", line: shop, keys: "3 h"},
		{name: "retro", line: shop, keys: "4"},
		{name: "retro-surprises", line: shop, keys: "4 l"},
		{name: "retro-shadow", line: shop, keys: "4 l l"},
		{name: "retro-grounding", line: shop, keys: "4 h"},
		{name: "log", line: shop, keys: "5"},
		{name: "card-spend", line: shop, keys: "g"},
		{name: "card-spend-changes", line: shop, keys: "g d"},
		{name: "card-spend-plan", line: shop, keys: "g p"},
		{name: "card-send-back", line: shop, keys: "n too space broad"},
		{name: "card-merge", line: shop, keys: "j g"},
		{name: "card-scope", line: awaiting(gate.CardScope), keys: "g"},
		{name: "card-question", line: awaiting(gate.CardQuestion), keys: "g 1"},
		{name: "card-drift", line: awaiting(gate.CardDrift), keys: "g space tab"},
		{name: "card-escalation", line: awaiting(gate.CardEscalation), keys: "g"},
		{name: "card-excuse", line: awaiting(gate.CardExcuse), keys: "E"},
		{name: "card-incident", line: awaiting(gate.CardIncident), keys: "I"},
		{name: "card-dispute", line: shop, keys: "j j j D"},
		{name: "card-cancel", line: shop, keys: "X R"},
	}
}

func TestScreens(t *testing.T) {
	for _, s := range screens() {
		t.Run(s.name, func(t *testing.T) {
			var all strings.Builder
			for _, size := range [][2]int{{50, 30}, {80, 24}, {160, 48}} {
				r := start(t, s.line(), s.options, size[0], size[1]).press(s.keys)
				name := fmt.Sprintf("%dx%d", size[0], size[1])
				all.WriteString("-- " + name + " --\n")
				for line := range strings.SplitSeq(r.screen, "\n") {
					all.WriteString(strings.TrimRight(line, " ") + "\n")
				}
				if *shots != "" {
					shoot(t, r, s.name+"-"+name)
				}
			}
			golden(t, filepath.Join("..", "testdata", "screens", s.name+".txt"), all.String())
		})
	}
}

func inColor(background theme.Background, ascii bool) *theme.Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.TrueColor)
	return theme.New(renderer, background, ascii)
}

func shoot(t *testing.T, r *harness, name string) {
	for suffix, background := range map[string]theme.Background{"dark": theme.Dark, "light": theme.Light, "none": theme.Colorless} {
		r.m.theme = inColor(background, r.m.ASCII)
		if err := os.WriteFile(filepath.Join(*shots, name+"-"+suffix+".ansi"), []byte(r.m.View()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASCIIScreensHoldNothingElse(t *testing.T) {
	for _, s := range screens() {
		for _, width := range []int{50, 160} {
			r := start(t, s.line(), Options{ASCII: true, Run: s.options.Run}, width, 48).press(s.keys)
			if at := strings.IndexFunc(r.screen, func(r rune) bool { return r > '~' }); at >= 0 {
				t.Errorf("%s at %d columns has %.1q", s.name, width, r.screen[at:])
			}
		}
	}
}
