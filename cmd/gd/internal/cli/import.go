package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/importer"
)

func init() { register(groupStart, importCommand) }

func importCommand(a *app) *cobra.Command {
	var o importer.Options
	var id string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "import SOURCE",
		Short: "Take in a spec, a Markdown file or a GitHub issue",
		Long: `The folder of a Spec Kit, OpenSpec or Kiro feature, or of a GSD phase, becomes a feature. Any other
Markdown file, - for standard input, or an issue's number or URL becomes the request of a plan, for
gd run to write. It uses no model, runs none of the source's commands, and changes none of its files.
Importing again shows what has changed, and overwrites nothing.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var named []string
			if cmd.Flags().Changed("id") {
				named = []string{id}
			}
			line, _, err := a.openFor(cmd.Context(), named)
			if err != nil {
				return err
			}
			o.Source, o.Input, o.ID = args[0], a.in, a.subject
			result, err := importer.Import(cmd.Context(), line, o)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.JSON(result)
			}
			a.out.Imported(result)
			a.afterImport(cmd.Context(), line, result, o.DryRun)
			return nil
		},
	})
	cmd.Flags().StringVar(&id, "id", "", "the new item's `ID`; by default it is made from the source's name")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what it would make, and write nothing")
	return cmd
}

func (a *app) afterImport(ctx context.Context, line *gate.Line, r importer.Result, dryRun bool) {
	var text string
	switch id := string(r.ID); {
	case r.Changes != "":
		text = "make those changes in " + id + " yourself, or import it anew under another --id"
	case r.Again:
		a.next(ctx, line, r.ID)
		return
	case dryRun:
		a.out.Line(screen.In(gate.ToneMuted, "nothing is written in a dry run"))
		return
	case r.Kind == gate.KindPlan:
		text = "run `gd run " + id + "` to have it planned"
	default:
		text = "finish it yourself, or ask a session to; then run `gd check " + id + "`"
	}
	a.out.Steps([]gate.Step{{Text: text}})
}
