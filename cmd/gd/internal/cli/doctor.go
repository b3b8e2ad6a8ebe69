package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/doctor"
	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupWatch, doctorCommand) }

func doctorCommand(a *app) *cobra.Command {
	var repair bool
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix it",
		Long: `Checks git, gh, the settings, the key and the ledgers; the plugin, disabled hooks and model overrides in
Claude Code's settings files; and whether an alias or another program hides gd. A fault exits 1, and a
warning does not. An organisation's managed settings are not read.

--repair keeps the valid start of each damaged ledger, and copies the whole file to
.planning/ledger/damaged. The item then needs a fresh go.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if repair {
				if err := a.repair(cmd.Context()); err != nil {
					return err
				}
			}
			found, err := diagnose(cmd.Context())
			if err != nil {
				return err
			}
			return a.printDiagnoses(found)
		},
	})
	cmd.Flags().BoolVar(&repair, "repair", false, "repair damaged ledgers first (a person only)")
	return cmd
}

func (a *app) repair(ctx context.Context) error {
	if err := a.needPerson("gd doctor --repair"); err != nil {
		return err
	}
	line, err := gate.Open(".")
	if err != nil {
		return err
	}
	notes, err := line.Repair(ctx)
	if len(notes) == 0 && err == nil {
		notes = []string{"nothing needed repair"}
	}
	to := a.out
	if a.json {
		to = a.errs
	}
	for _, note := range notes {
		to.Line(screen.Plain("%s", note))
	}
	return err
}

func diagnose(ctx context.Context) ([]gate.Diagnosis, error) {
	site, err := currentSite()
	if err != nil {
		return nil, err
	}
	project := "."
	if line, err := gate.Open("."); err == nil {
		project = line.Root()
	}
	home, _ := os.UserHomeDir() // without one there are no start-up files to find
	return slices.Concat(gate.Diagnose(ctx, "."), doctor.Host(site.Config, project), []gate.Diagnosis{doctor.Shell(home, site.Program)}), ctx.Err()
}

func (a *app) printDiagnoses(found []gate.Diagnosis) error {
	pass := !slices.ContainsFunc(found, func(d gate.Diagnosis) bool { return d.Health == gate.HealthFault })
	if a.json {
		return verdict(pass, a.out.JSON(struct {
			Pass   bool             `json:"pass"`
			Checks []gate.Diagnosis `json:"checks"`
		}{pass, found}))
	}
	tones := map[gate.Health]gate.Tone{gate.HealthOK: gate.ToneGood, gate.HealthWarning: gate.ToneWarning, gate.HealthFault: gate.ToneBad}
	var rows [][]gate.Text
	for _, d := range found {
		rows = append(rows, []gate.Text{screen.In(tones[d.Health], "%s", d.Health), screen.Plain("%s", d.Part), screen.Plain("%s", d.Message)})
		if d.Fix != "" {
			rows = append(rows, []gate.Text{{}, {}, screen.In(gate.ToneMuted, "fix: %s", d.Fix)})
		}
	}
	a.out.Table([]string{"", "", ""}, rows)
	return verdict(pass, nil)
}
