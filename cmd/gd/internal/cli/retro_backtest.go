package cli

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/retro"
)

func retroBacktestCommand(a *app) *cobra.Command {
	var rule, routing string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "backtest (--promote RULE | --routing FILE)",
		Short: "Replay history under a promoted rule or another routing",
		Long:  "Counts the real failures that the change would have blocked, and the good plans. It changes nothing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if (rule == "") == (routing == "") {
				return usagef("give one of --promote RULE and --routing FILE")
			}
			line, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			var b retro.Backtest
			title := "If " + routing + " had been the routing"
			if rule != "" {
				title = "If " + strings.ToUpper(rule) + " had blocked"
				b, err = retro.Promote(cmd.Context(), line, rule)
			} else {
				b, err = retro.Reroute(cmd.Context(), line, routing)
			}
			switch _, notShadow := errors.AsType[*retro.NotShadowError](err); {
			case notShadow || errors.Is(err, fs.ErrNotExist):
				return usageError{err}
			case err != nil:
				return err
			case a.json:
				return a.out.JSON(b)
			}
			a.out.Backtest(title, b)
			return nil
		},
	})
	cmd.Flags().StringVar(&rule, "promote", "", "as if the shadow `RULE` had blocked")
	cmd.Flags().StringVar(&routing, "routing", "", "as if `FILE` had been .planning/routing.json")
	return cmd
}
