package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, rebaseCommand) }

func rebaseCommand(a *app) *cobra.Command {
	return a.jobCommand(&gate.Job{Kind: gate.JobRebase}, &cobra.Command{
		Use:   "rebase [ID]",
		Short: "Take a new base after HEAD has moved",
		Long: `Use it when a pull or a commit has changed files in the item's manifest, or its target branch has
moved on. The work is then verified again.`,
	})
}
