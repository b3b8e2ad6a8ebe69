package hook

import (
	"context"
	"time"

	"github.com/gated-downshift/gd/hook/internal/transcript"
)

// billPatience is how long the bill may hold up the person's own work, if the line's lock is stuck.
const billPatience = time.Second

// countTurn hands in what the session has used since its last prompt, and waits up to wait for its last message.
func (v *invocation) countTurn(wait time.Duration) error {
	offset, known := v.session().TurnStart()
	if !known { // as in the turn that ran gd init
		offset = transcript.LastPrompt(v.TranscriptPath)
	}
	usage, _ := transcript.ReadUsage(v.TranscriptPath, offset, wait) // a session may keep no transcript
	if len(usage.Models) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(v.ctx, billPatience)
	defer cancel()
	return v.session().CountTurn(ctx, offset, usageOf(usage))
}

// beginTurn closes the turn before, which has had no Stop if the person interrupted it. If that fails, the two turns
// are counted as one.
func (v *invocation) beginTurn(offset int64, byPerson bool) {
	if _, known := v.session().TurnStart(); known && v.countTurn(0) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(v.ctx, billPatience)
	defer cancel()
	_ = v.session().BeginTurn(ctx, offset, byPerson)
}

// countHelper adds the tokens of a subagent that is none of gd's, such as one that explores the code, to the turn.
func (v *invocation) countHelper() error {
	if v.caller.Transcript == "" {
		return nil
	}
	usage, _ := transcript.ReadUsage(v.caller.Transcript, 0, min(v.transcriptWait(), transcript.ShortWait))
	if len(usage.Models) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(v.ctx, billPatience)
	defer cancel()
	return v.session().CountHelper(ctx, v.AgentID, usageOf(usage))
}
