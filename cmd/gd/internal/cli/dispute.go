package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupMeasure, disputeCommand) }

func disputeCommand(a *app) *cobra.Command {
	var at string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "dispute ID NOTE",
		Short: "Record that a gate or a reviewer was wrong to block",
		Long: `It takes the item's newest block that is not disputed yet, at spec, decompose, design, plan or review.
A dispute unblocks nothing. It counts against that station on the board, and the ledger says whether it
came from a terminal or from an agent.`,
		Example:           "  gd dispute tax --at design the decision is in the wiki",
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
			return a.decide(cmd.Context(), line, card, gate.Decision{Verb: gate.VerbDispute, Note: note(args[1:]), Station: gate.Station(at)})
		},
	})
	cmd.Flags().StringVar(&at, "at", "", "dispute the newest block at `STATION`")
	_ = cmd.RegisterFlagCompletionFunc("at", oneOf(gate.Stations()[:gate.StationExecute.Number()]...))
	return cmd
}
