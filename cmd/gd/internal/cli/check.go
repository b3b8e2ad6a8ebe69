package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, checkCommand) }

func checkCommand(a *app) *cobra.Command {
	var from string
	cmd := a.jsonFlag(&cobra.Command{
		Use:               "check [ID...]",
		Short:             "Judge a plan or a feature by the rules",
		Long:              "It is free, and runs none of the plan's commands. Judging one version again changes nothing.",
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			line, ids, err := a.openOn(ctx, args)
			if err != nil {
				return err
			}
			if from != "" && len(ids) > 1 {
				return usagef("--from hands in one plan, and %d ids are given", len(ids))
			}
			var answer error
			for _, id := range ids {
				var checked gate.Checked
				if from != "" {
					checked, err = line.HandIn(ctx, id, from)
				} else {
					checked, err = line.Check(ctx, id)
				}
				if err != nil {
					return err
				}
				answer = cmp.Or(answer, a.reportChecked(checked))
			}
			if answer == nil || from == "" { // a refused draft is not stored, so it has no next step
				a.next(ctx, line, ids...)
			}
			return answer
		},
	})
	cmd.Flags().StringVar(&from, "from", "", "hand in the plan that was drafted in `FILE`")
	return cmd
}

func (a *app) reportChecked(c gate.Checked) error {
	if a.json && c.Kind != gate.KindFeature {
		return verdict(c.Pass, a.out.JSON(c))
	}
	facts := []string{"check"}
	add := func(label, value string) {
		if value != "" && c.Pass {
			facts = append(facts, strings.TrimSpace(label+" "+value))
		}
	}
	add("", string(c.Tier))
	add("", c.Hash.Short())
	add("executor", c.Route.Executor)
	add("reviewer", c.Route.Reviewer)
	if c.VerifyRequired {
		add("verifier", c.Route.Verifier)
	}
	return a.report(strings.Join(facts, " · "), c.Outcome)
}
