package cli

import "github.com/spf13/cobra"

func init() { register(groupSetup, uninstallCommand) }

func uninstallCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the plugin from Claude Code",
		Long:  `Undoes "gd install". Every project's .planning folder stays, as do the backups and gd itself.`,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := currentSite()
			if err != nil {
				return err
			}
			steps, err := site.Unregister(cmd.Context())
			if err != nil {
				return err
			}
			if len(steps) == 0 {
				a.out.Printf("the plugin is not installed\n")
				return nil
			}
			return a.runSteps(steps, dryRun, "restart Claude Code")
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be done, and do nothing")
	return cmd
}
