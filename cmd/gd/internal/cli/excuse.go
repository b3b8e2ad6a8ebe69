package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupPerson, excuseCommand) }

func excuseCommand(a *app) *cobra.Command {
	var include bool
	var why string
	cmd := a.personCommand(&cobra.Command{
		Use:   "excuse [ID [PATH...]]",
		Short: "Accept changes outside the plan, or a failure that the work did not cause",
		Long: `For drift, it leaves the files out of the change, or takes them in with --include. PATHs narrow that to
some of them. With no drift, it allows an executor the files that it was refused. With none of those, it excuses
checks that fail without the change too or only in some runs, or CI that is not green.`,
	}, func(ctx context.Context, line *gate.Line, id gate.ID, paths []string) error {
		kinds := []gate.CardKind{gate.CardDrift, gate.CardFile, gate.CardExcuse}
		if include || len(paths) > 0 {
			kinds = kinds[:2]
		}
		card, err := firstCard(ctx, line, id, kinds...)
		if err != nil {
			return err
		}
		d := gate.Decision{Verb: card.Choices[0].Verb, Note: why, Paths: cardPaths(card, line.Root(), paths)}
		if include {
			d.Verb = gate.VerbInclude
		}
		a.errs.Card(card)
		if len(d.Paths) > 0 {
			a.errs.Printf("Only these:\n")
			a.errs.Notes(d.Paths)
		}
		if err := a.confirmChoice(ctx, card, d.Verb); err != nil {
			return err
		}
		return a.decide(ctx, line, card, d)
	})
	cmd.Flags().BoolVar(&include, "include", false, "take the files into the change")
	cmd.Flags().StringVar(&why, "note", "", "the `REASON`, for the ledger")
	return cmd
}

// cardPaths rewrites paths in the form that the card lists them. Each is relative to the working directory, or else to
// the repository's root.
func cardPaths(card gate.Card, root string, paths []string) []string {
	cwd, _ := filepath.Abs(".")
	cwd, _ = filepath.EvalSymlinks(cwd) // as root is; on a failure, the gate refuses the path as it was typed
	var found []string
	for _, path := range paths {
		full := path
		if !filepath.IsAbs(path) {
			full = filepath.Join(cwd, path)
		}
		if rel, err := filepath.Rel(root, full); err == nil && slices.Contains(card.Paths, filepath.ToSlash(rel)) {
			path = rel
		}
		found = append(found, filepath.ToSlash(filepath.Clean(path)))
	}
	return found
}
