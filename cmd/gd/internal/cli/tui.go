package cli

import (
	"cmp"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/tui"
)

func init() { register(groupStart, tuiCommand) }

func tuiCommand(a *app) *cobra.Command {
	o, themes := tui.Options{Dir: "."}, []tui.Theme{tui.Auto, tui.Dark, tui.Light}
	cmd := &cobra.Command{
		Use:   "tui",
		Short: "Watch and run the line, and take decisions",
		Long: `Opens the dashboard. With --run, or once you press R, it also does what gd run --watch does, which
draws on your own plan or key. Without a terminal it prints one frame. Inside an agent's shell it
is read-only, because decisions are a person's.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(choose("theme", o.Theme, themes...), checkRunFlags(cmd, o.Runner)); err != nil {
				return err
			}
			switch {
			case o.Run && o.ReadOnly:
				return usagef("--run writes, so it cannot go with --read-only")
			case o.Run && (a.channel() != gate.ChannelTerminal || !term.IsTerminal(os.Stdout.Fd())):
				return usagef("--run needs a person at a terminal; gd run needs none")
			}
			o.Runner.Notify = cmp.Or(o.Runner.Notify, os.Getenv("GD_NOTIFY"))
			o.ReadOnly = o.ReadOnly || agentShell() != ""
			return tui.Run(cmd.Context(), o)
		},
	}
	cmd.Flags().StringVar((*string)(&o.Theme), "theme", string(tui.Auto), "the terminal's `BACKGROUND`: auto, dark or light")
	cmd.Flags().BoolVar(&o.ASCII, "ascii", false, "draw borders and marks in ASCII")
	cmd.Flags().BoolVar(&o.ReadOnly, "read-only", false, "take no decision and write nothing")
	cmd.Flags().BoolVar(&o.Run, "run", false, "take every step that is not a person's, for as long as the dashboard is open")
	runFlags(cmd, &o.Runner)
	_ = cmd.RegisterFlagCompletionFunc("theme", oneOf(themes...))
	return cmd
}
