package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A Call is one tool call, as what it would do. The zero value does nothing that gd minds.
type Call struct {
	// Role is empty unless one of the line's agents makes the call. Spawn is the ID of the Spawn that started it,
	// and is empty if it started some other way.
	Role           event.Role
	Spawn, Session string
	// Model, if set, names the caller's model. It is asked only when the call writes an item's document.
	Model func() string

	// Edit is the absolute path of the file that an editing tool would change.
	Edit string
	// Writes and Reads are the files that any tool would change or read. Names are those given to a program that
	// may do either. Each may be nil.
	Writes, Reads, Names Files
	// Shell is set for a command line.
	Shell *Shell
	// External marks a tool that gd cannot see into, such as an MCP server's.
	External bool
	// Delegates says that the call starts or instructs another agent, and Resumes that this is one of the line's.
	Delegates, Resumes bool
	// Unhooks says that it may turn the host's hooks off, and Forges that it writes the host's record of the session.
	Unhooks, Forges bool
}

// Files is a set of files that may be known only by patterns. Targets are absolute paths.
type Files interface {
	// Hit reports whether one of them is the target or lies inside it.
	Hit(target string) bool
	// Reach also counts a folder that takes the target with it.
	Reach(target string) bool
}

// A Shell is what a command line would run.
type Shell struct {
	// Err says why the line cannot be followed to its end.
	Err error
	GD  []Command
	// Hook says that it runs gd-hook.
	Hook bool
	// Moves is a git command in it that moves a ref or discards work. Pins says that one moves a ref of gd's.
	Moves string
	Pins  bool
	// Keys is the text that it types into other terminals.
	Keys []string
}

// A Command is one run of gd.
type Command struct {
	Name string
	Args []string
	// Unknown says that Name is known only at run time, and Dynamic that some argument is.
	Unknown, Dynamic bool
}

func (c Command) has(flag string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}

// asksHelp is false wherever the word could be another flag's value, an operand, or be taken back.
func (c Command) asksHelp() bool {
	i := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "--help" || arg == "-h" })
	return i >= 0 && i == len(c.Args)-1 && !c.Dynamic &&
		!slices.ContainsFunc(c.Args[:i], func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// An audience is who a command of gd's is for, from the widest to the narrowest.
type audience int

const (
	anyAgent  audience = iota // reads the line, or proves something about the work
	conductor                 // moves an item on
	outward                   // reaches beyond the repository or wants a terminal, so the host's own prompt stays
	person
	unlisted
)

func (c Command) audience() audience {
	switch {
	case c.Unknown:
		return unlisted
	case c.asksHelp():
		return anyAgent
	}
	switch c.Name {
	case "go", "reject", "answer", "resolve", "excuse", "cancel":
		return person
	case "doctor":
		if c.has("--repair") {
			return person
		}
		return conductor
	case "check":
		if c.has("--from") || c.Dynamic {
			return conductor
		}
		return anyAgent
	case "", "help", "version", "status", "next", "brief", "log", "board", "cost", "rules", "schema", "red", "verify":
		return anyAgent
	case "init", "new", "wait", "branch", "rebase", "ci", "merge", "retro", "export", "dispute", "incident", "preflight", "audit":
		return conductor
	case "tui", "demo", "lane", "stage", "statusline", "completion", "install", "uninstall":
		return outward
	}
	return unlisted
}

// Known reports whether the line runs gd, and each time with a command that gd has. Routine says that all of them
// are an agent's daily work.
func Known(s *Shell) (known, routine bool) {
	if s == nil || len(s.GD) == 0 {
		return false, false
	}
	narrowest := slices.Max(lists.Map(s.GD, Command.audience))
	return narrowest < unlisted, narrowest <= conductor
}

// TakesUp lists the words that may name an item which the line's caller is moving on, and not just looking at.
func TakesUp(s *Shell) []doc.ID {
	var ids []doc.ID
	for _, run := range s.GD {
		if slices.Contains([]string{"next", "check", "verify", "wait"}, run.Name) {
			for _, arg := range run.Args {
				if id, err := doc.ParseID(arg); err == nil {
					ids = append(ids, id)
				}
			}
		}
	}
	return ids
}

// Acts reports whether the call can change anything.
func Acts(c Call) bool { return c.Edit != "" || c.Shell != nil || c.External || c.Delegates }

// Exceeds says why one of the line's agents may not make a call, whatever its plan says.
func Exceeds(c Call) []rule.Finding {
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
		return no("move git's refs or discard work, as `git "+c.Shell.Moves+"` may", "leave the work in the tree: gd commits it after a person's go")
	}
	for _, run := range c.Shell.GD {
		if run.audience() != anyAgent {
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
func (w World) MayRun(it *Item, s *Shell, current func() doc.ID) []rule.Finding {
	for _, run := range s.GD {
		if run.Name != "red" || run.asksHelp() {
			continue
		}
		named := run.Args
		if !slices.Contains(named, string(it.ID)) {
			named = append(slices.Clip(named), string(current()))
		}
		for _, arg := range named {
			if id := doc.ID(arg); id != it.ID && w.Item(id).Kind != "" {
				return []rule.Finding{rule.RoleExceeded.At("", "this executor works on "+string(it.ID)+", not on "+arg, "run `"+command("red", it.ID)+"`")}
			}
		}
		if findings := it.MayReplay(); len(findings) > 0 && (run.has("--replay") || run.Dynamic) {
			return findings
		}
	}
	return nil
}

// Blocks reports whether findings against a call stop it, or are only recorded.
func (w World) Blocks(findings []rule.Finding) bool {
	r, known := rule.Lookup(findings[0].Rule)
	return !known || r.Mode(w.Settings) == rule.Block
}
