package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/assets"
)

func init() { register(groupSetup, versionCommand) }

func versionCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "version",
		Short: "Print gd's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return a.out.JSON(struct {
					Version string `json:"version"`
				}{assets.Version()})
			}
			a.out.Printf("gd %s\n", assets.Version())
			return nil
		},
	})
}
