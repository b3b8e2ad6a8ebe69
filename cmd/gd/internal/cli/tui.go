package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/tui"
)

func init() { register(groupWatch, tuiCommand) }

func tuiCommand(*app) *cobra.Command {
	o, themes := tui.Options{Dir: "."}, []tui.Theme{tui.Auto, tui.Dark, tui.Light}
	cmd := &cobra.Command{
		Use:   "tui",
		Short: "Watch the line live, and take decisions",
		Long: `Opens the dashboard. Without a terminal it prints one frame. Inside an agent's shell it is
read-only, because decisions are a person's.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := choose("theme", o.Theme, themes...); err != nil {
				return err
			}
			o.ReadOnly = o.ReadOnly || agentShell() != ""
			return tui.Run(cmd.Context(), o)
		},
	}
	cmd.Flags().StringVar((*string)(&o.Theme), "theme", string(tui.Auto), "the terminal's `BACKGROUND`: auto, dark or light")
	cmd.Flags().BoolVar(&o.ASCII, "ascii", false, "draw borders and marks in ASCII")
	cmd.Flags().BoolVar(&o.ReadOnly, "read-only", false, "take no decision and write nothing")
	_ = cmd.RegisterFlagCompletionFunc("theme", oneOf(themes...))
	return cmd
}
