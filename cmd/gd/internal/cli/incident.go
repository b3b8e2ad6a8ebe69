package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupMeasure, incidentCommand) }

func incidentCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "incident ID|COMMIT NOTE",
		Short: "Record that landed work went wrong",
		Long: `It counts as a leak of every station that the work passed. It stays open until a plan made with
"gd new plan ID --fixes ID" lands, or a person closes it with "gd resolve". gd notices a revert by itself.
Any clone can record or close one. Commit the file that gd writes under .planning/incidents to tell the others.`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: a.completeAny,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			outcome, err := line.Incident(cmd.Context(), args[0], note(args[1:]), a.channel())
			if err != nil {
				return err
			}
			if a.subject = outcome.ID; !outcome.Pass {
				return &gate.Refusal{Findings: outcome.Failures}
			}
			if a.json {
				return a.out.JSON(outcome)
			}
			for _, note := range outcome.Notes { // these notes already name the item
				a.out.Line(screen.Plain("%s", note))
			}
			a.next(cmd.Context(), line, outcome.ID)
			return nil
		},
	})
}
