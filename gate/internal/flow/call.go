package flow

import (
	"github.com/gated-downshift/gd/gate/internal/event"
)

// The types in this file describe a tool call. Package guard judges it.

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
	// MovesIn lists the folders in which all such commands act, and is empty unless each is known.
	MovesIn []string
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
