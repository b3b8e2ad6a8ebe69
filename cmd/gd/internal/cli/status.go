package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
)

func init() { register(groupWatch, statusCommand) }

// itemList is the JSON of gd status, with or without an id.
type itemList[T any] struct {
	Items []T `json:"items"`
}

func statusCommand(a *app) *cobra.Command {
	var all bool
	cmd := a.jsonFlag(&cobra.Command{
		Use:               "status [ID]",
		Short:             "List the work, or show one item",
		Long:              "Lists the open items, those that wait for you first, and landed work that CI has not seen yet.\nThe JSON lists finished items too.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeAny,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openFor(cmd.Context(), args)
			if err != nil {
				return err
			}
			if len(ids) > 0 {
				return a.showItem(cmd.Context(), line, ids[0])
			}
			return a.listItems(cmd.Context(), line, all)
		},
	})
	cmd.Flags().BoolVar(&all, "all", false, "list finished items too")
	return cmd
}

// snapshot reads the whole line, and warns of shadow mode and of problems that affect every item.
func (a *app) snapshot(ctx context.Context, line *gate.Line) (*gate.Snapshot, error) {
	s, err := line.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if s.Shadow {
		a.warn("shadow mode: the line records, and blocks nothing")
	}
	for _, f := range s.Problems {
		a.warn("%s", f)
	}
	return s, nil
}

func (a *app) listItems(ctx context.Context, line *gate.Line, all bool) error {
	s, err := a.snapshot(ctx, line)
	if err != nil {
		return err
	}
	finished := s.Finished()
	if a.json {
		return a.out.JSON(itemList[gate.Item]{slices.Concat(s.Open, finished)})
	}
	order := []gate.State{gate.StateWaiting, gate.StateBlocked, gate.StateRunning, gate.StateReady, gate.StateDone}
	items := slices.SortedStableFunc(slices.Values(s.Open), func(x, y gate.Item) int {
		return slices.Index(order, x.State) - slices.Index(order, y.State)
	})
	if all {
		items, finished = append(items, finished...), nil
	}
	for _, it := range finished {
		if it.AwaitsCI {
			items = append(items, it)
		}
	}
	finished = slices.DeleteFunc(finished, func(it gate.Item) bool { return it.AwaitsCI })
	var rows [][]gate.Text
	for _, it := range items {
		rows = append(rows, []gate.Text{
			screen.In(screen.Strong, "%s", it.ID), screen.Plain("%s", it.Station), stateOf(it), screen.In(gate.ToneMuted, "%s", age(it)), screen.Plain("%s", it.Summary),
		})
	}
	if len(rows) == 0 {
		a.out.Printf("nothing is open; ask Claude for a change, or start one with `gd new plan ID`\n")
	} else {
		a.out.Table([]string{"ID", "STATION", "STATE", ">FOR", "NOW"}, rows)
	}
	if len(finished) > 0 {
		a.out.Line(screen.In(gate.ToneMuted, "%d finished; --all lists them", len(finished)))
	}
	for _, it := range items {
		if it.State == gate.StateWaiting {
			a.out.Steps(it.Steps)
		}
	}
	if i := slices.IndexFunc(items, func(it gate.Item) bool { return it.AwaitsCI }); i >= 0 {
		a.out.Line(screen.In(gate.ToneMuted, "once the landed work is pushed, `gd ci %s` reads its CI", items[i].ID))
	}
	return nil
}

func stateOf(it gate.Item) gate.Text {
	tones := map[gate.State]gate.Tone{
		gate.StateWaiting: gate.ToneWarning, gate.StateBlocked: gate.ToneBad, gate.StateRunning: gate.ToneCode,
		gate.StateDone: gate.ToneGood, gate.StateCanceled: gate.ToneMuted,
	}
	return screen.In(tones[it.State], "%s", it.State)
}

func age(it gate.Item) string {
	if it.Since.IsZero() {
		return screen.None
	}
	return plain.Duration(time.Since(it.Since))
}
