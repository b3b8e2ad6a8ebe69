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

// reports says whether the gate started the agent, and so waits to hear from it.
func (a agent) reports() bool { return a.role != "" && a.ToolUseID != "" }

// report holds what the agent's transcript says of it, having waited that long for its last message. Tokens that
// cannot be read cost nobody a verdict.
func (a agent) report(wait time.Duration) gate.Report {
	usage, _ := transcript.ReadUsage(a.Transcript, wait)
	report := gate.Report{Spawn: a.ToolUseID, Model: cmp.Or(usage.Last, a.Model)}
	for _, m := range usage.Models {
		report.Usage = append(report.Usage, gate.Usage{Model: m.Model, Tokens: tokens(m.Total), Long: tokens(m.Long), LowerBound: usage.LowerBound})
	}
	return report
}

func tokens(t transcript.Tokens) spc.Tokens {
	return spc.Tokens{Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite5m + t.CacheWrite1h, CacheWriteHour: t.CacheWrite1h}
}

// handedBack takes a report in auto mode, where the stop that follows carries none and cannot be sent back.
func (v *visit) handedBack(in wire.Handback) (wire.Answer, error) {
	if !v.caller.reports() {
		return wire.Answer{}, nil
	}
	report := v.caller.report(0)
	report.Text, report.Usage = &in.Report, nil
	mend, err := v.line.Report(v.ctx, report)
	if mend == "" {
		return wire.Answer{}, err
	}
	return wire.Deny(mend), err
}

func (v *visit) agentStopped() (wire.Answer, error) {
	if !v.caller.reports() {
		return wire.Answer{}, nil
	}
	report := v.caller.report(max(v.lag(), transcript.Moment))
	switch {
	case slices.ContainsFunc(v.BackgroundTasks, v.resumesCaller):
		_, err := v.line.Report(v.ctx, report)
		return wire.Answer{}, err
	case v.LastMessage == "":
		report.Ending = gate.EndingFinished
	default:
		report.Text = &v.LastMessage
	}
	mend, err := v.line.Report(v.ctx, report)
	if mend != "" {
		return wire.SendBack(mend), err
	}
	v.buildRetro()
	return wire.Answer{}, err
}

// resumesCaller reports whether a task is a gd command of the stopping agent that outran its time limit. The host
// resumes the agent when it ends.
func (v *visit) resumesCaller(task wire.Task) bool {
	return task.Type == "shell" && task.Status == "running" && task.ID != "" &&
		len(shell.Scan(task.Command, v.Cwd).GD) > 0 && transcript.Holds(v.caller.Transcript, task.ID, 0)
}

// noticed ends the agents that the host says it has stopped, for which no SubagentStop comes.
func (v *visit) noticed(notices []wire.Notice) (err error) {
	for _, notice := range notices {
		if notice.Status != "killed" && notice.Status != "failed" {
			continue
		}
		if a := v.find(notice.TaskID, ""); a.reports() {
			report := a.report(0)
			report.Ending = gate.EndingKilled
			_, failed := v.line.Report(v.ctx, report)
			err = errors.Join(err, failed)
		}
	}
	return err
}

// buildRetro brings the lessons up to date in a process that the host does not wait for. The next stop makes up
// for one that fails.
func (v *visit) buildRetro() {
	if v.binary() == "" {
		return
	}
	cmd := exec.Command(v.binary(), "retro", "build", "--quiet")
	cmd.Dir, cmd.SysProcAttr = v.line.Root(), detached()
	if cmd.Start() == nil {
		go func() { _ = cmd.Wait() }()
	}
}
