package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

// firstCard tries each kind of card in turn, and returns the first that the item has. If it has none, the error is the
// refusal for the first kind.
func firstCard(ctx context.Context, line *gate.Line, id gate.ID, kinds ...gate.CardKind) (gate.Card, error) {
	var refused error
	for _, kind := range kinds {
		card, err := line.Card(ctx, kind, id)
		if _, no := errors.AsType[*gate.Refusal](err); !no {
			return card, err
		}
		refused = cmp.Or(refused, err)
	}
	return gate.Card{}, refused
}

func verbsOf(card gate.Card) []string {
	verbs := make([]string, len(card.Choices))
	for i, choice := range card.Choices {
		verbs[i] = string(choice.Verb)
	}
	return verbs
}

func notOffered(card gate.Card, verb gate.Verb) error {
	return refuse(gate.Finding{
		Rule: "NOT_READY", Message: fmt.Sprintf("the %s card of %s does not offer %q", card.Kind, card.Subjects[0].ID, verb),
		Fix: "choose one of: " + strings.Join(verbsOf(card), ", "),
	})
}

// note joins the words of a note, which need no quotes.
func note(words []string) string { return strings.TrimSpace(strings.Join(words, " ")) }

// decide records an answer to a card, asking for a note if it needs one, and runs any job that the decision starts.
func (a *app) decide(ctx context.Context, line *gate.Line, card gate.Card, d gate.Decision) (err error) {
	d.Card, d.Subjects, d.Channel = card.Kind, card.Subjects, a.channel()
	if choice, _ := card.Offers(d.Verb); choice.NeedsNote && d.Note == "" && d.Channel == gate.ChannelTerminal {
		if d.Note, err = a.askReason(ctx, choice); err != nil {
			return err
		}
	}
	outcomes, err := line.Decide(ctx, d)
	if err != nil {
		return err
	}
	pass, withoutJob := true, []gate.ID(nil)
	for _, o := range outcomes {
		if !o.Pass {
			return &gate.Refusal{Findings: o.Failures}
		}
		if err := a.recorded(o); err != nil {
			return err
		}
		if o.Then == nil {
			withoutJob = append(withoutJob, o.ID)
		} else if err := a.run(ctx, line, *o.Then); errors.Is(err, errNo) {
			pass = false
		} else if err != nil {
			return withHint(err, "the decision is recorded; `gd next "+string(o.ID)+"` says how to go on")
		}
	}
	if len(withoutJob) > 0 {
		a.next(ctx, line, withoutJob...)
	}
	return verdict(pass, nil)
}

// recorded prints an outcome that only went into the ledger.
func (a *app) recorded(o gate.Outcome) error {
	if a.json {
		return a.out.JSON(o)
	}
	for _, note := range o.Notes {
		a.out.Line(screen.In(screen.Strong, "%s:", o.ID), screen.Plain("%s", note))
	}
	return nil
}
