package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
)

func TestAPanicIsUndecided(t *testing.T) {
	var out, errs strings.Builder
	a := &app{out: screen.New(&out), errs: screen.New(&errs)}
	root := a.root()
	root.AddCommand(&cobra.Command{Use: "crash", Run: func(*cobra.Command, []string) { panic("boom") }})
	if status := a.execute(t.Context(), root, []string{"crash"}); status != 3 || !strings.Contains(errs.String(), "\nerror: gd has a bug: boom\nhint: ") {
		t.Errorf("status %d, and on stderr:\n%s", status, &errs)
	}
}
