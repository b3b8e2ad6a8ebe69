package flow_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestWhichCardsCanBeOpened(t *testing.T) {
	blocked := All(Invalid(rule.Plan), Checked)
	table{
		{"it waits for a review", After{Checked}, "[cancel]"},
		{"it has a question too", After{Asks("Q1")}, "[cancel question]"},
		{"it has its go", After{UpToExecutor}, "[cancel]"},
		{"its last attempt is under way", After{UpToExecutor, Times(2, Attempt), executor}, "[cancel spend]"},
		{"its executor gave up", After{Executing, Ends(event.GaveUp)}, "[cancel spend]"},
		{"it has landed", After{Green, Landed}, "[]"},
		{"it has an incident", After{Green, Landed, Incident}, "[incident]"},
		{"the gate blocks it", After{blocked}, "[cancel dispute]"},
		{"it was blocked, and canceled", After{blocked, Canceled}, "[dispute]"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(slices.Sorted(maps.Keys(l.Cards(l.It, l.Locate(l.It))))) })
}

func TestOnlyADecisionOnTheSameCardMakesItStale(t *testing.T) {
	on := func(card view.CardKind) event.Seen { return event.Seen{Card: card} }
	table{
		{"a go on it", After{Logged(event.Go{Seen: on(view.SpendCard)})}, "stale"},
		{"a no to it", After{Logged(event.Rejected{Seen: on(view.SpendCard)})}, "stale"},
		{"decisions on another", After{Logged(event.Go{Seen: on(view.MergeCard)}), Logged(event.Rejected{Seen: on(view.MergeCard)})}, "fresh"},
	}.ask(t, func(l *Line) string {
		shown := Play(Approved).Decision(view.SpendCard, view.Go)
		if _, findings := l.Decide(shown, shown.Subjects[0]); rule.Has(findings, rule.CardStale) {
			return "stale"
		}
		return "fresh"
	}, Approved)
}

func TestWhichAnswersACardTakes(t *testing.T) {
	answers := func(kind view.CardKind) func(*Line) string {
		return func(l *Line) string {
			return fmt.Sprint(lists.Map(l.Choices(l.It, kind), func(c view.Choice) string { return fmt.Sprint(c.Verb, " ", c.NeedsNote) }))
		}
	}
	table{
		{"a check that was red before needs no reason", After{UpToVerify, RedAnyway}, "[excuse false]"},
		{"CI does", After{withCI, Green, CI(event.CIRed)}, "[excuse true]"},
	}.ask(t, answers(view.ExcuseCard))
	bouncedOut := All(stagedTask, Times(3, upTo(view.Debugging), moved(bounce(bob, ""))))
	table{{"a task that came back three times", After{bouncedOut}, "[revise false cancel false]"}}.ask(t, answers(view.EscalationCard))
}
