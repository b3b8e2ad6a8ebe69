package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/retro"
)

func init() { register(groupMeasure, retroCommand) }

func retroCommand(a *app) *cobra.Command {
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "retro",
		Short: "Show lessons from past plans",
		Long: `Lists the rules that block most, what reviews find, weak spots, the plan gate's mistakes, the
evidence for each shadow rule and each grounded_by provider, and the edit gate's findings. It shows
the first ten of a list; the JSON has them all. Nothing here ever changes a rule.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			report, err := retro.Study(cmd.Context(), line)
			if err != nil {
				return err
			}
			for _, id := range report.Damaged {
				a.warn("the ledger of %s is damaged, and only its valid part counts; see `gd doctor`", id)
			}
			if a.json {
				return a.out.JSON(report)
			}
			a.out.Retro(report)
			return nil
		},
	})
	cmd.AddCommand(retroBuildCommand(a), retroMineCommand(a), retroBacktestCommand(a))
	return cmd
}

func retroBuildCommand(a *app) *cobra.Command {
	var quiet bool
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "build",
		Short: "Write .planning/retro/LESSONS.md, and run gd retro mine",
		Long:  "gd runs it by itself after subagents stop, and gives the author a digest when a session starts.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// This runs in the background, so it does not update the ledger: that could delay an agent's job.
			line, err := gate.Open(".")
			if err != nil {
				return err
			}
			switch built, err := retro.Build(cmd.Context(), line); {
			case err != nil || quiet:
				return err
			case a.json:
				return a.out.JSON(built)
			case built.Lessons == "":
				a.out.Printf("no plan has been judged here yet, so nothing is written\n")
			case built.Changed:
				a.out.Printf("wrote %s; %s\n", screen.FromRoot(line.Root(), built.Lessons), plain.Count(len(built.Candidates), "surprise"))
			default:
				a.out.Printf("%s is up to date; %s\n", screen.FromRoot(line.Root(), built.Lessons), plain.Count(len(built.Candidates), "surprise"))
			}
			return nil
		},
	})
	cmd.Flags().BoolVar(&quiet, "quiet", false, "print only errors")
	return cmd
}

func retroMineCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "mine",
		Short: "Write the plan gate's surprises out as candidate test cases",
		Long: `Plans that passed the gate and failed verification go to .planning/surprise/bad, and disputed
blocks to .planning/surprise/good. Each has a note beside it, which is yours once you edit it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			candidates, err := retro.Mine(cmd.Context(), line)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.JSON(struct {
					Candidates []retro.Candidate `json:"candidates"`
				}{candidates})
			}
			a.out.Candidates(line.Root(), candidates)
			return nil
		},
	})
}
