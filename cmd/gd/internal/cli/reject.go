package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, rejectCommand) }

func rejectCommand(a *app) *cobra.Command {
	return a.personCommand(&cobra.Command{
		Use:   "reject [ID [NOTE]]",
		Short: "Send work back with a note",
		Long:  "Answers a scope, spend, merge, drift or file card. The note reaches whoever has to redo the work, with the remarks that\nyou have written in the dashboard.",
	}, func(ctx context.Context, line *gate.Line, id gate.ID, rest []string) error {
		card, err := line.Card(ctx, "", id)
		if err != nil {
			return err
		}
		if _, ok := card.Offers(gate.VerbReject); !ok {
			return wrongCardError(ctx, line, card, "a rejection")
		}
		a.errs.Card(card)
		return a.decide(ctx, line, card, gate.Decision{Verb: gate.VerbReject, Note: note(rest)})
	})
}
