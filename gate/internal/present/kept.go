package present

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/plain"
)

// KeptWords says what gd has taken away, and where it is now.
func KeptWords(k event.Kept) string {
	some := func(paths []string) string {
		const most = 12
		if len(paths) > most {
			return fmt.Sprintf("%s and %d more", plain.Join(paths[:most], ", "), len(paths)-most)
		}
		return plain.Join(paths, ", ")
	}
	var parts []string
	switch paths := some(flow.Paths(k.Files)); {
	case len(k.Files) == 0:
	case k.Cause == event.Overwritten:
		parts = []string{fmt.Sprintf("%s had uncommitted edits when the executor started, and has been changed since; that version is kept as %s", paths, k.Folder+"/"+paths)}
	case k.Cause == event.InIndex:
		parts = []string{fmt.Sprintf("what was staged of %s, and was nowhere else, is kept in %s", paths, k.Folder)}
	case k.Cause == event.InWorktree:
		parts = []string{fmt.Sprintf("what git did not hold of the worktree is kept in %s: %s", k.Folder, paths)}
	default:
		parts = []string{fmt.Sprintf("gd had to replace %s; what was there is kept in %s", paths, k.Folder)}
	}
	if len(k.Removed) > 0 {
		parts = append(parts, "removed with the worktree, since tools make them again: "+some(k.Removed))
	}
	return strings.Join(parts, "; ")
}
