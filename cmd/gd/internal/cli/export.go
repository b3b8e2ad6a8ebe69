package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/spc"
)

func init() { register(groupMeasure, exportCommand) }

func exportCommand(a *app) *cobra.Command {
	cmd := a.jsonFlag(&cobra.Command{
		Use:     "export",
		Short:   "Print the line's units, for a team to pool",
		Long:    `Prints a line of JSON for each unit, with none of any plan's text. "gd board --from" reads it.`,
		Example: "  gd export > mine.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.read(cmd.Context())
			if err != nil {
				return err
			}
			return spc.WriteUnits(a.out, s.Units())
		},
	})
	cmd.Flag("json").Usage = "changes nothing: an export is always JSON"
	return a.teamFlag(cmd)
}
