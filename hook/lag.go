package hook

import (
	"cmp"
	"time"

	"github.com/gated-downshift/gd/hook/internal/transcript"
)

// lag is how long to wait for a record that Claude Code is sure to write. Nothing is sure of any other caller.
func (v *visit) lag() time.Duration {
	if v.env("CLAUDECODE") == "" {
		return 0
	}
	return transcript.Lag
}

// catchUp waits, once, until the session's transcript has reached this call, or at a stop this turn. It is written in
// order, so it then holds all that came before.
func (v *visit) catchUp() {
	if !v.caughtUp && v.lag() > 0 {
		transcript.Holds(v.TranscriptPath, cmp.Or(v.ToolUseID, v.PromptID), v.lag())
	}
	v.caughtUp = true
}
