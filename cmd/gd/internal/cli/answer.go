package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, answerCommand) }

func answerCommand(a *app) *cobra.Command {
	return a.personCommand(&cobra.Command{
		Use:   "answer [ID [QUESTION [ANSWER]]]",
		Short: "Answer a plan's open questions",
		Long: `QUESTION is a question's id. Without one it asks each open question in turn, and an empty answer leaves
that one open. The answers reach the executor in its brief.`,
	}, func(ctx context.Context, line *gate.Line, id gate.ID, rest []string) error {
		card, err := line.Card(ctx, gate.CardQuestion, id)
		if err != nil {
			return err
		}
		answers, err := a.answersTo(ctx, card, rest)
		if err != nil {
			return err
		}
		if len(answers) == 0 {
			return a.undecided()
		}
		return a.decide(ctx, line, card, gate.Decision{Verb: gate.VerbAnswer, Answers: answers})
	})
}

func (a *app) answersTo(ctx context.Context, card gate.Card, args []string) (map[string]string, error) {
	var open []string
	for _, q := range card.Questions {
		open = append(open, q.ID)
	}
	if len(args) > 0 {
		if err := choose("open question", args[0], open...); err != nil {
			return nil, err
		}
	}
	if len(args) > 1 {
		return map[string]string{args[0]: note(args[1:])}, nil
	}
	a.errs.Card(card)
	answers := map[string]string{}
	for _, q := range card.Questions {
		if len(args) > 0 && args[0] != q.ID {
			continue
		}
		a.errs.Line(screen.In(screen.Strong, "%s", q.ID), screen.Plain("%s", q.Question))
		a.errs.Notes(q.Options)
		if q.Recommended != "" {
			a.errs.Notes([]string{"the author recommends: " + q.Recommended})
		}
		answer, err := a.ask(ctx, ">")
		if err != nil {
			return nil, err
		}
		if answer != "" {
			answers[q.ID] = answer
		}
	}
	return answers, nil
}
