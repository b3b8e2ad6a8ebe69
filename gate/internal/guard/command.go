package guard

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

func hasFlag(c flow.Command, flag string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}

// asksHelp is false wherever the word could be another flag's value, an operand, or be taken back.
func asksHelp(c flow.Command) bool {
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

func audienceOf(c flow.Command) audience {
	switch {
	case c.Unknown:
		return unlisted
	case asksHelp(c):
		return anyAgent
	}
	switch c.Name {
	case "go", "reject", "answer", "resolve", "excuse", "cancel", "recheck": // which runs commands that have no go here
		return person
	case "doctor":
		if hasFlag(c, "--repair") {
			return person
		}
		return conductor
	case "check":
		if hasFlag(c, "--from") || c.Dynamic {
			return conductor
		}
		return anyAgent
	case "", "help", "version", "status", "next", "brief", "diff", "log", "board", "cost", "rules", "schema", "red", "verify":
		return anyAgent
	case "init", "new", "wait", "branch", "rebase", "ci", "merge", "retro", "export", "dispute", "incident", "preflight", "audit":
		return conductor
	case "tui", "demo", "run", "import", "lane", "stage", "statusline", "completion", "install", "uninstall":
		return outward
	}
	return unlisted
}

// Known reports whether the line runs gd, and each time with a command that gd has. Routine says that all of them
// are an agent's daily work.
func Known(s *flow.Shell) (known, routine bool) {
	if s == nil || len(s.GD) == 0 {
		return false, false
	}
	narrowest := slices.Max(lists.Map(s.GD, audienceOf))
	return narrowest < unlisted, narrowest <= conductor
}

// TakesUp lists the words that may name an item which the line's caller is moving on, and not just looking at.
func TakesUp(s *flow.Shell) []doc.ID {
	var ids []doc.ID
	for _, run := range s.GD {
		if slices.Contains([]string{"next", "check", "verify", "wait"}, run.Name) {
			ids = append(ids, Mentions(&flow.Shell{GD: []flow.Command{run}})...)
		}
	}
	return ids
}

// Mentions lists the words of a line's gd commands that may name an item.
func Mentions(s *flow.Shell) []doc.ID {
	var ids []doc.ID
	for _, run := range s.GD {
		for _, arg := range run.Args {
			if id, err := doc.ParseID(arg); err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
