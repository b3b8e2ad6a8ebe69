package lane

import (
	"github.com/gated-downshift/gd/gate/internal/brief"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/plain"
)

// mostMended is how often an agent may mend a malformed report.
const mostMended = 2

// converse runs an agent that gd's hook guards, and hands in its last message as a session's hook would.
func (s *Running) converse() error {
	prompt := s.brief
	if s.Role == event.Executor || s.Role == event.Verifier {
		prompt += brief.Unattended()
	}
	for mended := 0; ; mended++ {
		result, err := s.run("", Pass{Prompt: prompt, Write: s.Role == event.Executor})
		if n := len(s.usage); n > 0 {
			s.Ran = s.usage[n-1].Model
		}
		s.cut = result.Cut
		switch {
		case err != nil, s.cut != "":
			return err
		case s.Terms.Post != "": // which has made its own move, or has not
			s.cut = "its last words were: " + plain.Clip(result.Reply, 300)
			return nil
		}
		bad, err := s.Gate.Report(s.ctx, s.Agent, result.Reply)
		if err != nil || bad == nil {
			return err
		}
		if mended == mostMended {
			s.cut = "its report was no valid " + bad.Wanted + ": " + bad.Why
			return nil
		}
		prompt, s.Resume = "gd cannot take this report: "+bad.Error(), true
	}
}
