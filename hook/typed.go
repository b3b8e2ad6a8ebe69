package hook

import (
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

func (v *visit) prompted() (wire.Answer, error) {
	if notices := wire.Notices(v.Prompt); len(notices) > 0 || strings.HasPrefix(v.Prompt, "<agent-message") {
		return wire.Answer{}, v.noticed(notices)
	}
	offset, err := transcript.Offset(v.TranscriptPath)
	if err != nil {
		return wire.Answer{}, err
	}
	text, err := v.line.Prompted(v.ctx, v.SessionID, gate.Prompt{Text: v.Prompt, Offset: offset})
	return wire.Answer{Context: text}, err
}

// confirm asks the transcript who sent a pending go, and says what came of it. Its line lands a moment late, so a
// call that depends on the go waits for it. One that is not there may be queued still, and stays pending.
func (v *visit) confirm(depends bool) string {
	if v.AgentID != "" {
		return ""
	}
	prompt, pending := v.line.Unconfirmed(v.SessionID)
	if !pending {
		return ""
	}
	var wait time.Duration
	if depends {
		wait = transcript.ConfirmWait
	}
	seen, err := transcript.Confirm(v.TranscriptPath, prompt.Offset, prompt.Text, wait)
	text := ""
	if err == nil && seen != transcript.Unseen {
		text, err = v.line.Confirm(v.ctx, v.SessionID, prompt, seen == transcript.Confirmed, v.Event == wire.Stop)
	}
	if err != nil {
		return "gd could not record the typed go: " + err.Error()
	}
	return text
}

// idle shows the person what waits for them. It never blocks the stop.
func (v *visit) idle() wire.Answer {
	if v.env("CLAUDE_CODE_SESSION_ATTENDED") == "0" {
		return wire.Answer{}
	}
	said := v.confirm(true)
	card, err := v.line.Show(v.ctx, v.SessionID, wire.MaxSystemMessage-len(said)-1)
	if err != nil {
		card = "gd could not show what waits for you: " + err.Error()
	}
	return wire.Answer{Message: lines(said, card)}
}
