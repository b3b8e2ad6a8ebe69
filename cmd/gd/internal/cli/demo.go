package cli

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/demo"
	"github.com/gated-downshift/gd/tui"
)

func init() { register(groupStart, demoCommand) }

func demoCommand(a *app) *cobra.Command {
	var keep bool
	var pace time.Duration
	o, themes := tui.Options{Banner: demo.Banner, Subgroup: demo.Subgroup}, []tui.Theme{tui.Auto, tui.Dark, tui.Light}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try gd on a made-up project, with no account or key",
		Long: `Makes a temporary repository and opens the dashboard on it. Scripts play the agents, through the
real runner, hook, gates, git and tests, and you give the gos. It needs Go and git. Without a
terminal it prints one frame.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := choose("theme", o.Theme, themes...); err != nil {
				return err
			}
			if pace < time.Millisecond {
				return usagef("--pace is %s, and must be 1ms or more", pace)
			}
			d, err := demo.New(cmd.Context())
			if err != nil {
				return err
			}
			if err = a.play(cmd.Context(), d, o, pace); keep {
				a.errs.Printf("the demo's repository is kept in %s\n", d.Root())
			}
			return errors.Join(err, d.Close(keep))
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "keep the repository, and print where it is")
	cmd.Flags().DurationVar(&pace, "pace", 1200*time.Millisecond, "the `TIME` that a scripted agent takes over one action")
	cmd.Flags().StringVar((*string)(&o.Theme), "theme", string(tui.Auto), "the terminal's `BACKGROUND`: auto, dark or light")
	cmd.Flags().BoolVar(&o.ASCII, "ascii", false, "draw borders and marks in ASCII")
	_ = cmd.RegisterFlagCompletionFunc("theme", oneOf(themes...))
	return cmd
}

// play shows the dashboard with its runner on, and scripts for the runner's agents.
func (a *app) play(ctx context.Context, d *demo.Demo, o tui.Options, pace time.Duration) error {
	err := d.Prepare(ctx, func(doing string) { a.errs.Progress("Scripted agents are playing " + doing) })
	if a.errs.Progress(""); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	ctx, stop := context.WithCancel(ctx)
	var author sync.WaitGroup
	defer author.Wait()
	defer stop()
	o.Dir, o.Run, o.Script = d.Root(), true, d.Script(pace)
	author.Go(func() { d.Author(ctx) })
	return tui.Run(ctx, o)
}
