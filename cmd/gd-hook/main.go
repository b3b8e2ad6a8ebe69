// Command gd-hook answers one Claude Code hook payload from standard input. It takes no arguments.
package main

import (
	"context"
	"os"

	"github.com/gated-downshift/gd/hook"
)

func main() {
	os.Exit(hook.Run(context.Background(), os.Stdin, os.Stdout, os.Stderr, os.Getenv))
}
