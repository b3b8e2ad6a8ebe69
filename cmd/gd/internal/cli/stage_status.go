package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func stageStatus(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:               "status [ID...]",
		Short:             "Show each task's stage, holder and blocker",
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openFor(cmd.Context(), args)
			if err != nil {
				return err
			}
			tasks, err := line.Stages(cmd.Context(), ids...)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.JSON(struct {
					Tasks []gate.StagedTask `json:"tasks"`
				}{tasks})
			case len(tasks) == 0:
				a.out.Line(screen.Plain(`No staged feature is open. A spec opts in with "profile": "staged".`))
				return nil
			}
			var rows [][]gate.Text
			for _, t := range tasks {
				rows = append(rows, stageRow(t))
			}
			a.out.Table([]string{"TASK", "PLAN", "STAGE", "HOLDER", ">BOUNCES", "NOTE"}, rows)
			return nil
		},
	})
}

func stageRow(t gate.StagedTask) []gate.Text {
	note := screen.In(gate.ToneBad, "%s", t.Blocker)
	switch {
	case t.Blocker != "":
	case t.SelfReview:
		note = screen.In(gate.ToneWarning, "self-review: lower confidence")
	case t.Mirrored != "" && t.Mirrored != t.Stage:
		note = screen.In(gate.ToneWarning, "the Project still reads %s, until the next move or `gd stage sync %s`", t.Mirrored, t.Feature)
	}
	return []gate.Text{
		screen.Plain("%s %s", t.Feature, t.Task), screen.Plain("%s", cmp.Or(string(t.Plan), screen.None)), screen.In(screen.Strong, "%s", t.Stage),
		screen.Plain("%s", cmp.Or(t.Holder, screen.None)), screen.Plain("%d", t.Bounces), note,
	}
}

func stageSync(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:               "sync [ID]",
		Short:             "Make the GitHub Project show what the ledger has",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openOn(cmd.Context(), args)
			if err != nil {
				return err
			}
			outcome, err := line.Sync(cmd.Context(), ids[0])
			if err != nil {
				return err
			}
			return a.report("sync", outcome)
		},
	})
}
