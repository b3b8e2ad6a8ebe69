// Gd runs AI coding work down an assembly line of gates. See docs/commands.md.
package main

import (
	"os"

	"github.com/gated-downshift/gd/cmd/gd/internal/cli"
	"github.com/gated-downshift/gd/cmd/gd/internal/dumbterm"
	_ "github.com/gated-downshift/gd/gate/lexer" // lets verify choose mutants
)

func main() {
	dumbterm.Restore()
	os.Exit(cli.Main(os.Args[1:]))
}
