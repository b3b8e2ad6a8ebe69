package hook

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/shell"
	"github.com/gated-downshift/gd/hook/internal/transcript"
	"github.com/gated-downshift/gd/hook/internal/wire"
	"github.com/gated-downshift/gd/spc"
)

// startedByGate says whether the gate started the agent, and so expects its report.
func (a agent) startedByGate() bool { return a.role != "" && a.ToolUseID != "" }

// report reads the agent's model and tokens from its transcript, and waits up to wait for its last message. Unreadable
// tokens are left out, so that the verdict is still recorded.
func (a agent) report(wait time.Duration) gate.Report {
	usage, _ := transcript.ReadUsage(a.Transcript, 0, wait)
	return gate.Report{Spawn: a.ToolUseID, Model: cmp.Or(usage.Last, a.Model), Usage: usageOf(usage)}
}

func usageOf(usage transcript.Usage) (all []gate.Usage) {
	for _, m := range usage.Models {
		all = append(all, gate.Usage{Model: m.Model, Tokens: tokens(m.Total), Long: tokens(m.Long), LowerBound: usage.LowerBound, Requests: m.Requests, First: tokens(m.First)})
	}
	return all
}

func tokens(t transcript.Tokens) spc.Tokens {
	return spc.Tokens{Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite5m + t.CacheWrite1h, CacheWriteHour: t.CacheWrite1h}
}

// handedBack records the report that an agent gives through SubagentHandback in auto mode. The SubagentStop that
// follows has no report, and cannot send the agent back.
func (v *invocation) handedBack(in wire.Handback) (wire.Answer, error) {
	if !v.caller.startedByGate() {
		return wire.Answer{}, nil
	}
	report := v.caller.report(0)
	report.Text, report.Usage = &in.Report, nil
	correction, err := v.line.Report(v.ctx, report)
	if correction == "" {
		return wire.Answer{}, err
	}
	return wire.Deny(correction), err
}

func (v *invocation) agentStopped() (wire.Answer, error) {
	if !v.caller.startedByGate() {
		return wire.Answer{}, v.countHelper()
	}
	report := v.caller.report(max(v.transcriptWait(), transcript.ShortWait))
	switch {
	case slices.ContainsFunc(v.BackgroundTasks, v.resumesCaller):
		_, err := v.line.Report(v.ctx, report)
		return wire.Answer{}, err
	case v.LastMessage == "":
		report.Ending = gate.EndingFinished
	default:
		report.Text = &v.LastMessage
	}
	correction, err := v.line.Report(v.ctx, report)
	if correction != "" {
		return wire.SendBack(correction), err
	}
	v.buildRetro()
	return wire.Answer{}, err
}

// resumesCaller reports whether a task is a gd command of the stopping agent that outran its time limit. The host
// resumes the agent when it ends.
func (v *invocation) resumesCaller(task wire.Task) bool {
	return task.Type == "shell" && task.Status == "running" && task.ID != "" &&
		len(shell.Scan(task.Command, v.Cwd).GD) > 0 && transcript.Contains(v.caller.Transcript, task.ID, 0)
}

// reported gives the steps that follow the agents which have ended. It first records the end of those that Claude Code
// killed or that failed, since no SubagentStop comes for them.
func (v *invocation) reported(notices []wire.Notice) (next string, err error) {
	for _, notice := range notices {
		a := v.findAgent(notice.TaskID, "")
		if !a.startedByGate() {
			continue
		}
		if notice.Status == "killed" || notice.Status == "failed" {
			report := a.report(0)
			report.Ending = gate.EndingKilled
			_, failed := v.line.Report(v.ctx, report)
			err = errors.Join(err, failed)
		}
		steps, failed := v.session().Next(v.ctx, a.ToolUseID)
		next, err = lines(next, steps), errors.Join(err, failed)
	}
	return next, err
}

// buildRetro brings the lessons up to date in a process that the host does not wait for. If it fails, the next agent's
// stop runs it again.
func (v *invocation) buildRetro() {
	if v.binary() == "" {
		return
	}
	cmd := exec.Command(v.binary(), "retro", "build", "--quiet")
	cmd.Dir, cmd.SysProcAttr = v.line.Root(), detached()
	if cmd.Start() == nil {
		go func() { _ = cmd.Wait() }()
	}
}
