package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWatch, logCommand) }

func logCommand(a *app) *cobra.Command {
	var last uint
	cmd := a.jsonFlag(&cobra.Command{
		Use:               "log [ID...]",
		Short:             "List what has happened",
		Long:              "Prints the ledger of some items, or of all, oldest first and in local time.",
		ValidArgsFunction: a.completeAny,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, ids, err := a.openFor(cmd.Context(), args)
			if err != nil {
				return err
			}
			entries, err := line.Log(cmd.Context(), ids...)
			if err != nil {
				return err
			}
			if last > 0 && last < uint(len(entries)) {
				entries = entries[uint(len(entries))-last:]
			}
			if a.json {
				return a.out.JSON(struct {
					Events []gate.Entry `json:"events"`
				}{entries})
			}
			var rows [][]gate.Text
			for _, e := range entries {
				rows = append(rows, []gate.Text{
					screen.In(gate.ToneMuted, "%s", e.At.Local().Format(time.DateTime)), screen.Plain("%s", e.ID), {Text: e.Text, Tone: e.Tone},
				})
			}
			if a.out.Table([]string{"", "", ""}, rows); len(rows) == 0 {
				a.out.Printf("nothing has happened yet\n")
			}
			return nil
		},
	})
	cmd.Flags().UintVarP(&last, "last", "n", 0, "only the newest `N` events")
	return cmd
}
