package tui

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui/internal/theme"
)

var awkward = []string{
	"", " ", "word", "送料無料", "한국어", "👩‍👩‍👧‍👦", "🇯🇵", "🇯", "❤️", "1️⃣", "🏽", "e\u0301", "\u0301", "\ufe0f", "\u200d", "\u200b", "\u0600", "क्षि",
	"\x1b[31m", "\x1b[2J", "\x1b]0;title\a", "\x9b", "\u009b", "\r", "\n", "\r\n", "\t", "\x00", "\x7f", "\xff", "\u202e", "\u2066", "\u2028", "שלום",
	"diff --git ", "@@", strings.Repeat("\u0301", 200),
}

func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(0, 6, -1))
	return rapid.Custom(func(t *rapid.T) string {
		text := strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces"), "")
		if text != "" && rapid.IntRange(0, 19).Draw(t, "long") == 11 {
			return strings.Repeat(text, 10_000/utf8.RuneCountInString(text)+1)
		}
		return text
	})
}

// garbled is a shop in which every text that comes from outside gd is one of two.
func garbled(f *fake, a, b string) *fake {
	finding := gate.Finding{Rule: "DRIFT", Path: a, Message: b, Fix: a}
	rows := []gate.Row{row(a, "", b), row(b, gate.ToneCode, a, b), row(a, "")}
	f.project, f.branch = a, b
	for i := range f.open {
		item := &f.open[i]
		item.Title, item.Summary, item.Next, item.Task, item.Tier = a, b, a, b, gate.Tier(a)
		item.Findings, item.Tasks = []gate.Finding{finding}, []gate.Task{{ID: a, Title: b, DependsOn: []string{b}}, {ID: b, Title: a, DependsOn: []string{a}}}
	}
	for i := range f.agents {
		f.agents[i].Role, f.agents[i].Model, f.agents[i].Doing = a, b, a
	}
	for i := range f.runner.state.Items {
		f.runner.state.Items[i].Next = a
	}
	if f.runner.state.Outage != "" {
		f.runner.state.Outage = b
	}
	for i := range f.recent {
		f.recent[i].Text, f.recent[i].Type = a, b
	}
	for i := range min(len(f.past.units), 3) {
		f.past.units[i].Model, f.past.units[i].SHA256 = a, b
		f.past.runs[i].Model, f.past.runs[i].Routed, f.past.runs[i].Role = a, b, b
	}
	f.report = shopRetro()
	f.report.Blocks[0].Fix, f.report.Themes[0].Kind, f.report.Surprises[0].Why, f.report.Providers[0].Name = a, b, a, b
	f.card = func(kind gate.CardKind) gate.Card {
		card := shopCard(kind)
		card.Title, card.Rows, card.Diff, card.Changes = a, rows, b, a
		for i := range card.Paths {
			card.Paths[i] = b
		}
		for i := range card.Questions {
			card.Questions[i].Question, card.Questions[i].Options = a, []string{a, b}
		}
		return card
	}
	f.detail = func(item gate.Item) gate.Detail {
		d := shopDetail(item)
		d.Prose, d.Diff, d.History = rows, a, f.recent[:1]
		d.Verdicts = []gate.Verdict{{Title: a, Current: true, Rows: rows}}
		d.Evidence = []gate.Evidence{{Label: a, Command: b, Output: a}}
		return d
	}
	f.outcomes = []gate.Outcome{{Failures: []gate.Finding{finding}}}
	return f
}

func TestNoSizeOrTextBreaksTheFrame(t *testing.T) {
	// The editor and suspending leave the program, which a harness cannot follow.
	var names []string
	for _, a := range actions() {
		if a.keys[0] != "e" && a.keys[0] != "ctrl+z" {
			names = append(names, a.keys...)
		}
	}
	size := rapid.Custom(func(t *rapid.T) tea.WindowSizeMsg {
		return tea.WindowSizeMsg{
			Width:  rapid.OneOf(rapid.IntRange(1, 200), rapid.IntRange(minWidth, 130), rapid.IntRange(80, 200)).Draw(t, "width"),
			Height: rapid.OneOf(rapid.IntRange(1, 60), rapid.IntRange(minHeight, 60), rapid.IntRange(30, 60)).Draw(t, "height"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyText().Draw(t, "a"), anyText().Draw(t, "b")
		s, at := rapid.SampledFrom(screens()).Draw(t, "screen"), size.Draw(t, "size")
		r := start(t, garbled(s.line(), a, b), Options{ASCII: rapid.Bool().Draw(t, "ascii"), Banner: b, Run: s.options.Run}, at.Width, at.Height)
		wholeFrame(t, r.screen, at)
		for name := range strings.FieldsSeq(s.keys) {
			wholeFrame(t, r.press(name).screen, at)
		}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 6).Draw(t, "keys") {
			wholeFrame(t, r.press(name).screen, at)
		}
		r.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(a), Paste: true})
		at = size.Draw(t, "resized")
		r.send(at)
		wholeFrame(t, r.screen, at)
		harmless(t, r.title)

		plain := r.m.View()
		r.m.theme = inColor(theme.Dark, r.m.ASCII)
		equal(t, "the frame without its colours", ansi.Strip(r.m.View()), plain)
	})
}

func wholeFrame(t tester, screen string, size tea.WindowSizeMsg) {
	lines := strings.Split(screen, "\n")
	equal(t, "lines", len(lines), size.Height)
	for _, line := range lines {
		if harmless(t, line); ansi.StringWidth(line) != size.Width {
			t.Fatalf("%+q has %d cells, want %d", line, ansi.StringWidth(line), size.Width)
		}
	}
}

func harmless(t tester, text string) {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
		t.Fatalf("%+q can drive the terminal", text)
	}
}

func TestHiddenCharactersAreWrittenOut(t *testing.T) {
	f := shop()
	f.card = func(kind gate.CardKind) gate.Card {
		card := shopCard(kind)
		card.Rows = []gate.Row{row("gd runs", gate.ToneCode, "ls\x1b[8m; rm \u202ex\u200by 送料 👩‍👧")}
		return card
	}
	start(t, f, Options{}, 80, 24).press("g").shows(`ls\x1b[8m; rm \u202ex\u200by 送料 👩‍👧`)
}
