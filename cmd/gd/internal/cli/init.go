package cli

import (
	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupStart, initCommand) }

func initCommand(a *app) *cobra.Command {
	var ci bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set gd up in this repository",
		Long: `Writes .planning/gd.json, with the checks that it finds for Make, Go, Node, Python, Rust, Maven,
Gradle, Ruby, PHP, .NET and CMake. It runs none of them, and never changes a gd.json that is there
already. A command whose program is not installed is left out, and named.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if ci { // first, so that the workflow counts when pull requests are offered
				note, err := gate.InitCI(".")
				if err != nil {
					return err
				}
				a.out.Line(screen.Plain("%s", note))
			}
			notes, err := gate.Init(cmd.Context(), ".")
			if err != nil {
				return err
			}
			for _, note := range notes {
				a.out.Line(screen.Plain("%s", note))
			}
			a.out.Steps([]gate.Step{
				{Text: "read that file, and commit it with the .gitignore beside it"},
				{Text: "run `gd install`, if Claude Code does not have the plugin yet"},
				{Text: "open `gd tui --run` and press N to ask for a change, or ask in Claude Code"},
			})
			return nil
		},
	}
	cmd.Flags().BoolVar(&ci, "ci", false, "also write a GitHub Actions workflow that rechecks each pull request")
	return cmd
}
