package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// decides answers with what a decision on a card means, or with the rule that refuses it.
func decides(l *Line, card view.CardKind, verb view.Verb, edit func(*view.Decision)) string {
	d := l.Decision(card, verb)
	edit(&d)
	writes, findings := l.Decide(d, d.Subjects[0])
	if len(findings) > 0 {
		return rule.Names(findings)
	}
	return written(writes)
}

func TestWhichDecisionsCount(t *testing.T) {
	type edit = func(*view.Decision)
	asIs, byAgent := func(*view.Decision) {}, func(d *view.Decision) { d.Channel = view.Agent }
	note := func(text string) edit { return func(d *view.Decision) { d.Note = text } }
	answers := func(a map[string]string) edit { return func(d *view.Decision) { d.Answers = a } }
	paths := func(p ...string) edit { return func(d *view.Decision) { d.Paths = p } }
	reviewed, blocked, asked, drifted := After{Approved}, After{Invalid(rule.Plan), Checked}, After{Asks("Q1"), Asks("Q2"), Approved}, After{UpToVerify, Drifted}
	for _, c := range []struct {
		name  string
		after After
		card  view.CardKind
		verb  view.Verb
		edit  edit
		want  string
	}{
		{"a person's go", reviewed, view.SpendCard, view.Go, note(""), "cart go"},
		{"an agent's go", reviewed, view.SpendCard, view.Go, byAgent, "HUMAN_ONLY"},
		{"a go from nowhere", reviewed, view.SpendCard, view.Go, func(d *view.Decision) { d.Channel = "" }, "HUMAN_ONLY"},
		{"a go on other content", reviewed, view.SpendCard, view.Go, func(d *view.Decision) { d.Subjects[0].Digest = "old" }, "CARD_STALE"},
		{"a go on a card that is not open", reviewed, view.MergeCard, view.Go, asIs, "CARD_STALE"},
		{"an answer that the card does not take", reviewed, view.SpendCard, view.Override, asIs, "NOT_READY"},
		{"a no without a reason", reviewed, view.SpendCard, view.Reject, note(" "), "NOT_READY"},
		{"the longest note", reviewed, view.SpendCard, view.Reject, note(strings.Repeat("x", 8000)), "cart rejected"},
		{"a longer one", reviewed, view.SpendCard, view.Reject, note(strings.Repeat("x", 8001)), "NOT_READY"},
		{"an agent's dispute", blocked, view.DisputeCard, view.Dispute, byAgent, "cart disputed"},
		{"a dispute of a draft that is not recorded", blocked[:1], view.DisputeCard, view.Dispute, asIs, "cart checked, cart disputed"},
		{"a second dispute", After{All(blocked...), Decided(view.DisputeCard, view.Dispute)}, view.DisputeCard, view.Dispute, asIs, "CARD_STALE"},
		{"one answer of two", asked, view.QuestionCard, view.Answer, answers(map[string]string{"Q2": "b"}), "cart answered"},
		{"no answer", asked, view.QuestionCard, view.Answer, asIs, "QUESTION_OPEN"},
		{"an answer to no question", asked, view.QuestionCard, view.Answer, answers(map[string]string{"Q1": "a", "Q3": "c"}), "QUESTION_OPEN"},
		{"a file on the drift card", drifted, view.DriftCard, view.Include, paths("b.txt"), "cart excused"},
		{"a file that is not", drifted, view.DriftCard, view.Include, paths("b.txt", "c.txt"), "NOT_READY"},
		{"the end of an incident", After{Green, Landed, Incident}, view.IncidentCard, view.Close, asIs, "cart closed"},
		{"a restore with nothing to restore", reviewed, view.CancelCard, view.Restore, asIs, "NOT_READY"},
		{"a restore", After{Executing}, view.CancelCard, view.Restore, asIs, "cart canceled"},
		{"a feature's end", After{Feature, UpToTasks, Meanwhile(Task("t1"), Checked)}, view.CancelCard, view.Cancel, asIs, "shop checked, t1 canceled, shop canceled"},
	} {
		same(t, c.name, decides(Play(c.after...), c.card, c.verb, c.edit), c.want)
	}
}

func TestADecisionRecordsWhatWasChosen(t *testing.T) {
	excused := func(verb view.Verb, paths ...string) string {
		e := last[event.Excused](Play(UpToVerify, Drifted, Decided(view.DriftCard, verb, func(d *view.Decision) { d.Paths = paths })))
		return fmt.Sprint(e.Paths, e.Include)
	}
	same(t, "all left out", excused(view.LeaveOut), "[a.txt b.txt] false")
	same(t, "one included", excused(view.Include, "b.txt"), "[b.txt] true")
	same(t, "canceled", last[event.Canceled](Play(Executing, Canceled)).Restored, false)
	same(t, "restored", last[event.Canceled](Play(Executing, Decided(view.CancelCard, view.Restore))).Restored, true)
	same(t, "alone", last[event.Go](Play(UpToExecutor)).Batch, nil)
	withPay := func(d *view.Decision) { d.Subjects = append(d.Subjects, view.Subject{ID: "pay"}) }
	same(t, "in a batch", last[event.Go](Play(Approved, Decided(view.SpendCard, view.Go, withPay))).Batch, []doc.ID{"cart", "pay"})
	same(t, "disputed", last[event.Disputed](Play(Invalid(rule.Plan), Checked, Decided(view.DisputeCard, view.Dispute))).Rules, []rule.Name{"SCHEMA_INVALID"})
}

func TestWhichJobFollowsADecisionAtOnce(t *testing.T) {
	table{
		{"a spend go", After{UpToExecutor}, ""},
		{"a merge go", After{Green, mergeGo}, "merge"},
		{"CI, which may be slow", After{withCI, Green}, ""},
		{"a rebase, which the person has not seen", After{UpToVerify, Fails(rule.BaseMoved)}, ""},
	}.ask(t, func(l *Line) string {
		if job := l.JobDue(l.It); job != nil {
			return string(job.Kind)
		}
		return ""
	})
}

func TestAnIncidentNeedsALanding(t *testing.T) {
	table{
		{"it has not landed", nil, "NOT_READY"},
		{"it has", After{Landed}, "cart incident"},
		{"its ledger is damaged", After{Landed, Damaged}, "LEDGER_DAMAGED"},
	}.ask(t, func(l *Line) string {
		writes, findings := l.Incident(l.It, event.Incident{Revert: "abc"})
		return written(writes, findings...)
	}, Green)
}

func TestAPlanThatLeavesTellsItsNeighbours(t *testing.T) {
	l := Play(Executing, beside(Executing), Meanwhile(Plan("tax"), Executing, Damaged))
	same(t, "with files", written(l.LeaveCheckout(l.It, []event.File{{Path: "cart.go"}})), "pay excused")
	same(t, "with none", written(l.LeaveCheckout(l.It, nil)), "")
}

func TestTheLastCardThatThePersonSaw(t *testing.T) {
	l := Play(Approved)
	same(t, "none", l.It.LastSeen(view.SpendCard), nil)
	for _, decision := range []Act{SentBack(view.SpendCard), spendGo, SentBack(view.SpendCard)} {
		l.Then(Amended, Approved, decision)
		same(t, "the plan", l.It.LastSeen(view.SpendCard).Hash, l.It.Plan.Hash)
		same(t, "another card", l.It.LastSeen(view.MergeCard), nil)
	}
}

func TestWhatIsHeldAgainstAPlan(t *testing.T) {
	table{
		{"it waits for a review", nil, ""},
		{"the gate blocks it", After{Invalid(rule.Plan)}, "SCHEMA_INVALID"},
		{"the reviewer said REVISE", After{Revised}, "REVIEW_MISSING"},
		{"the review is stuck", After{Times(3, Amended, Revised)}, "REVIEW_ESCALATED"},
		{"it waits for its go", After{Approved}, ""},
		{"a feature's design is wrong", After{Feature, Approved, Invalid(rule.Design)}, "SCHEMA_INVALID"},
	}.ask(t, func(l *Line) string { return rule.Names(l.HeldAgainst(l.It)) })
}
