package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/watcher"
)

func init() { register(groupStart, runCommand) }

func runCommand(a *app) *cobra.Command {
	var o gate.RunOptions
	var requests []string
	var executor string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "run [ID...]",
		Short: "Take every step that is not a person's",
		Long: `Starts the claude on PATH headless for each reviewer, executor and verifier, runs verify and CI, and
lands what has your go. That draws on your own plan or key, within a budget. It works on the items
and requests that are named, or else on all. It exits 0 once each is done or waits for a person,
and 1 if one is stuck or the budget is spent. Ctrl-C loses no work.`,
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(checkRunFlags(cmd, o), choose("executor", executor, "claude", "codex")); err != nil {
				return err
			}
			if slices.ContainsFunc(requests, func(words string) bool { return strings.TrimSpace(words) == "" }) {
				return usagef("--request needs some words")
			}
			line, ids, err := a.openFor(cmd.Context(), args)
			for i := 0; err == nil && i < len(ids); i++ {
				_, err = line.Detail(cmd.Context(), ids[i])
			}
			for i := 0; err == nil && i < len(requests); i++ {
				var id gate.ID
				id, err = line.Request(cmd.Context(), "", requests[i])
				ids = append(ids, id)
			}
			if err != nil {
				return err
			}
			o.IDs, o.Codex, o.Notify = ids, executor == "codex", cmp.Or(o.Notify, os.Getenv("GD_NOTIFY"))
			return a.runLine(cmd.Context(), line, o)
		},
	})
	runFlags(cmd, &o)
	cmd.Flags().StringArrayVar(&requests, "request", nil, "have a headless author plan this `TEXT`; may be repeated")
	cmd.Flags().BoolVar(&o.Watch, "watch", false, "stay, and go on after each go")
	cmd.Flags().StringVar(&executor, "executor", "claude", "the `HOST` of the executors: claude, or codex, which the budget does not cover")
	_ = cmd.RegisterFlagCompletionFunc("executor", oneOf("claude", "codex"))
	return cmd
}

// runFlags gives a command the flags of a runner.
func runFlags(cmd *cobra.Command, o *gate.RunOptions) {
	cmd.Flags().Float64Var(&o.BudgetUSD, "budget", 0, "the most to spend on the open work, in `USD`; by default what it was before, or else 5")
	cmd.Flags().IntVar(&o.Jobs, "jobs", 3, "take up to `N` steps at once")
	cmd.Flags().StringVar(&o.Notify, "notify", "", "a shell `COMMAND` that is told on its input when something needs you; by default $GD_NOTIFY")
}

func checkRunFlags(cmd *cobra.Command, o gate.RunOptions) error {
	switch {
	case cmd.Flags().Changed("budget") && (math.IsNaN(o.BudgetUSD) || o.BudgetUSD <= 0 || math.IsInf(o.BudgetUSD, 0)):
		return usagef("--budget is %v, and must be an amount over 0", o.BudgetUSD)
	case o.Jobs < 1:
		return usagef("--jobs is %d, and must be 1 or more", o.Jobs)
	}
	return nil
}

func (a *app) runLine(ctx context.Context, line *gate.Line, o gate.RunOptions) error {
	o.Say = func(e gate.Entry) {
		a.errs.Line(screen.In(gate.ToneMuted, "%s", e.At.Local().Format("15:04:05")), screen.In(screen.Strong, "%s", e.ID), screen.In(e.Tone, "%s", e.Text))
	}
	runner := line.Runner(o)
	defer line.FollowCI(ctx)()
	if o.Watch {
		w, err := watcher.Start(line.Planning(), watcher.Options{Also: line.HeadFiles()})
		if err != nil {
			return err
		}
		defer w.Close()
		go func() {
			for range w.Changes() {
				runner.Poke()
			}
		}()
	}
	state, err := runner.Run(ctx)
	if state.Items == nil {
		return err
	}
	if o.Watch && errors.Is(err, context.Canceled) { // which is how a watch ends
		err = nil
	}
	if a.json {
		return verdict(state.Pass, cmp.Or(a.out.JSON(state), err))
	}
	a.out.Run(state)
	return verdict(state.Pass, err)
}
