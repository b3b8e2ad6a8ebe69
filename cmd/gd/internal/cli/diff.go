package cli

import (
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWatch, diffCommand) }

func diffCommand(a *app) *cobra.Command {
	var stat bool
	cmd := &cobra.Command{
		Use:   "diff [ID]",
		Short: "Print an item's change as a patch",
		Long: `It is what gd last verified, or if work has gone on since, the work as it is now. In a pipe it is the whole
patch, fit for git apply or delta. On a terminal, git shows it with your colours and pager.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openOn(cmd.Context(), args)
			if err != nil {
				return err
			}
			return line.Diff(cmd.Context(), ids[0], os.Stdout, gate.DiffOptions{Stat: stat, Terminal: term.IsTerminal(os.Stdout.Fd())})
		},
	}
	cmd.Flags().BoolVar(&stat, "stat", false, "print only each file's counts")
	return cmd
}
