package hook

import (
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

// maxPrompts is how many of the person's prompts a reviewer reads.
const maxPrompts = 5

func (v *invocation) spawn(role gate.Role, in wire.Spawn) (wire.Answer, error) {
	if v.Clipped { // refuse now, or the gate would grant a spawn whose input cannot be rewritten
		return wire.Answer{}, wire.ErrClipped
	}
	spawn := gate.Spawn{
		Role: role, Visual: strings.HasSuffix(wire.FoldName(in.Type), "visual"),
		ID: v.ToolUseID, Session: v.SessionID, Dir: v.Cwd,
		PlanID: in.PlanID, Prompt: in.Prompt, PlanPath: in.PlanPath,
	}
	if role == gate.RoleReviewer {
		spawn.Author, spawn.Asked = v.model(), v.asked()
	}
	admission, err := v.line.Spawn(v.ctx, spawn)
	if err != nil || !admission.Pass {
		return wire.Deny(reasons(admission.Failures)), err
	}
	var answer wire.Answer
	if len(admission.Failures) > 0 {
		answer.Message = "gd is in shadow mode, and would have refused this spawn:\n" + gate.Visible(reasons(admission.Failures))
	}
	if admission.Brief == "" {
		return answer, nil
	}
	answer.Input, err = v.Update(wire.SetModel(admission.Model), wire.SetPrompt(admission.Brief), wire.DropIsolation(), wire.DropName())
	return answer, err
}

// asked is what the person has typed last. A reviewer's brief says so if that is not known.
func (v *invocation) asked() (typed []string) {
	prompts, _ := transcript.Prompts(v.TranscriptPath, maxPrompts)
	for _, p := range prompts {
		typed = append(typed, p.Text)
	}
	return typed
}

// spawnFailed gives back the attempt of an agent that the gate admitted and the host did not start.
func (v *invocation) spawnFailed() error {
	if v.spawning() == "" {
		return nil
	}
	report := gate.Report{Spawn: v.ToolUseID, Ending: gate.EndingNeverStarted}
	if v.Interrupted {
		report.Ending = gate.EndingKilled
	}
	_, err := v.line.Report(v.ctx, report)
	return err
}

// spawnReturned gives the next step with the report of an agent that ran in the foreground.
func (v *invocation) spawnReturned() (wire.Answer, error) {
	if v.spawning() == "" || v.Response.Status != "completed" {
		return wire.Answer{}, nil
	}
	next, err := v.session().Next(v.ctx, v.ToolUseID)
	return wire.Answer{Context: next}, err
}
