package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, mergeCommand) }

func mergeCommand(a *app) *cobra.Command {
	job := &gate.Job{Kind: gate.JobMerge}
	cmd := a.jobCommand(job, &cobra.Command{
		Use:   "merge [ID...]",
		Args:  cobra.ArbitraryArgs,
		Short: "Land exactly what was verified",
		Long: `Needs a person's merge go on this very content. It lands as gd.json's land says, and leaves other
dirty or staged files alone.`,
	})
	cmd.Flags().StringVarP(&job.Subject, "message", "m", "", "the commit's `MESSAGE`: a subject in place of the title or request, and any further lines in place of the claim")
	return cmd
}
