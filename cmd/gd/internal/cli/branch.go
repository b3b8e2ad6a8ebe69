package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, branchCommand) }

func branchCommand(a *app) *cobra.Command {
	return a.jobCommand(&gate.Job{Kind: gate.JobBranch}, &cobra.Command{
		Use:   "branch [ID]",
		Short: "Give an item its own branch and worktree",
		Long:  `Makes a worktree under .planning/worktrees, and prepares it with gd.json's setup.`,
	})
}
