package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupSetup, preflightCommand) }

func preflightCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "preflight",
		Short: "Test whether Codex's sandbox works on this machine",
		Long:  "Attempts real writes under both sandboxes that the Codex lane uses. It calls no model, and is free.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcome, err := gate.Preflight(cmd.Context())
			if err != nil {
				return err
			}
			return a.report("preflight", outcome)
		},
	})
}
