package cli

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

// An app is one run of gd. By the time a command runs, -C has become the working directory.
type app struct {
	in        *os.File
	out, errs *screen.Screen
	// json is --json, for the commands that have called jsonFlag.
	json bool
	// team is --team, for those that have called teamFlag.
	team bool

	dir     string
	started bool
	// subject is the first id on the command line.
	subject gate.ID
	answers *bufio.Reader
}

// jsonFlag gives a reporting command its --json.
func (a *app) jsonFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

// teamFlag gives a command that calls read its --team.
func (a *app) teamFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.team, "team", false, "add the receipts in git to this clone's ledger")
	return cmd
}

// open finds the line and brings its ledger up to date with the repository. If that update fails, as on a read-only
// disk, it warns and the line can still be read.
func (a *app) open(ctx context.Context) (*gate.Line, error) {
	line, err := gate.Open(".")
	if err != nil {
		return nil, err
	}
	notes, err := line.Settle(ctx)
	for _, note := range notes {
		a.errs.Line(screen.In(gate.ToneMuted, "note:"), screen.Plain("%s", note))
	}
	if err != nil && ctx.Err() == nil {
		a.warn("the ledger may be behind the repository: %v", err)
	}
	return line, ctx.Err()
}

// openFor opens the line for the items that args name, which may be none.
func (a *app) openFor(ctx context.Context, args []string) (*gate.Line, []gate.ID, error) {
	ids, err := a.parseIDs(args)
	if err != nil {
		return nil, nil, err
	}
	line, err := a.open(ctx)
	return line, ids, err
}

// openOn is openFor with the current item if args name none.
func (a *app) openOn(ctx context.Context, args []string) (*gate.Line, []gate.ID, error) {
	line, ids, err := a.openFor(ctx, args)
	if err != nil || len(ids) > 0 {
		return line, ids, err
	}
	if a.subject = line.Current(); a.subject == "" {
		return nil, nil, withHint(usagef("no id is given, and no item is current"), "name one of those in `gd status`")
	}
	return line, []gate.ID{a.subject}, nil
}

// parseIDs reads ids, and drops repeats.
func (a *app) parseIDs(args []string) ([]gate.ID, error) {
	var ids []gate.ID
	for _, arg := range args {
		id, err := gate.ParseID(arg)
		if err != nil {
			return nil, usageError{err}
		}
		if a.subject = cmp.Or(a.subject, id); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// first is the first argument, if there is one.
func first(args []string) []string { return args[:min(len(args), 1)] }

// next prints the next step of each item, so that the conductor need not run `gd next`. The command itself has
// succeeded by now, so a failure here is only a warning.
func (a *app) next(ctx context.Context, line *gate.Line, ids ...gate.ID) {
	if a.json {
		return
	}
	steps, err := line.Next(ctx, ids...)
	if err != nil {
		a.warn("cannot tell the next step: %v", err)
		return
	}
	a.out.Steps(steps)
}

// report prints outcomes, and gives errNo unless all of them pass.
func (a *app) report(what string, outcomes ...gate.Outcome) error {
	for _, o := range outcomes {
		if !a.json {
			a.out.Outcome(what, o)
		} else if err := a.out.JSON(o); err != nil {
			return err
		}
	}
	return verdict(!slices.ContainsFunc(outcomes, func(o gate.Outcome) bool { return !o.Pass }), nil)
}

// read opens the line and takes a snapshot of it.
func (a *app) read(ctx context.Context) (*gate.Snapshot, error) {
	line, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	s, err := a.snapshot(ctx, line)
	if err != nil || !a.team {
		return s, err
	}
	team, err := s.Team()
	if err != nil {
		return nil, err
	}
	for _, f := range team.Problems[len(s.Problems):] {
		a.warn("%s", f)
	}
	a.errs.Line(screen.In(gate.ToneMuted, "note:"), screen.Plain("%s", gate.TeamLeavesOut()))
	return team, nil
}
