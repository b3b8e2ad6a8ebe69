package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, verifyCommand) }

func verifyCommand(a *app) *cobra.Command {
	return a.jobCommand(&gate.Job{Kind: gate.JobVerify}, &cobra.Command{
		Use:   "verify [ID...]",
		Short: "Check finished work against its plan",
		Long: `Compares the diff with the manifest, checks the test locks, and runs each criterion and the project's
checks. Several plans in one checkout are one batch. Verifying again is free.`,
		Args: cobra.ArbitraryArgs,
	})
}
