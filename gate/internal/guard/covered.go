package guard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/plain"
)

// The functions in this file say what a spend go covers, so that the person is not asked for it again, and what an
// agent with nobody to ask is held to.

// HasGo reports whether an executor was started under a person's go, and not as a spike or by shadow mode.
func HasGo(it *flow.Item, spawn event.Spawned) bool {
	return spawn.Grant != nil && !spawn.Grant.Unapproved && !it.Route.Prototype
}

// IsApproved reports whether a line is exactly one of the commands on the plan's spend card, run where gd runs it.
func IsApproved(w flow.World, it *flow.Item, s *flow.Shell) bool {
	root := w.Abs(w.Dir(it))
	line, inRoot := strings.TrimSuffix(strings.TrimSpace(s.Line), " 2>&1"), s.Dir == root
	for _, cd := range []string{flow.Quoted(root), "'" + root + "'", `"` + root + `"`} {
		if rest, ok := strings.CutPrefix(line, "cd "+cd+" && "); ok && (cd == flow.Quoted(root) || !strings.ContainsAny(root, "'\"$`\\")) {
			line, inRoot = rest, true
		}
	}
	return inRoot && slices.Contains(approved(w, it), line)
}

// approved leaves out the card's commands that are gd's alone to run: the setup, and CI.
func approved(w flow.World, it *flow.Item) []string {
	commands := lists.AppendNew(it.Plan.Value.Commands(), w.TaskCommand(it), w.Settings.Format)
	for _, check := range w.Settings.Checks {
		if check.Cwd != "" {
			check.Run = "cd " + flow.Quoted(check.Cwd) + " && " + check.Run
		}
		commands = lists.AppendNew(commands, check.Run)
	}
	return lists.Filter(commands, func(c string) bool { return c != "" && !it.Route.Prototype })
}

// Unattended judges the command line of an agent that gd started. allow says that gd vouches for it. One that only
// reads is left to the host, which knows what its user lets be read. mayEdit judges a change to a path as it was written.
func Unattended(w flow.World, it *flow.Item, spawn event.Spawned, s flow.Shell, mayEdit func(path string) bool) (allow bool, findings []rule.Finding) {
	// A model likes to cut a long output short.
	if cut := regexp.MustCompile(`( 2>&1)? *\| *(head|tail)( -n)? -?\d+\s*$`).FindStringIndex(s.Line); cut != nil {
		s.Line, s.Plain = s.Line[:cut[0]], s.Plain[:max(len(s.Plain)-1, 0)]
	}
	vouched := func(words []string) bool {
		return words[0] == "gd" || slices.ContainsFunc(w.Settings.Run.Allow, func(pattern string) bool { return matches(pattern, words) }) ||
			spawn.Role == event.Executor && movesOwnFiles(words, mayEdit)
	}
	all := func(holds func([]string) bool) bool {
		return len(s.Plain) > 0 && !slices.ContainsFunc(s.Plain, func(words []string) bool { return !holds(words) })
	}
	switch {
	case IsApproved(w, it, &s), all(vouched):
		return true, nil
	case all(func(words []string) bool { return reads(words) || words[0] == "gd" }):
		return false, nil
	}
	return false, []rule.Finding{rule.RoleExceeded.At("", "with nobody to ask, the "+string(spawn.Role)+" may run only the approved commands, gd's, and those that read",
		fmt.Sprintf("run one of these as it stands, alone on its line, from %s: %s. If the plan cannot work without another, start your report with `CANNOT BE DONE:` and name it; a person can add it to run.allow in gd.json",
			w.Abs(w.Dir(it)), plain.Join(lists.Map(approved(w, it), func(c string) string { return "`" + c + "`" }), ", ")))}
}

func matches(pattern string, words []string) bool {
	want := strings.Fields(pattern)
	if n := len(want) - 1; want[n] == "*" {
		return len(words) >= n && slices.Equal(words[:n], want[:n])
	}
	return slices.Equal(words, want)
}

// movesOwnFiles reports whether a command does to the manifest's files what no editing tool can.
func movesOwnFiles(words []string, mayEdit func(path string) bool) bool {
	operands := words[1:]
	switch {
	case words[0] == "rm" && len(words) > 1 && words[1] == "-f", words[0] == "chmod" && len(words) > 1 && words[1] == "+x":
		operands = words[2:]
	case words[0] != "rm" && words[0] != "mv":
		return false
	}
	return len(operands) > 0 && !slices.ContainsFunc(operands, func(path string) bool { return strings.HasPrefix(path, "-") || doc.IsGlob(path) || !mayEdit(path) })
}

// reads reports whether a command changes nothing and runs nothing else.
func reads(words []string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		})
	}
	switch words[0] {
	case "cd", "pwd", "ls", "cat", "head", "tail", "wc", "grep", "cut", "tr", "nl", "diff", "cmp", "stat", "echo", "which", "true":
		return true
	case "rg":
		return !has("--pre", "--hostname-bin")
	case "find":
		return !has("-exec", "-ok", "-delete", "-fprint", "-fls")
	case "sort":
		return !slices.ContainsFunc(words[1:], func(word string) bool { return strings.Trim(word, "-nru") != "" && strings.HasPrefix(word, "-") })
	case "sed":
		return len(words) > 2 && words[1] == "-n" && regexp.MustCompile(`^\d+(,\d+)?p$`).MatchString(words[2]) && !slices.ContainsFunc(words[3:], func(word string) bool { return strings.HasPrefix(word, "-") })
	case "git":
		return len(words) > 1 && slices.Contains([]string{"status", "diff", "log", "show", "grep", "ls-files", "blame", "rev-parse"}, words[1]) && !has("--out", "-O", "--op", "--ext")
	}
	return false
}
