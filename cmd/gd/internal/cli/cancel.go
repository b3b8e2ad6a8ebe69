package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, cancelCommand) }

func cancelCommand(a *app) *cobra.Command {
	var restore, keep bool
	cmd := a.personCommand(&cobra.Command{
		Use:   "cancel [ID]",
		Short: "Abandon an item for good",
		Long: `If work has begun, it asks whether to keep the files or put them back. Work that is put back is still
in git, as refs/gd/ID/canceled.`,
		Args: cobra.MaximumNArgs(1),
	}, func(ctx context.Context, line *gate.Line, id gate.ID, _ []string) error {
		card, err := line.Card(ctx, gate.CardCancel, id)
		if err != nil {
			return err
		}
		a.errs.Card(card)
		_, begun := card.Offers(gate.VerbRestore)
		verb := gate.VerbCancel
		if begun && restore {
			verb = gate.VerbRestore
		}
		if !begun || restore || keep {
			err = a.confirmChoice(ctx, card, verb)
		} else {
			verb, err = a.keepOrRestore(ctx, card)
		}
		if err != nil {
			return err
		}
		return a.decide(ctx, line, card, gate.Decision{Verb: verb})
	})
	cmd.Flags().BoolVar(&restore, "restore", false, "put its files back, or remove its branch")
	cmd.Flags().BoolVar(&keep, "keep", false, "leave its files, or its branch, as they are")
	cmd.MarkFlagsMutuallyExclusive("restore", "keep")
	return cmd
}

func (a *app) keepOrRestore(ctx context.Context, card gate.Card) (gate.Verb, error) {
	if err := a.confirm(ctx, "Cancel it?", card); err != nil {
		return "", err
	}
	answer, err := a.ask(ctx, "Undo its work too? [y/N]")
	if isYes(answer) {
		return gate.VerbRestore, err
	}
	return gate.VerbCancel, err
}
