package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupMeasure, disputeCommand) }

func disputeCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "dispute ID NOTE",
		Short: "Record that the plan gate was wrong to block",
		Long: `A dispute unblocks nothing. It counts as a false negative on the board, and the ledger says whether it
came from a terminal or from an agent.`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: a.completeAny,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openOn(cmd.Context(), args[:1])
			if err != nil {
				return err
			}
			card, err := line.Card(cmd.Context(), gate.CardDispute, ids...)
			if err != nil {
				return err
			}
			return a.decide(cmd.Context(), line, card, gate.Decision{Verb: gate.VerbDispute, Note: note(args[1:])})
		},
	})
}
