package hook

import (
	"cmp"
	"time"

	"github.com/gated-downshift/gd/hook/internal/transcript"
)

// transcriptWait is how long to wait for a record that Claude Code is sure to write. It is zero if another program runs
// the hook, since that may never write one.
func (v *invocation) transcriptWait() time.Duration {
	if v.env("CLAUDECODE") == "" {
		return 0
	}
	return transcript.LongWait
}

// awaitTranscript waits, once, until the session's transcript mentions this tool call, or at a Stop this turn's prompt.
// The transcript is written in order, so everything earlier is then there too.
func (v *invocation) awaitTranscript() {
	if !v.awaited && v.transcriptWait() > 0 {
		transcript.Contains(v.TranscriptPath, cmp.Or(v.ToolUseID, v.PromptID), v.transcriptWait())
	}
	v.awaited = true
}
