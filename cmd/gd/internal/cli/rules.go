package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupSetup, rulesCommand) }

func rulesCommand(a *app) *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use:   "rules [NAME...]",
		Short: "List the rules, and why each exists",
		Long:  "In a repository, each rule shows the mode that gd.json gives it. Elsewhere it shows its default.",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, r := range gate.Rules() {
				names = append(names, string(r.Name))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			rules, err := pickRules(a.rules(), args)
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(struct {
					Rules []gate.Rule `json:"rules"`
				}{rules})
			}
			var rows [][]gate.Text
			for _, r := range rules {
				mode := screen.Plain("%s", r.Mode)
				if r.Mode == gate.ModeShadow {
					mode.Tone = gate.ToneWarning
				}
				rows = append(rows, []gate.Text{screen.In(screen.Strong, "%s", r.Name), screen.Plain("%s", r.Station), mode, screen.Plain("%s", r.Why)})
			}
			a.out.Table([]string{"RULE", "STATION", "MODE", "WHY"}, rows)
			return nil
		},
	})
}

// rules falls back on the defaults, since the remedy for a misspelt rule in gd.json is this very list.
func (a *app) rules() []gate.Rule {
	line, err := gate.Open(".")
	if err != nil {
		return gate.Rules()
	}
	rules, err := line.Rules()
	if err != nil {
		a.warn("these are the default modes, because of %v", err)
		return gate.Rules()
	}
	return rules
}

func pickRules(all []gate.Rule, names []string) (picked []gate.Rule, err error) {
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(r gate.Rule) bool { return strings.EqualFold(string(r.Name), name) })
		if i < 0 {
			return nil, withHint(usagef("no rule is called %q", name), "`gd rules` lists them")
		}
		picked = append(picked, all[i])
	}
	return picked, nil
}
