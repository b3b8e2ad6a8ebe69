package cli

import (
	"context"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

func init() { register(groupMeasure, boardCommand) }

// boardFlags are the flags of gd board.
type boardFlags struct {
	spc.Options
	since, until string
	from         []string
	check        bool
}

var periods = []spc.Period{spc.Day, spc.Week, spc.Month}

func boardCommand(a *app) *cobra.Command {
	var f boardFlags
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "board [--from FILE...]",
		Short: "Show which gate is too loose, and which too strict",
		Long: `Shows each station's work and leak rate, the plan gate's confusion matrix against its targets, the trend,
and the control chart. WHEN is a date, an RFC 3339 time, or an age such as 12h, 7d or 4w.`,
		Example: `  gd board --since 30d --tier medium
  gd board --check --from team/*.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.validate(args); err != nil {
				return err
			}
			board, err := a.board(cmd.Context(), f)
			if err != nil {
				return err
			}
			if a.json {
				err = a.out.JSON(board)
			} else {
				a.out.Board(board)
			}
			return verdict(!f.check || !board.Missed(), err)
		},
	})
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "only plans judged from `WHEN` on")
	flags.StringVar(&f.until, "until", "", "only plans judged before `WHEN`")
	flags.StringVar((*string)(&f.Period), "period", string(spc.Week), "the trend's `STEP`: day, week or month")
	flags.StringVar(&f.Tier, "tier", "", "only plans of this `TIER`")
	flags.StringVar(&f.Model, "model", "", "only plans whose executor ran on this `MODEL` or family")
	flags.IntVar(&f.Subgroup, "subgroup", 20, "`N` verified plans to a point of the chart")
	flags.BoolVar(&f.check, "check", false, "exit 1 if a target is missed")
	flags.StringArrayVar(&f.from, "from", nil, "pool each exported `FILE` instead of reading the line; - is standard input")
	_ = cmd.RegisterFlagCompletionFunc("period", oneOf(periods...))
	_ = cmd.RegisterFlagCompletionFunc("tier", oneOf(gate.Tiers()...))
	a.teamFlag(cmd).MarkFlagsMutuallyExclusive("team", "from")
	return cmd
}

// validate checks the flags, and fills in the options that follow from them.
func (f *boardFlags) validate(args []string) (err error) {
	if len(args) > 0 && len(f.from) == 0 {
		return usagef("%q needs --from before it", args[0])
	}
	if f.Subgroup < 1 {
		return usagef("--subgroup must be 1 or more")
	}
	f.from, f.Now = append(f.from, args...), time.Now()
	if f.Since, err = parseWhen(f.since, f.Now); err != nil {
		return err
	}
	if f.Until, err = parseWhen(f.until, f.Now); err != nil {
		return err
	}
	if !f.Until.IsZero() && !f.Since.Before(f.Until) {
		return usagef("--since must be earlier than --until")
	}
	if f.Tier != "" {
		if err := choose("tier", gate.Tier(f.Tier), gate.Tiers()...); err != nil {
			return err
		}
	}
	return choose("period", f.Period, periods...)
}

func parseWhen(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	if n, err := strconv.ParseUint(text[:len(text)-1], 10, 16); err == nil {
		switch text[len(text)-1] {
		case 'h':
			return now.Add(-time.Duration(n) * time.Hour), nil
		case 'd':
			return now.AddDate(0, 0, -int(n)), nil
		case 'w':
			return now.AddDate(0, 0, -7*int(n)), nil
		}
	}
	return time.Time{}, withHint(usagef("%q is not a date or an age", text), "give a date such as 2026-03-02, or an age such as 12h, 7d or 4w")
}

func (a *app) board(ctx context.Context, f boardFlags) (board spc.Board, err error) {
	if f.check || len(f.from) > 0 { // a check against targets that cannot be read must not pass
		if f.Targets, err = gate.Targets("."); err != nil {
			return board, err
		}
	}
	if len(f.from) == 0 {
		s, err := a.read(ctx)
		if err != nil {
			return board, err
		}
		return s.Board(f.Options), nil
	}
	lists := make([][]spc.Unit, len(f.from))
	for i, name := range f.from {
		if lists[i], err = a.readUnits(name); err != nil {
			return board, withHint(err, "--from takes files as `gd export` prints them")
		}
	}
	return spc.Compute(spc.Pool(lists...), nil, f.Options), nil
}

func (a *app) readUnits(name string) ([]spc.Unit, error) {
	if name == "-" {
		return spc.ReadUnits("standard input", a.in)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return spc.ReadUnits(name, file)
}
