package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// Steps prints the next steps, after a command's result.
func (s *Screen) Steps(steps []gate.Step) {
	for i := range steps {
		s.Line(In(Strong, "next:"), Plain("%s", stepText(steps, i)))
	}
	s.offerRun(steps)
}

// offerRun tells a person at a terminal, who cannot spawn an agent, how to have it done.
func (s *Screen) offerRun(steps []gate.Step) {
	if s.width > 0 && slices.ContainsFunc(steps, func(step gate.Step) bool { return step.Action == gate.ActionSpawn }) {
		s.Line(In(gate.ToneMuted, "`gd run` or `gd tui --run` starts the agents for you"))
	}
}

// Agenda prints steps under the names of their items, each with the findings that it answers.
func (s *Screen) Agenda(steps []gate.Step) {
	for i, step := range steps {
		s.Line(In(Strong, "%s:", subjects(step)), Plain("%s", stepText(steps, i)))
		s.Findings(step.Findings, step)
	}
	s.offerRun(steps)
}

// subjects names every item of a step, which has more than one if it is a batch.
func subjects(step gate.Step) string {
	if _, ids, ok := strings.Cut(step.Prompt, " "); ok {
		return ids
	}
	if step.Job == nil || len(step.Job.IDs) < 2 {
		return string(step.ID)
	}
	return strings.Trim(fmt.Sprint(step.Job.IDs), "[]")
}

// stepText is a step's text. If an earlier step starts an agent in the same folder, it says to start both together.
func stepText(steps []gate.Step, i int) string {
	step := steps[i]
	first := slices.IndexFunc(steps, func(s gate.Step) bool { return s.Action == gate.ActionSpawn && s.Dir == step.Dir })
	if step.Action != gate.ActionSpawn || step.Dir == "" || first == i {
		return step.Text
	}
	return fmt.Sprintf("in the same message as the agent for %s, spawn %s with the prompt `%s`", subjects(steps[first]), step.Agent, step.Prompt)
}

// repeats reports whether a finding's fix says no more than a step. For a review's findings, the fix is always the edit.
func repeats(f gate.Finding, step gate.Step) bool {
	return strings.Contains(step.Text, f.Fix) || f.Rule == "REVIEW_MISSING" && step.Action == gate.ActionWrite
}
