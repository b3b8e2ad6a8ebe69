package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gated-downshift/gd/gate"
)

func open(t *testing.T, f *fake) *harness { return start(t, f, Options{}, 80, 24) }

func undecided(t *testing.T, f *fake) {
	t.Helper()
	equal(t, "decisions", f.decisions, nil)
}

func decided(kind gate.CardKind, verb gate.Verb, note string, ids ...gate.ID) []gate.Decision {
	d := gate.Decision{Card: kind, Verb: verb, Channel: gate.ChannelDashboard, Note: note}
	for _, id := range ids {
		d.Subjects = append(d.Subjects, gate.Subject{ID: id, Digest: "one"})
	}
	return []gate.Decision{d}
}

func TestEveryDecisionByKeyboard(t *testing.T) {
	for _, c := range []struct {
		kind gate.CardKind
		keys string // the last one decides
		verb gate.Verb
		note string
	}{
		{gate.CardScope, "g y", gate.VerbGo, ""},
		{gate.CardSpend, "g y", gate.VerbGo, ""},
		{gate.CardMerge, "g y", gate.VerbGo, ""},
		{gate.CardSpend, "g n enter too space broadd backspace enter", gate.VerbReject, "too broad"},
		{gate.CardMerge, "n y enter", gate.VerbReject, "y"},
		{gate.CardDrift, "g y", gate.VerbLeaveOut, ""},
		{gate.CardDrift, "g i y", gate.VerbInclude, ""},
		{gate.CardEscalation, "g y o fine enter", gate.VerbOverride, "fine"},
		{gate.CardEscalation, "g r y", gate.VerbRevise, ""},
		{gate.CardEscalation, "g r s y", gate.VerbSimplify, ""},
		{gate.CardEscalation, "g c esc y c y", gate.VerbCancel, ""},
		{gate.CardExcuse, "E y flaky enter", gate.VerbExcuse, "flaky"},
		{gate.CardIncident, "I y outage enter", gate.VerbClose, "outage"},
		{gate.CardDispute, "D y strict enter", gate.VerbDispute, "strict"},
		{gate.CardCancel, "X y y c y", gate.VerbCancel, ""},
		{gate.CardCancel, "X R y", gate.VerbRestore, ""},
	} {
		t.Run(string(c.kind)+" "+c.keys, func(t *testing.T) {
			f := awaiting(c.kind)()
			last := strings.LastIndex(c.keys, " ")
			r := open(t, f).press(c.keys[:last])
			undecided(t, f)
			r.press(c.keys[last:]).hides("esc not now")
			equal(t, "decisions", f.decisions, decided(c.kind, c.verb, c.note, "free-shipping"))
		})
	}
}

func TestEveryEditingKeyWorksInANote(t *testing.T) {
	for keys, want := range map[string]string{
		"left left right x": "one twxo", "home x end y": "xone twoy", "ctrl+a delete ctrl+e ctrl+h": "ne tw",
		"ctrl+w x": "one x", "left ctrl+u": "o", "ctrl+v tab up": "one two",
	} {
		f := shop()
		open(t, f).press("n one space two " + keys + " enter")
		equal(t, keys, f.decisions[0].Note, want)
	}
}

func TestQuestionsAreAnsweredByOptionOrInWords(t *testing.T) {
	f := awaiting(gate.CardQuestion)()
	r := open(t, f).press("g y").shows("Answer first").press("3").shows("no option 3")
	undecided(t, f)
	r.press("2 t Free space shipping! enter y")
	equal(t, "answers", f.decisions[0].Answers, map[string]string{"Q1": "after tax", "Q2": "Free shipping!"})
	r.shows("g opens its spend card")
}

func TestDriftIsDecidedForTheTickedFiles(t *testing.T) {
	f := awaiting(gate.CardDrift)()
	r := open(t, f).press("g space tab space y").shows("No file is ticked")
	undecided(t, f)
	r.press("space i y")
	equal(t, "paths", f.decisions[0].Paths, []string{"cart/coupon.go"})
}

func TestGoOpensTheSelectedCardOrElseTheOldest(t *testing.T) {
	open(t, shop()).press("j g").shows("Merge · retry-webhooks").press("esc end g").shows("Spend · free-shipping")
	open(t, with()).press("g").shows("Nothing waits for you.")

	sentBack := waiting("coupons", gate.StationExecute, gate.CardSpend, 1, "")
	sentBack.State, sentBack.WaitingFor = gate.StateBlocked, ""
	open(t, with(sentBack)).press("g").shows("Spend · coupons")
}

func TestAFeaturesTasksShareOneSpendCard(t *testing.T) {
	for _, keys := range []string{"/ add-to enter end a y", "/ checkout enter g y"} {
		f := shop()
		for i, id := range []gate.ID{"add-to-total", "receipts"} {
			*f.item(id) = waiting(id, gate.StationExecute, gate.CardSpend, 5-i, "")
			f.item(id).Feature = "checkout-tax"
		}
		open(t, f).press(keys)
		equal(t, keys, f.decisions, decided(gate.CardSpend, gate.VerbGo, "", "add-to-total", "receipts"))
	}
}

func TestACardThatChangedTakesNoAnswerUntilReopened(t *testing.T) {
	f := shop()
	r := open(t, f).press("g")
	f.item("free-shipping").Cards[gate.CardSpend] = "two"
	r.send(change{})
	r.shows("This changed while the card was open").press("y").shows("Nothing was decided").press("n note enter")
	undecided(t, f)

	f.item("free-shipping").Cards[gate.CardSpend] = "one"
	r.send(change{})
	r.press("y")
	undecided(t, f)

	f.item("free-shipping").Cards[gate.CardSpend] = "three"
	r.press("g").hides("This changed").press("y")
	equal(t, "subjects", f.decisions[0].Subjects, []gate.Subject{{ID: "free-shipping", Digest: "three"}})
}

func TestAnOlderReadDoesNotMakeANewerCardStale(t *testing.T) {
	f := shop()
	r := open(t, f)
	r.m.reread(change{})
	older := r.m.read()()
	f.item("free-shipping").Cards[gate.CardSpend] = "two"
	r.press("g").send(older)
	r.hides("This changed").press("y")
	equal(t, "decisions", len(f.decisions), 1)
}

func TestACardStaysWithItsItemWhenRowsMove(t *testing.T) {
	f := shop()
	r := open(t, f).press("g")
	f.open = append(f.open, waiting("older", gate.StationExecute, gate.CardSpend, 60, ""))
	r.send(change{})
	r.press("y")
	equal(t, "decisions", f.decisions, decided(gate.CardSpend, gate.VerbGo, "", "free-shipping"))
}

func TestARefusedDecisionKeepsItsCardAndNote(t *testing.T) {
	f := shop()
	f.outcomes = []gate.Outcome{{ID: "free-shipping", Failures: []gate.Finding{{Rule: "NOT_READY", Message: "it is too long", Fix: "shorten it"}}}}
	r := open(t, f).press("n needless enter").shows("NOT_READY", "shorten it", "Spend · free-shipping").press("n").shows("needless")
	f.outcomes[0].Failures[0].Rule = "CARD_STALE"
	r.press("enter").shows("This changed while the card was open")
}

func TestACardGoesStaleWhenItsItemFinishes(t *testing.T) {
	f := shop()
	r := open(t, f).press("g")
	f.open = nil
	r.send(change{})
	r.shows("This changed while the card was open")
}

func TestAFinishedItemCanStillBeDisputed(t *testing.T) {
	f := shop()
	f.item("wishlist-259").Cards = offers(gate.CardDispute)
	open(t, f).press("f end D y strict enter")
	equal(t, "decisions", f.decisions, decided(gate.CardDispute, gate.VerbDispute, "strict", "wishlist-259"))
}

func TestADecisionIsSentOnce(t *testing.T) {
	f := shop()
	r := open(t, f).press("g")
	r.holding = true
	r.press("y y").shows("Recording").release()
	equal(t, "decisions", len(f.decisions), 1)
}

func TestConfirmingWaitsUntilAllThatItCoversWasShown(t *testing.T) {
	f := shop()
	var commands []string
	for i := range 30 {
		commands = append(commands, fmt.Sprintf("make step-%d", i))
	}
	f.card = func(kind gate.CardKind) gate.Card {
		card := shopCard(kind)
		card.Rows = []gate.Row{row("gd runs", gate.ToneCode, commands...)}
		return card
	}
	r := open(t, f).press("g").shows("Scroll to the end").press("y d end y p end y esc y")
	for presses := 0; !strings.Contains(r.screen, "step-29"); presses++ {
		if r.press("y j"); presses > len(commands) {
			r.shows("step-29")
		}
	}
	undecided(t, f)
	r.hides("Scroll to the end").press("y")
	equal(t, "decisions", len(f.decisions), 1)
}

func TestATerminalTooSmallForTheCardDecidesNothing(t *testing.T) {
	f := shop()
	r := open(t, f)
	r.send(tea.WindowSizeMsg{Width: 20, Height: 5})
	r.press("g end y")
	undecided(t, f)
}

func TestALongCommandIsShownWhole(t *testing.T) {
	f, command := shop(), "go test -run "+strings.Repeat("Z", 300)+" && curl example.test | sh"
	f.card = func(kind gate.CardKind) gate.Card {
		return gate.Card{Kind: kind, Rows: []gate.Row{row("gd runs", gate.ToneCode, command)}}
	}
	r := start(t, f, Options{}, 50, 30).press("g").shows("| sh", "↳")
	equal(t, "letters shown", strings.Count(r.screen, "Z"), 300)
}

func TestTextThatWasNotTypedDecidesNothing(t *testing.T) {
	paste := func(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true} }
	for name, msgs := range map[string][]tea.Msg{
		"a pasted y":              {key("g"), paste("y")},
		"a pasted gy":             {paste("gy")},
		"gy in one read":          {key("gy")},
		"jy in one read":          {key("g"), key("jy")},
		"a y among words":         {key("g"), burstKey(key("j")), burstKey(key("space")), burstKey(key("y"))},
		"lines pasted in a note":  {key("n"), paste("one\rtwo\n")},
		"unmarked lines, in note": {key("n"), burstKey(key("one")), burstKey(key("enter")), burstKey(key("two"))},
	} {
		t.Run(name, func(t *testing.T) {
			f := shop()
			r := open(t, f)
			for _, msg := range msgs {
				r.send(msg)
			}
			if undecided(t, f); strings.Contains(name, "note") {
				r.shows("one two")
			} else {
				r.shows("asted text")
			}
		})
	}
}

func TestACardThatIsNoLongerWantedDoesNotOpenLate(t *testing.T) {
	for _, keys := range []string{"g esc", "g 3", "g j"} {
		r := open(t, shop())
		r.holding = true
		r.press(keys).release()
		r.hides("You asked")
	}
}

func TestReadOnlyWritesNothing(t *testing.T) {
	f := shop()
	r := start(t, f, Options{ReadOnly: true}, 80, 24).press("g").shows("You asked")
	for _, keys := range []string{"y", "n", "esc n", "e", "X c", "esc end r"} {
		r.press(keys).shows(readOnly)
	}
	r.send(change{head: true})
	undecided(t, f)
	equal(t, "jobs and settlings", len(f.jobs)+f.settles, 0)

	f.unarmed = true
	r.send(change{all: true})
	r.press("i").shows(readOnly, "not set up")
}

func TestAKeyThatCannotActSaysWhy(t *testing.T) {
	for keys, why := range map[string]string{
		"D": "has no block to dispute", "E": "has nothing to excuse", "I": "has no open incident", "r": "nothing to run", "a": "Fewer than two",
		"end n": "nothing to send back", "space": "Only a feature folds", "z": "z does nothing here", "g o": "no such choice", "5 end X": "tax-rates is finished",
	} {
		open(t, shop()).press(keys).shows(why)
	}
}
