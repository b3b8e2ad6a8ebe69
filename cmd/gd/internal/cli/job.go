package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

// jobCommand makes cmd run a job on the items that its arguments name. Flags may be bound to the job.
func (a *app) jobCommand(job *gate.Job, cmd *cobra.Command) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.MaximumNArgs(1)
	}
	cmd.ValidArgsFunction = a.completeOpen
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		line, ids, err := a.openOn(cmd.Context(), args)
		if err != nil {
			return err
		}
		job.IDs = ids
		return a.run(cmd.Context(), line, *job)
	}
	return a.jsonFlag(cmd)
}

// run does a job, and prints its outcomes and what follows them.
func (a *app) run(ctx context.Context, line *gate.Line, job gate.Job) error {
	job.Progress = a.errs.Progress
	outcomes, err := line.Run(ctx, job)
	a.errs.Progress("")
	answer := a.report(string(job.Kind), outcomes...)
	if err == nil && job.Kind != gate.JobRed { // the executor runs red, and the next step is the conductor's
		a.next(ctx, line, job.IDs...)
	}
	return cmp.Or(err, answer)
}
