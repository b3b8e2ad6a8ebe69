package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, ciCommand) }

func ciCommand(a *app) *cobra.Command {
	job := &gate.Job{Kind: gate.JobCI}
	cmd := a.jobCommand(job, &cobra.Command{
		Use:   "ci [ID]",
		Short: "Ask CI about the verified work",
		Long: `Reads GitHub for a pushed head, or else runs ci.command from gd.json. With neither, the station is
skipped. Pending CI exits 1. For work that landed unpushed and has been pushed since, it reads CI on
that push, and records red as an incident.`,
	})
	cmd.Flags().BoolVar(&job.Wait, "wait", false, "keep asking while CI is pending")
	cmd.Flags().StringVarP(&job.Subject, "message", "m", "", "the `MESSAGE` of the commit that it makes on the item's own branch")
	return cmd
}
