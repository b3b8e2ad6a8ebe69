package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, redCommand) }

func redCommand(a *app) *cobra.Command {
	job := &gate.Job{Kind: gate.JobRed}
	cmd := a.jobCommand(job, &cobra.Command{
		Use:   "red [ID]",
		Short: "Prove that a plan's tests fail before the change",
		Long: `Runs each failing_test criterion, which must fail with its fails_with text while the production
files are as the plan found them. That locks the test files and unlocks the production files.`,
	})
	cmd.Flags().BoolVar(&job.Replay, "replay", false, "set the production change aside for the run, and put it back")
	return cmd
}
