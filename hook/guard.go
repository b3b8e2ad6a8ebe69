package hook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/hook/internal/shell"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

func (v *invocation) beforeTool() (wire.Answer, error) {
	if in, ok := v.Input.(wire.Handback); ok {
		return v.handedBack(in)
	}
	call := v.call()
	// Record a go that the person has typed first, because this call may need it.
	said := v.confirm(v.spawning() != "" || call.Shell != nil && len(call.Shell.GD) > 0)
	answer, err := v.guard(call)
	answer.Context, answer.Message = said, lines(said, answer.Message)
	return answer, err
}

func (v *invocation) guard(call gate.Call) (wire.Answer, error) {
	permission, err := v.line.Permit(v.ctx, call)
	switch {
	case err != nil:
		return wire.Answer{}, err
	case permission.Ask:
		f := permission.Failures[0]
		return wire.Ask("gd, " + string(f.Rule) + ": " + f.Message), nil
	case len(permission.Failures) > 0:
		return wire.Deny(reasons(permission.Failures)), nil
	case v.spawning() != "":
		return v.spawn(v.spawning(), v.Input.(wire.Spawn))
	case permission.Own && v.Tool == wire.ToolBash && v.binary() != "" && !v.Clipped:
		if answer, err := v.rewrite(call.Shell.GD, permission.Routine || permission.Covered); err != nil || !answer.Input.IsZero() {
			return answer, err
		}
	}
	if permission.Covered && call.Role == "" { // it writes a plan, whose reviewer a runner may start
		v.session().NoteAsked(v.ctx, v.asked())
	}
	if permission.Covered && v.PermissionMode != "plan" && !v.Clipped {
		return wire.Allow("a plan of gd's, or a part of one that has your go"), nil
	}
	return wire.Answer{}, nil
}

// rewrite points a line of nothing but gd commands at the plugin's binary.
func (v *invocation) rewrite(commands []gate.Command, routine bool) (answer wire.Answer, err error) {
	in := v.Input.(wire.Command)
	rewrite := shell.Rewrite
	if v.isOwnSession() { // for which gd run takes `gd stage` out of the sandbox
		rewrite = shell.RewriteUnquoted
	}
	line, plain := rewrite(in.Line, v.binary())
	if !plain {
		return answer, nil
	}
	changes := []wire.Change{wire.SetCommand(line)}
	if !in.Background && slices.ContainsFunc(commands, isSlow) {
		changes = append(changes, wire.SetTimeout(wire.MaxTimeout))
	}
	if routine && v.PermissionMode != "plan" {
		answer = wire.Allow("one of gd's own commands")
	}
	answer.Input, err = v.Update(changes...)
	return answer, err
}

// isSlow reports whether a gd command may take minutes, because it runs the project's commands or waits.
func isSlow(c gate.Command) bool {
	return slices.Contains([]string{"red", "verify", "ci", "merge", "branch", "rebase", "wait", "lane", "preflight", "audit", "stage", "run"}, c.Name)
}

// call says what the tool would do, in the gate's terms.
func (v *invocation) call() gate.Call {
	call := gate.Call{Role: v.caller.role, Session: v.SessionID, Model: v.model}
	if call.Role != "" {
		call.Spawn = v.caller.ToolUseID
	}
	if v.isOwnSession() {
		call.Spawn = v.SessionID
	}
	switch in := v.Input.(type) {
	case wire.Edit:
		call.Edit = v.absolute(in.Path)
		writes := append(shell.File(call.Edit), shell.File(gate.RealPath(call.Edit))...)
		call.Writes, call.Unhooks, call.Forges = writes, v.disablesHooks(writes, in.Old+in.New), v.touchesTranscripts(writes)
	case wire.Lookup:
		call.Reads = shell.Search(v.absolute(in.Path), in.Glob).Followed(gate.RealPath)
	case wire.Command:
		script := shell.Scan(in.Line, v.Cwd)
		writes, names := script.Writes.Followed(gate.RealPath), script.Interpreted.Followed(gate.RealPath)
		call.Shell, call.Writes, call.Names, call.Reads = v.describeShell(script), writes, names, script.Reads.Followed(gate.RealPath)
		if call.Role != "" && v.Tool == wire.ToolBash {
			call.Shell.Line, call.Shell.Dir, call.Shell.Plain = in.Line, gate.RealPath(v.Cwd), shell.Plain(in.Line)
		}
		call.Unhooks, call.Forges = script.RemovesPlugin || v.disablesHooks(slices.Concat(writes, names), in.Line), v.touchesTranscripts(writes)
	case wire.Message:
		call.Delegates, call.Resumes = true, v.findAgent(in.To, "").role != ""
	case wire.Spawn, wire.Skill: // a skill may start an agent, and its input does not say whether it will
		call.Delegates = true
	default:
		call.Delegates, call.External = v.Tool == wire.ToolWorkflow, true
	}
	return call
}

func (v *invocation) describeShell(script shell.Script) *gate.Shell {
	s := &gate.Shell{Hook: script.Hook, Keys: script.Keys}
	switch {
	case v.Clipped:
		s.Err = wire.ErrClipped
	case v.Tool != wire.ToolPowerShell: // PowerShell is parsed as Bash, so syntax errors are expected
		s.Err = script.Err
	}
	for _, gd := range script.GD {
		s.GD = append(s.GD, gate.Command{Name: gd.Command, Args: gd.Args, Unknown: gd.Unknown, Dynamic: gd.Dynamic})
	}
	placed := true
	for _, git := range script.Git {
		if git.Mutates {
			s.Moves, s.Pins = cmp.Or(s.Moves, git.Command), s.Pins || git.MovesGDRefs()
			s.MovesIn, placed = append(s.MovesIn, git.Dirs...), placed && len(git.Dirs) > 0
		}
	}
	if !placed {
		s.MovesIn = nil
	}
	return s
}

// absolute leaves ".." in place, for the gate to follow through links.
func (v *invocation) absolute(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return v.home() + string(filepath.Separator) + rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return v.Cwd + string(filepath.Separator) + path
}
