package flow_test

import (
	"fmt"
	"path"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A table holds cases that read: these things happened, so this is the answer.
type table []struct {
	name  string
	after After
	want  string
}

// ask plays each case after the acts that all share, and compares the answer to one question.
func (cases table) ask(t *testing.T, question func(*Line) string, first ...Act) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := question(Play(first...).Then(c.after...)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

// stands answers with the item's station and state, the rules that hold it, its open card, and its next steps.
func stands(l *Line) string {
	p := l.Locate(l.It)
	parts := []string{string(p.Station) + " " + string(p.State), rule.Names(p.Findings)}
	if p.Card != "" {
		parts = append(parts, string(p.Card)+" card")
	}
	if p.Stalled {
		parts = append(parts, "stalled")
	}
	return strings.TrimSuffix(strings.Join(lists.Filter(parts, func(s string) bool { return s != "" }), ", ")+" -> "+steps(p.Steps), " -> ")
}

// steps gives the values of some steps, and none of their wording.
func steps(all []view.Step) string {
	return strings.Join(lists.Map(all, func(s view.Step) string {
		switch s.Action {
		case view.Run:
			return s.Command
		case view.Write:
			return "write " + path.Base(s.File)
		case view.Decide:
			return strings.TrimSpace("person: " + s.Command)
		case view.Spawn:
			agent := strings.TrimPrefix(s.Agent, flow.Plugin+":")
			return strings.TrimSuffix(fmt.Sprintf("%s %s on%s in %s", s.Model, agent, strings.TrimPrefix(s.Prompt, flow.PlanLine), s.Dir), " in ")
		}
		return string(s.Action)
	}), "; ")
}

// Where the plan "cart" stands on an ordinary day.
const (
	needsReview   = "review ready, REVIEW_MISSING -> sonnet reviewer on cart"
	needsSpendGo  = "execute waiting, GO_MISSING, spend card -> person: gd go cart"
	needsExecutor = "execute ready -> haiku executor on cart"
	executing     = "execute running -> wait"
	needsVerify   = "verify ready -> gd verify cart"
	needsVerifier = "verify ready, NOT_READY -> opus verifier on cart"
	needsCI       = "ci ready, CI_NOT_GREEN -> gd ci cart"
	needsMergeGo  = "merge waiting, GO_MISSING, merge card -> person: gd go cart"
	needsMerge    = "merge ready -> gd merge cart"
	lastAttempt   = "execute ready, CRITERION_FAILED -> sonnet executor on cart"
	outOfAttempts = "execute waiting, ATTEMPTS_SPENT, spend card -> person: gd go cart"
)

// sentToExecutor is where "cart" stands when it needs another executor for these rules.
func sentToExecutor(rules string) string {
	return "execute ready, " + rules + " -> haiku executor on cart"
}

// written lists events with their items, as in "cart go". A refusal's rules follow.
func written(writes []flow.Write, findings ...rule.Finding) string {
	return strings.Join(lists.Map(writes, func(w flow.Write) string { return string(w.ID) + " " + w.Data.Type() }), ", ") + rule.Names(findings)
}

// last is the newest event of a type on the item.
func last[T event.Data](l *Line) T { return event.Last[T](l.It.Log).Data }

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

var (
	spendGo   = Go(view.SpendCard)
	mergeGo   = Go(view.MergeCard)
	spike     = Tier(doc.Explore)
	weak      = Amend(func(p *doc.Plan) { p.WarrantStrength = doc.Weak })
	visual    = Amend(func(p *doc.Plan) { p.UISurface = &doc.UISurface{Start: "npm start"} })
	withCI    = Set(doc.Settings{CI: doc.CI{Command: "make ci"}})
	withPR    = Set(doc.Settings{Land: doc.LandPR})
	shadow    = Set(doc.Settings{Mode: doc.Shadow})
	sameModel = Set(doc.Settings{AllowSameModel: true})
	newCheck  = Set(doc.Settings{Checks: doc.Checks{{Name: "lint", Run: "make lint"}}})
	repaired  = Logged(event.Repaired{})
	rebased   = Logged(event.Rebased{Base: event.Base{Dir: ".", Tree: "rebased"}})
	silence   = Later(15 * time.Minute)
	executor  = Spawn(event.Executor)
	finished  = Ends(event.Finished)
	bySonnet  = Logged(event.Drafted{Author: "sonnet"})
)

// beside lets acts happen to the plan "pay", in the same checkout.
func beside(acts ...Act) Act { return Meanwhile(Plan("pay"), All(acts...)) }

func gone(dir string) Act { return func(l *Line) { l.Gone = append(l.Gone, dir) } }
