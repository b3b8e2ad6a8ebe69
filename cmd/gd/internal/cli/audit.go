package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/audit"
)

func init() { register(groupSetup, auditCommand) }

func auditCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "audit [FILE...]",
		Short: "Prove that an agent has no tool that writes",
		Long: `Reads the tools of gd's planner and reviewer, or of the Claude Code agents in the files given.
Each must be on a list of tools that only read. An agent that lists none has them all, and fails.`,
		RunE: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 {
				return a.report("audit", audit.Shipped()...)
			}
			return a.report("audit", audit.Files(files...)...)
		},
	})
}
