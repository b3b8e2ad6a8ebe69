package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/watcher"
)

func init() { register(groupWork, waitCommand) }

// recheckEvery is how often wait checks for what changes no file: a job's process that dies, or an agent that goes
// silent.
const recheckEvery = 2 * time.Second

func waitCommand(a *app) *cobra.Command {
	var timeout time.Duration
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "wait [ID]",
		Short: "Wait until an item no longer waits or runs",
		Long: `Returns once a person has decided or the agent has finished, and says where the item stands. If the time
is up first, it exits 1.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeOpen,
		RunE: func(cmd *cobra.Command, args []string) error {
			if timeout < 0 {
				return usagef("--timeout cannot be negative")
			}
			ctx := cmd.Context()
			line, ids, err := a.openOn(ctx, args)
			if err != nil {
				return err
			}
			it, moved, err := wait(ctx, line, ids[0], timeout)
			if err != nil {
				return err
			}
			if a.json {
				return verdict(moved, a.out.JSON(it))
			}
			late := ""
			if !moved {
				late = fmt.Sprintf("(still, after %s)", timeout)
			}
			a.out.Line(screen.In(screen.Strong, "%s", it.ID), stateOf(it), screen.Plain("at %s · %s", it.Station, it.Summary), screen.Plain("%s", late))
			a.out.Findings(it.Findings)
			a.next(ctx, line, it.ID)
			return verdict(moved, nil)
		},
	})
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "give up after this `TIME`, such as 90s or 10m")
	return cmd
}

func wait(ctx context.Context, line *gate.Line, id gate.ID, timeout time.Duration) (it gate.Item, moved bool, err error) {
	w, err := watcher.Start(line.Planning(), watcher.Options{Also: line.HeadFiles()})
	if err != nil {
		return it, false, err
	}
	defer w.Close()
	var up <-chan time.Time
	if timeout > 0 {
		up = time.After(timeout)
	}
	for {
		// The item is read last, so that what ends the wait is part of what is reported.
		steps, err := line.Next(ctx, id)
		if err != nil {
			return it, false, err
		}
		d, err := line.Detail(ctx, id)
		if err != nil {
			return it, false, err
		}
		// A feature runs for as long as any of its tasks is open, also when one of them needs the conductor.
		needed := slices.ContainsFunc(steps, func(s gate.Step) bool { return s.Action != gate.ActionWait && s.Action != gate.ActionDecide })
		if it = d.Item; needed || it.Stalled || it.State != gate.StateWaiting && it.State != gate.StateRunning {
			return it, true, nil
		}
		select {
		case <-ctx.Done():
			return it, false, ctx.Err()
		case <-up:
			return it, false, nil
		case <-time.After(recheckEvery):
		case change := <-w.Changes():
			if len(change.IDs) == 0 { // HEAD has moved, perhaps by a commit of this very work
				_, _ = line.Settle(ctx)
			}
		}
	}
}
