package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

func init() { register(groupSetup, schemaCommand) }

func schemaCommand(a *app) *cobra.Command {
	kinds := gate.SchemaKinds()
	return &cobra.Command{
		Use:       "schema KIND",
		Short:     "Print the JSON Schema of a document",
		Long:      "KIND is one of: " + strings.Join(kinds, ", ") + ".",
		ValidArgs: kinds,
		Args: func(_ *cobra.Command, args []string) error {
			return choose("kind of document", note(args), kinds...)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := a.out.Write(gate.Schema(note(args)))
			return err
		},
	}
}
