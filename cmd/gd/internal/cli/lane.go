package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWork, laneCommand) }

func laneCommand(a *app) *cobra.Command {
	codex := &cobra.Command{
		Use:   "codex",
		Short: "Have Codex plan, review or carry out a change",
		Long:  "Runs the codex on PATH in its own sandbox. `gd preflight` says whether that works here.",
	}
	codex.AddCommand(a.codexPlanCommand(),
		a.codexCommand(gate.RoleReviewer, &cobra.Command{
			Use:   "review [ID]",
			Short: "Have Codex review a plan, read-only",
			Long:  "Its verdict is recorded like that of any reviewer. REVISE exits 1.",
		}),
		a.codexCommand(gate.RoleExecutor, &cobra.Command{
			Use:   "run [ID]",
			Short: "Have Codex carry out an approved plan",
			Long: `Needs the same review and go as any executor, and uses one attempt. Codex writes the tests, gd
proves them RED, a fresh pass writes the code, and gd verifies it. .planning stays read-only.`,
		}))
	cmd := &cobra.Command{Use: "lane", Short: "Run the line's agents in another runtime"}
	cmd.AddCommand(codex)
	return cmd
}

func (a *app) codexPlanCommand() *cobra.Command {
	var id string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "plan [TASK]",
		Short: "Have Codex draft a plan, read-only",
		Long: `Starts a plan for TASK, and stores what Codex hands back, with all its questions. With --id and
no TASK, Codex drafts that plan afresh, given the objections of the gate, the reviewer or you.`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			lane := gate.Lane{Role: gate.RolePlanner, Task: strings.TrimSpace(strings.Join(args, " "))}
			if id != "" {
				ids, err := a.parseIDs([]string{id})
				if err != nil {
					return err
				}
				lane.ID = ids[0]
			} else if lane.Task == "" {
				return usagef("there is no task, and no --id of a plan to draft afresh")
			}
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			return a.runLane(cmd.Context(), line, cmd.Name(), lane)
		},
	})
	cmd.Flags().StringVar(&id, "id", "", "the plan's `ID`; by default the task's first words")
	return cmd
}

func (a *app) codexCommand(role gate.Role, cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), a.completeOpen
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		line, ids, err := a.openOn(cmd.Context(), args)
		if err != nil {
			return err
		}
		return a.runLane(cmd.Context(), line, cmd.Name(), gate.Lane{Role: role, ID: ids[0]})
	}
	return a.jsonFlag(cmd)
}

func (a *app) runLane(ctx context.Context, line *gate.Line, verb string, lane gate.Lane) error {
	lane.Progress = a.errs.Progress
	outcome, err := line.Codex(ctx, lane)
	a.errs.Progress("")
	if _, refused := errors.AsType[*gate.Refusal](err); refused || errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		return withHint(err, "`gd preflight` tries Codex and its sandbox, and `codex login status` its account; then run it again")
	}
	if verdict := a.report("codex "+verb, outcome); verdict != nil { // the findings already say what to do next
		return verdict
	}
	if lane.Role == gate.RoleExecutor {
		steps, err := line.Next(ctx, outcome.ID)
		if err != nil { // exiting 0 here would pass work that nothing has verified
			return err
		}
		if len(steps) > 0 && steps[0].Job != nil && steps[0].Job.Kind == gate.JobVerify {
			return a.run(ctx, line, *steps[0].Job)
		}
	}
	a.next(ctx, line, outcome.ID)
	return nil
}
