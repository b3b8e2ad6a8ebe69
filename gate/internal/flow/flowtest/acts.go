package flowtest

import (
	"errors"
	"fmt"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// All makes one act of several.
func All(acts ...Act) Act { return func(l *Line) { l.Then(acts...) } }

// Times repeats some acts.
func Times(n int, acts ...Act) Act {
	return func(l *Line) {
		for range n {
			l.Then(acts...)
		}
	}
}

// On turns to another item.
func On(id doc.ID) Act { return func(l *Line) { l.It = l.Item(id) } }

// Meanwhile lets acts happen to other items, and then turns back.
func Meanwhile(acts ...Act) Act { return func(l *Line) { l.Then(All(acts...), On(l.It.ID)) } }

// Logged appends an event as it is.
func Logged(data event.Data) Act {
	return func(l *Line) { l.Append(flow.Write{ID: l.It.ID, Data: data}) }
}

// Set replaces the settings.
func Set(settings doc.Settings) Act { return func(l *Line) { l.Settings = settings } }

// Misconfigured breaks the settings file.
func Misconfigured(l *Line) { l.Problems = Findings(rule.SchemaInvalid) }

// Damaged breaks the item's ledger.
func Damaged(l *Line) { l.It.Damage = errors.New("a line is not signed") }

// Elsewhere makes the item one that another clone landed.
func Elsewhere(l *Line) { l.It.Elsewhere = true }

// Busy puts one of gd's jobs to work on the item.
func Busy(l *Line) { l.state(l.It.ID).doing = "verifying" }

// Later lets time pass.
func Later(d time.Duration) Act { return func(l *Line) { l.Now = l.Now.Add(d) } }

// Alive is a sign of life from the item's agent.
func Alive(l *Line) { l.state(l.It.ID).alive = l.Now }

// Checked records the gate's word on the documents.
func Checked(l *Line) { l.Append(l.Record(l.It)...) }

// Spawn starts an agent. Its id is its role and its number on the item, as in "executor-1".
func Spawn(role event.Role, edits ...func(*event.Spawned)) Act {
	return func(l *Line) {
		n := len(event.All(l.It.Log, func(s event.Spawned) bool { return s.Role == role })) + 1
		s := l.Spawned(event.Spawned{Spawn: event.SpawnID(fmt.Sprintf("%s-%d", role, n)), Role: role, Session: "s1"}, l.It)
		if s.Grant != nil {
			s.Grant.Base = event.Base{Dir: l.Dir(l.It), Tree: event.OID(fmt.Sprint("tree-", n))}
		}
		for _, edit := range edits {
			edit(&s)
		}
		l.Then(Logged(s))
	}
}

func (l *Line) agent() event.Spawned { return event.Last[event.Spawned](l.It.Log).Data }

// Ends stops the newest agent.
func Ends(ending event.Ending) Act {
	return func(l *Line) { l.Then(Logged(event.Stopped{Spawn: l.agent().Spawn, Ending: ending})) }
}

// Review is a whole review of the documents as they are.
func Review(by route.Model, review doc.Review) Act {
	return All(Checked, Spawn(event.Reviewer), func(l *Line) {
		s := l.agent()
		l.Then(Logged(event.Reviewed{Spawn: s.Spawn, Hash: s.Subject, Shares: s.Shares, Model: by, Author: s.Maker, Review: review}))
	})
}

// Approved is a reviewer's APPROVE.
func Approved(l *Line) { l.Then(Review("sonnet", doc.Review{Verdict: doc.Approve})) }

// Revised is a reviewer's REVISE.
func Revised(l *Line) {
	l.Then(Review("sonnet", doc.Review{Verdict: doc.Revise, Findings: []doc.Remark{{Blocking: true, Text: "the total is not tested"}}}))
}

// Verdict is a whole run of a verifier on the verified content.
func Verdict(by route.Model, verdict doc.Verdict, remarks ...doc.Remark) Act {
	return All(Spawn(event.Verifier), func(l *Line) {
		s := l.agent()
		said := doc.Verification{Verdict: verdict, Findings: remarks}
		l.Then(Logged(event.Judged{Spawn: s.Spawn, Content: s.Subject, Model: by, Executor: s.Maker, Verification: said}))
	})
}

// Decision is a person's answer at their terminal to a card as it is now, with the note "because".
func (l *Line) Decision(card view.CardKind, verb view.Verb) view.Decision {
	subject := view.Subject{ID: l.It.ID, Digest: l.Cards(l.It, l.Locate(l.It))[card]}
	return view.Decision{Card: card, Verb: verb, Subjects: []view.Subject{subject}, Channel: view.Terminal, Note: "because"}
}

// Decided is a person's answer to a card. It panics if the story has not led to that card.
func Decided(card view.CardKind, verb view.Verb, edits ...func(*view.Decision)) Act {
	return func(l *Line) {
		d := l.Decision(card, verb)
		for _, edit := range edits {
			edit(&d)
		}
		writes, findings := l.Decide(d, d.Subjects[0])
		if len(findings) > 0 {
			panic(fmt.Sprintf("%s on the %s card: %v", verb, card, findings))
		}
		l.Append(writes...)
	}
}

// Go is a person's go on a card.
func Go(card view.CardKind) Act { return Decided(card, view.Go) }

// SentBack is a person's no to a card.
func SentBack(card view.CardKind) Act { return Decided(card, view.Reject) }

// Answered is a person's answer to one question.
func Answered(id, answer string) Act {
	return Decided(view.QuestionCard, view.Answer, func(d *view.Decision) { d.Answers = map[string]string{id: answer} })
}

// Canceled is a person's end to the item.
func Canceled(l *Line) { l.Then(Decided(view.CancelCard, view.Cancel)) }
