package hook

import (
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

func (v *invocation) prompted() (wire.Answer, error) {
	notices := wire.Notices(v.Prompt)
	byPerson := len(notices) == 0 && !strings.HasPrefix(v.Prompt, "<agent-message")
	offset, err := transcript.Offset(v.TranscriptPath)
	if err != nil {
		return wire.Answer{}, err
	}
	v.beginTurn(offset, byPerson)
	if !byPerson {
		notices = append(notices, wire.HandedBack(v.Prompt)...)
		next, err := v.reported(notices)
		return wire.Answer{Context: next}, err
	}
	text, err := v.session().Prompted(v.ctx, gate.Prompt{Text: v.Prompt, Offset: offset})
	return wire.Answer{Context: text}, err
}

// confirm checks in the transcript that a person typed the pending go, records it, and returns the result as text. The
// prompt reaches the transcript a moment late, so a call that depends on the go waits for it. A prompt that is not
// there may still be queued, and stays pending.
func (v *invocation) confirm(depends bool) string {
	if v.AgentID != "" {
		return ""
	}
	prompt, pending := v.session().Unconfirmed()
	if !pending {
		return ""
	}
	var wait time.Duration
	if depends {
		v.awaitTranscript()
		wait = transcript.ShortWait
	}
	seen, err := transcript.Confirm(v.TranscriptPath, prompt.Offset, prompt.Text, wait)
	text := ""
	switch {
	case err != nil, seen == transcript.Unseen:
	case seen != transcript.Confirmed:
		err = v.session().Dismiss(v.ctx, prompt)
	case v.Event == wire.Stop:
		text, err = v.session().ConfirmAndWake(v.ctx, prompt)
	default:
		text, err = v.session().Confirm(v.ctx, prompt)
	}
	if err != nil {
		return "gd could not record the typed go: " + err.Error()
	}
	return text
}

// showWaitingCard shows the person what waits for them. It never blocks the stop.
func (v *invocation) showWaitingCard() wire.Answer {
	if v.env("CLAUDE_CODE_SESSION_ATTENDED") == "0" {
		return wire.Answer{}
	}
	said := v.confirm(true)
	card, err := v.session().Show(v.ctx, wire.MaxSystemMessage-len(said)-1)
	if err != nil {
		card = "gd could not show what waits for you: " + err.Error()
	}
	return wire.Answer{Message: lines(said, card)}
}
