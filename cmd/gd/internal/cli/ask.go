package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// Cards and questions go to standard error, so that redirecting the output never hides what is being decided.

// ask reads one line from the person. The end of input is an empty answer.
func (a *app) ask(ctx context.Context, prompt string) (string, error) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.in)
	}
	a.errs.Printf("%s ", prompt)
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = a.answers.ReadString('\n')
		done <- err
	}()
	select {
	case <-ctx.Done():
		a.errs.Line()
		return "", ctx.Err()
	case err := <-done:
		if errors.Is(err, io.EOF) {
			a.errs.Line()
			return "", nil
		}
		return strings.TrimSpace(text), err
	}
}

func isYes(answer string) bool { return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) }

// confirm asks a question about a card, whose diffs the person may look at first. Anything but a yes is errNo.
func (a *app) confirm(ctx context.Context, question string, card gate.Card) error {
	keys := " [y/N]"
	if card.Diff+card.Changes != "" {
		keys = " [y/N, d for the diff]"
	}
	for {
		answer, err := a.ask(ctx, question+keys)
		switch {
		case err != nil, isYes(answer):
			return err
		case !strings.EqualFold(answer, "d"):
			return a.undecided()
		}
		a.errs.Diff(card.Diff)
		if card.Changes != "" {
			a.errs.Heading("Since you last decided on it")
			a.errs.Diff(card.Changes)
		}
	}
}

// confirmChoice asks whether to answer a card with one of its verbs.
func (a *app) confirmChoice(ctx context.Context, card gate.Card, verb gate.Verb) error {
	choice, ok := card.Offers(verb)
	if !ok {
		return notOffered(card, verb)
	}
	label, _, _ := strings.Cut(choice.Label, ", with ") // askReason asks for the note
	return a.confirm(ctx, capitalized(label)+"?", card)
}

// askReason asks for the note that a choice needs. The other prompts take y or n, so a bare y here is taken as a
// mistake and asked again, and an n decides nothing.
func (a *app) askReason(ctx context.Context, choice gate.Choice) (string, error) {
	for prompt := capitalized(choice.Label) + " (a few words; empty decides nothing):"; ; {
		reason, err := a.ask(ctx, prompt)
		switch {
		case err != nil:
			return "", err
		case slices.Contains([]string{"", "n", "no"}, strings.ToLower(reason)):
			return "", a.undecided()
		case !isYes(reason):
			return reason, nil
		}
		prompt = "This needs a reason, which goes into the ledger:"
	}
}

func capitalized(label string) string { return strings.ToUpper(label[:1]) + label[1:] }

func (a *app) undecided() error {
	a.errs.Printf("nothing was decided\n")
	return errNo
}
