package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/recheck"
)

func init() { register(groupStart, recheckCommand) }

type recheckFlags struct {
	recheck.Options
	shard         string
	markdown, yes bool
}

func recheckCommand(a *app) *cobra.Command {
	var f recheckFlags
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "recheck BASE..HEAD",
		Short: "Prove somebody's changes again, with no ledger or model",
		Long: `For each receipt that the range adds: the plan passes the rules, the commit changes nothing outside it, its tests
fail on the old code and pass on the new, and they catch small faults. It works in a scratch checkout, with the
base's settings. It runs the range's commands, so give it no secrets. On a terminal it shows them and asks first.`,
		Example: `  gd recheck origin/main..HEAD
  gd recheck origin/main..HEAD --require --markdown --shard 2/4`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.readShard(); err != nil {
				return err
			}
			f.Range, f.Progress = args[0], a.errs.Progress
			report, err := a.recheck(cmd.Context(), f)
			if refusal, ok := errors.AsType[*gate.Refusal](err); ok && (a.json || f.markdown) {
				report, err = recheck.Report{Changes: []recheck.Change{}, Unplanned: []recheck.Unplanned{}, Failures: refusal.Findings}, nil
				a.errs.Findings(refusal.Findings)
			}
			switch {
			case err != nil:
			case a.json:
				err = a.out.JSON(report)
			case f.markdown:
				a.out.Printf("%s", recheck.Markdown(report))
				a.errs.Recheck(report) // for the job's log, with the output of what failed
			default:
				a.out.Recheck(report)
			}
			return verdict(report.Pass, err)
		},
	})
	flags := cmd.Flags()
	flags.BoolVar(&f.markdown, "markdown", false, "print a job's summary, and the plain report on standard error")
	flags.BoolVar(&f.Require, "require", false, "fail if a commit has no plan")
	flags.StringVar(&f.shard, "shard", "", "take only part `I/N` of the changes")
	flags.BoolVarP(&f.yes, "yes", "y", false, "run the commands without asking")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func (f *recheckFlags) readShard() error {
	if f.shard == "" {
		return nil
	}
	part, whole, _ := strings.Cut(f.shard, "/")
	f.Shard, _ = strconv.Atoi(part)
	if f.Shards, _ = strconv.Atoi(whole); f.Shard < 1 || f.Shard > f.Shards {
		return withHint(usagef("%q is no shard", f.shard), "write I/N, with I from 1 to N, such as 2/4")
	}
	return nil
}

func (a *app) recheck(ctx context.Context, f recheckFlags) (recheck.Report, error) {
	if name := agentShell(); name != "" {
		return recheck.Report{}, refuse(gate.Finding{
			Rule: "HUMAN_ONLY", Message: fmt.Sprintf("`gd recheck` runs commands that have no go here, and this is an agent's shell (%s is set)", name),
			Fix: "the person runs it in a terminal of their own, or CI does",
		})
	}
	job, err := recheck.Prepare(ctx, ".", f.Options)
	if err != nil {
		return recheck.Report{}, err
	}
	if commands := job.Commands(); len(commands) > 0 && !f.yes && a.channel() == gate.ChannelTerminal {
		a.errs.Printf("This runs the range's code, as you, through these commands:\n")
		for _, command := range commands {
			a.errs.Line(screen.Plain(" "), screen.In(gate.ToneCode, "%s", command))
		}
		if answer, err := a.ask(ctx, "Run them? [y/N]"); err != nil || !isYes(answer) {
			a.errs.Printf("nothing was run\n")
			return recheck.Report{}, cmp.Or(err, errNo)
		}
	}
	defer a.errs.Progress("")
	return job.Run(ctx)
}
