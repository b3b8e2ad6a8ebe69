package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, newCommand) }

func newCommand(a *app) *cobra.Command {
	plan := &gate.Draft{Kind: gate.KindPlan}
	planCmd := a.draftCommand(plan, "Start a plan for one change")
	flags := planCmd.Flags()
	flags.StringVar((*string)(&plan.Tier), "tier", "", "its `TIER`: explore, trivial, medium (the default), complex or architectural")
	flags.StringVar(&plan.Request, "request", "", "what the person asked for, as `TEXT`")
	flags.StringVar((*string)(&plan.Feature), "feature", "", "the `FEATURE` that it belongs to")
	flags.StringVar(&plan.Task, "task", "", "the feature's `TASK` that it does")
	flags.StringVar((*string)(&plan.From), "from", "", "a `SPIKE` (a prototype) to turn into this plan; all of its code is then checked")
	flags.StringVar((*string)(&plan.Fixes), "fixes", "", "the landed `ID` whose incident it fixes")
	planCmd.MarkFlagsRequiredTogether("feature", "task")
	_ = planCmd.RegisterFlagCompletionFunc("tier", oneOf(gate.Tiers()...))
	for _, name := range []string{"feature", "from", "fixes"} {
		_ = planCmd.RegisterFlagCompletionFunc(name, func(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return a.completeAny(cmd, nil, "")
		})
	}

	cmd := &cobra.Command{
		Use:   "new",
		Short: "Start a plan or a feature",
		Long:  "Writes a skeleton, prints the path of each file to fill in, and makes the item current.",
	}
	cmd.AddCommand(planCmd, a.draftCommand(&gate.Draft{Kind: gate.KindFeature}, "Start a feature: its spec, decomposition and design"))
	return cmd
}

func (a *app) draftCommand(d *gate.Draft, short string) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:               string(d.Kind) + " ID",
		Short:             short,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if d.Tier != "" {
				if err := choose("tier", d.Tier, gate.Tiers()...); err != nil {
					return err
				}
			}
			line, ids, err := a.openOn(cmd.Context(), args)
			if err != nil {
				return err
			}
			d.ID = ids[0]
			files, err := line.New(cmd.Context(), *d)
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(struct {
					ID    gate.ID  `json:"id"`
					Files []string `json:"files"`
				}{d.ID, files})
			}
			for _, file := range files {
				a.out.Printf("%s\n", file)
			}
			// Standard output holds only paths, so that it can be handed to an editor.
			a.errs.Steps([]gate.Step{{Text: "fill it in, then run `gd check " + string(d.ID) + "`"}})
			return nil
		},
	})
}
