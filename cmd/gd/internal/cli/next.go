package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWatch, nextCommand) }

func nextCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "next [ID]",
		Short: "Show the next step",
		Long: `Lists the next step of one item, or of every open one, in the order in which to take them. What
can only be waited for comes last.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openFor(cmd.Context(), args)
			if err != nil {
				return err
			}
			steps, err := line.Next(cmd.Context(), ids...)
			if err != nil {
				return err
			}
			idle := "nothing is open"
			for _, id := range ids { // after the steps, since an item can end in between
				detail, err := line.Detail(cmd.Context(), id)
				if err != nil {
					return err
				}
				idle = string(id) + " is " + string(detail.State)
			}
			return a.printSteps(steps, idle)
		},
	})
}

func (a *app) printSteps(steps []gate.Step, idle string) error {
	if a.json {
		return a.out.JSON(struct {
			Steps []gate.Step `json:"steps"`
		}{steps})
	}
	if len(steps) == 0 {
		a.out.Printf("%s\n", idle)
	}
	a.out.Agenda(steps)
	return nil
}
