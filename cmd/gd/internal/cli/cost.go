package cli

import (
	"github.com/spf13/cobra"
)

func init() { register(groupMeasure, costCommand) }

func costCommand(a *app) *cobra.Command {
	var runs bool
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "cost",
		Short: "Show what the agents cost",
		Long: `Adds up the tokens of every author, reviewer, executor and verifier, priced by the model that really
ran, and estimates what the line saved or cost more. The JSON always lists every run.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.read(cmd.Context())
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(s.Costs())
			}
			a.out.Costs(s.Costs(), runs)
			return nil
		},
	})
	cmd.Flags().BoolVar(&runs, "runs", false, "list every run")
	return a.teamFlag(cmd)
}
