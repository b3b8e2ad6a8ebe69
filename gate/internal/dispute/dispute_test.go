package dispute_test

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/dispute"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

func disputed(at rule.Station) Act {
	return Decided(view.DisputeCard, view.Dispute, func(d *view.Decision) { d.Station = at })
}

func TestWhichBlocksCanBeDisputed(t *testing.T) {
	mended := All(Invalid(rule.Plan), Checked, Judged(rule.Plan, rule.Result{}), Amended)
	both := All(Feature, Invalid(rule.Spec), Judged(rule.Design, rule.Result{Failures: Findings(rule.PathUnsafe, rule.DocUnreadable)}))
	for _, c := range []struct {
		name  string
		after After
		want  string
	}{
		{"an approved plan", After{Approved}, ""},
		{"a draft that is not recorded", After{Invalid(rule.Plan)}, "plan SCHEMA_INVALID"},
		{"a REVISE", After{Revised}, "review REVIEW_MISSING"},
		{"a REVISE that was answered", After{Revised, Amended, Green, Landed}, "review REVIEW_MISSING"},
		{"the gate, and then the reviewer", After{mended, Revised}, "review REVIEW_MISSING; plan SCHEMA_INVALID"},
		{"a dispute takes the newest", After{mended, Revised, disputed("")}, "plan SCHEMA_INVALID"},
		{"or the one that it names", After{mended, Revised, disputed(rule.Plan)}, "review REVIEW_MISSING"},
		{"a dispute with no station is the plan gate's", After{mended, Revised, Logged(event.Disputed{})}, "review REVIEW_MISSING"},
		{"a new round after a dispute", After{Revised, disputed(""), Amended, Revised}, "review REVIEW_MISSING"},
		{"a feature's documents", After{both}, "spec SCHEMA_INVALID; design PATH_UNSAFE, DOC_UNREADABLE"},
		{"one of them disputed", After{both, disputed(rule.Design)}, "spec SCHEMA_INVALID"},
		{"a split's rules", After{Feature, Invalid(rule.Decompose), Checked, Canceled}, "decompose SCHEMA_INVALID"},
		{"a split's reviewer", After{Feature, Revised}, "decompose REVIEW_MISSING"},
	} {
		l := Play(c.after...)
		got := plain.Join(lists.Map(l.Disputable(l.It), func(b dispute.Block) string { return fmt.Sprint(b.Station, " ", rule.Names(b.Findings)) }), "; ")
		if _, card := l.Cards(l.It, l.Locate(l.It))[view.DisputeCard]; got != c.want || card != (c.want != "") {
			t.Errorf("%s: got %q and a card %t, want %q", c.name, got, card, c.want)
		}
	}
}

func TestADisputeAtAnotherStationNamesThoseThatBlocked(t *testing.T) {
	l := Play(Revised)
	d := l.Decision(view.DisputeCard, view.Dispute)
	d.Station = rule.Spec
	if _, findings := l.Decide(d, d.Subjects[0]); len(findings) != 1 || findings[0].Fix != "name one of: review" {
		t.Error(findings)
	}
}

func TestANewBlockMakesTheCardStale(t *testing.T) {
	l := Play(Invalid(rule.Plan), Checked, Judged(rule.Plan, rule.Result{}), Amended)
	shown := l.Decision(view.DisputeCard, view.Dispute)
	if _, findings := l.Then(Revised).Decide(shown, shown.Subjects[0]); !rule.Has(findings, rule.CardStale) {
		t.Error(findings)
	}
}
