package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func TestOnlyAnotherModelsApprovalOfThisVersionCounts(t *testing.T) {
	const (
		revise = "review blocked, REVIEW_MISSING -> write cart.json"
		stuck  = "review waiting, REVIEW_ESCALATED, escalation card -> person: gd resolve cart"
	)
	reviewer := Spawn(event.Reviewer)
	thrice := Times(3, Amended, Revised)
	resolved := func(verb view.Verb) Act { return Decided(view.EscalationCard, verb) }
	oneFile := Amend(func(p *doc.Plan) { p.Complexity, p.Manifest = doc.Trivial, p.Manifest[:1] })
	table{
		{"a reviewer is at work", After{reviewer}, "review running, REVIEW_MISSING -> wait"},
		{"it reads an older version", After{reviewer, Amended}, needsReview},
		{"it has gone silent", After{reviewer, silence}, "review ready, REVIEW_MISSING, stalled -> sonnet reviewer on cart"},
		{"it was killed", After{reviewer, Ends(event.Killed)}, needsReview},
		{"the plan was amended after its approval", After{Approved, Amended}, needsReview},
		{"the author's model approved", After{bySonnet, Approved}, "review blocked, REVIEW_SAME_MODEL -> opus reviewer on cart"},
		{"that is allowed", After{sameModel, bySonnet, Approved}, needsSpendGo},
		{"another model then approved", After{bySonnet, Approved, Review("opus", doc.Review{Verdict: doc.Approve})}, needsSpendGo},
		{"the author's model said REVISE", After{bySonnet, Revised}, revise},
		{"the reviewer said REVISE", After{Revised}, revise},
		{"a second reviewer approved the same version", After{Revised, Approved}, revise},
		{"it was revised twice", After{Times(2, Revised, Amended)}, needsReview},
		{"it was sent back three times", After{thrice}, stuck},
		{"it was amended once more", After{thrice, Amended}, stuck},
		{"an approval came between the rounds", After{Times(2, Revised, Amended), Approved, Amended, Revised}, revise},
		{"a person overrode the review", After{thrice, resolved(view.Override)}, needsSpendGo},
		{"it was amended after the override", After{thrice, resolved(view.Override), Amended}, needsReview},
		{"a person will revise it", After{thrice, resolved(view.Revise)}, revise},
		{"a person had it cut, and it was", After{thrice, resolved(view.Simplify), Amended}, needsReview},
		{"it is trivial", After{oneFile}, needsReview},
		{"it is trivial, and those skip review", After{oneFile, Set(doc.Settings{SkipTrivialReview: true})}, needsSpendGo},
	}.ask(t, stands)
}

func TestAReviseHandsOnItsBlockingRemarks(t *testing.T) {
	said := func(remarks ...doc.Remark) After {
		return After{Review("sonnet", doc.Review{Verdict: doc.Revise, Findings: remarks})}
	}
	table{
		{"one of two blocks", said(doc.Remark{Source: "a"}, doc.Remark{Source: "b", Blocking: true}), `["b"]`},
		{"neither blocks", said(doc.Remark{Source: "a"}, doc.Remark{Source: "b"}), `["a" "b"]`},
		{"there are none", said(), `[""]`},
	}.ask(t, func(l *Line) string {
		return fmt.Sprintf("%q", lists.Map(l.Locate(l.It).Findings, func(f rule.Finding) string { return f.Path }))
	})
}

func TestThePersonsNoteOnAStuckReviewReachesTheNextRoundOnly(t *testing.T) {
	table{
		{"they have just decided", nil, "true"},
		{"the reviewer has spoken since", After{Amended, Revised}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(strings.Contains(l.Locate(l.It).Steps[0].Text, "because")) },
		Times(3, Amended, Revised), Decided(view.EscalationCard, view.Simplify))
}

func TestWhenAModelMustVerify(t *testing.T) {
	waives := func(verdict doc.Verdict) Act { return Review("opus", doc.Review{Verdict: verdict, Waiver: true}) }
	table{
		{"a medium plan", After{Approved}, "false"},
		{"a complex plan", After{Tier(doc.Complex), Approved}, "true"},
		{"a complex plan with no review yet", After{Tier(doc.Complex)}, "true"},
		{"its reviewer waived that", After{Tier(doc.Complex), waives(doc.Approve)}, "false"},
		{"the waiver came with a REVISE", After{Tier(doc.Complex), waives(doc.Revise)}, "true"},
		{"a weak warrant, which no waiver lifts", After{weak, waives(doc.Approve)}, "true"},
		{"a staged task", After{Feature, Staged, Task("t1")}, "true"},
		{"a staged feature", After{Feature, Staged}, "false"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.NeedsVerifier(l.It)) })
}

func TestWhatThePersonAskedIsKeptOnce(t *testing.T) {
	typed := func(asked ...string) Act { return Logged(event.Spawned{Asked: asked}) }
	same(t, "asked", Play(typed("a"), typed("a", "b")).It.Asked(), []string{"a", "b"})
}
