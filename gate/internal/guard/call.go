// Package guard decides what a tool call may do: which files an executor may edit, which commands each agent may
// run, and what no agent may touch. It is pure, and asks package flow where an item stands.
package guard

import (
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// Acts reports whether the call can change anything.
func Acts(c flow.Call) bool { return c.Edit != "" || c.Shell != nil || c.External || c.Delegates }

// IgnoreScratch gives the call without its git commands if all of them act on throw-away repositories, which are no
// concern of the line's. isScratch says whether a folder is one.
func IgnoreScratch(c flow.Call, isScratch func(dir string) bool) flow.Call {
	if c.Shell == nil || len(c.Shell.MovesIn) == 0 || slices.ContainsFunc(c.Shell.MovesIn, func(dir string) bool { return !isScratch(dir) }) {
		return c
	}
	shell := *c.Shell
	shell.Moves, shell.MovesIn, shell.Pins = "", nil, false
	c.Shell = &shell
	return c
}

// BeyondRole says why one of the line's agents may not make a call, whatever its plan says.
func BeyondRole(c flow.Call) []rule.Finding {
	no := func(what, fix string) []rule.Finding {
		return []rule.Finding{rule.RoleExceeded.At("", fmt.Sprintf("the %s may not %s", c.Role, what), fix)}
	}
	const report = "go on without it, and say in your report what is needed"
	switch {
	case c.Delegates:
		return no("start or instruct other agents", report)
	case c.Edit != "" && c.Role != event.Executor:
		return no("edit files", report)
	case c.Shell == nil:
		return nil
	case c.Role != event.Executor && c.Role != event.Verifier:
		return no("run commands", "read and search the files instead")
	case c.Shell.Err != nil:
		return no("run what gd cannot follow: "+c.Shell.Err.Error(), "write it as plain Bash, one step to a call")
	case c.Shell.Moves != "":
		return no("move git's refs or discard work, as `git "+c.Shell.Moves+"` may",
			"leave the work in the tree: gd commits it after a person's go. For a throw-away repository, make a folder "+
				"with `mktemp -d`, and in a later call give its full path to `git -C`; never push")
	}
	for _, run := range c.Shell.GD {
		if audienceOf(run) != anyAgent {
			return no("run `gd "+run.Name+"`, which is the conductor's", report)
		}
	}
	return nil
}

// Resumed is the finding against a message to one of the line's agents.
func Resumed() rule.Finding {
	return rule.NoGrant.At("", "gd's agents take their whole brief from gd, and cannot be sent messages or resumed",
		"spawn a new one as `gd next` says; its brief holds what went wrong")
}

// MayRun judges the gd commands of a granted executor. current gives the plan of a command that names none.
func MayRun(w flow.World, it *flow.Item, s *flow.Shell, current func() doc.ID) []rule.Finding {
	for _, run := range s.GD {
		if run.Name != "red" || asksHelp(run) {
			continue
		}
		named := run.Args
		if !slices.Contains(named, string(it.ID)) {
			named = append(slices.Clip(named), string(current()))
		}
		for _, arg := range named {
			if id := doc.ID(arg); id != it.ID && w.Item(id).Kind != "" {
				return []rule.Finding{rule.RoleExceeded.At("", "this executor works on "+string(it.ID)+", not on "+arg, "run `"+flow.CommandLine("red", it.ID)+"`")}
			}
		}
		if findings := MayReplay(it); len(findings) > 0 && (hasFlag(run, "--replay") || run.Dynamic) {
			return findings
		}
	}
	return nil
}

// Blocks reports whether findings against a call stop it, or are only recorded.
func Blocks(w flow.World, findings []rule.Finding) bool {
	r, known := rule.Lookup(findings[0].Rule)
	return !known || r.Mode(w.Settings) == rule.Block
}
