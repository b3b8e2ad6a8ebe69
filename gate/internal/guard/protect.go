package guard

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// Protected holds what agents are checked against. Its paths are absolute.
type Protected struct {
	Ledger, Key, Refs string
	Settings          []string
	// Recorded reports whether an item has a ledger.
	Recorded func(doc.ID) bool
}

// Forbidden says why no agent at all may make a call. No setting lifts it.
func Forbidden(c flow.Call, g Protected) []rule.Finding {
	if findings := actsAsPerson(c.Shell, g); len(findings) > 0 {
		return findings
	}
	no := func(what, fix string) []rule.Finding {
		return []rule.Finding{rule.StateProtected.At("", "no agent may "+what, fix)}
	}
	switch {
	case hit(c.Writes, g.Ledger):
		return no("write .planning/ledger", "gd's own commands write it; if it is damaged, a person runs `gd doctor --repair`")
	case hit(c.Writes, g.Key), hit(c.Reads, g.Key), hit(c.Names, g.Key):
		return no("read or write the ledger's key", "leave it out; `gd log` shows what the ledger holds")
	case hit(c.Writes, g.Refs), c.Shell != nil && c.Shell.Pins:
		return no("change refs/gd, which holds the plans' snapshots", "`gd rebase ID` takes a new one, and gd removes them when a plan ends")
	case c.Forges:
		return no("write the session's transcript, from which gd learns who said what", "leave it to the host")
	}
	return nil
}

func actsAsPerson(s *flow.Shell, g Protected) []rule.Finding {
	no := func(what string) []rule.Finding {
		return []rule.Finding{rule.HumanOnly.At("", what, "say what is waiting and end your turn; the person decides in `gd tui` or their own terminal")}
	}
	if s == nil {
		return nil
	}
	for _, run := range s.GD {
		switch {
		case audienceOf(run) == person:
			return no("only a person runs `gd " + strings.Replace(run.Name, "doctor", "doctor --repair", 1) + "`")
		case run.Name == "tui" && slices.ContainsFunc(s.Keys, func(keys string) bool { return !strings.HasSuffix(strings.TrimSpace(keys), "tui") }):
			return no("only a person presses keys in `gd tui`")
		}
	}
	for line := range strings.Lines(strings.Join(s.Keys, "\n")) {
		if id, ok := ParseGo(line); ok && (id == "" || g.Recorded(id)) { // "go test" is for a shell
			return no("only a person types a go")
		}
	}
	if s.Hook {
		return no("only the host runs gd-hook")
	}
	return nil
}

// NeedsAsking says why a call has to be put to the person: it may be harmless, and may undo the line's checks.
func NeedsAsking(c flow.Call, g Protected) []rule.Finding {
	ask := func(r rule.Rule, what string) []rule.Finding {
		return []rule.Finding{r.At("", what, "only a person allows that")}
	}
	runs := func(is func(flow.Command) bool) bool { return c.Shell != nil && slices.ContainsFunc(c.Shell.GD, is) }
	switch {
	case reach(c.Writes, filepath.Join(g.Ledger, "any.jsonl")), hit(c.Names, g.Ledger):
		return ask(rule.StateProtected, "this may remove or change .planning/ledger, the only record of gd's reviews and gos")
	case reach(c.Writes, g.Key), reach(c.Reads, g.Key):
		return ask(rule.StateProtected, "this may read or remove the key of gd's ledger")
	case c.Unhooks, runs(func(run flow.Command) bool { return run.Name == "uninstall" && !asksHelp(run) }):
		return ask(rule.StateProtected, "this may turn gd's hooks off")
	case runs(func(run flow.Command) bool { return run.Unknown || run.Name == "doctor" && run.Dynamic }):
		return ask(rule.HumanOnly, "this runs a gd command that is known only at run time, and may be a person's")
	case c.Shell != nil && slices.ContainsFunc(c.Shell.Keys, pressesGo):
		return ask(rule.HumanOnly, "these keys would give a go if the terminal shows `gd tui`")
	}
	for _, file := range g.Settings {
		if hit(c.Writes, file) || hit(c.Names, file) {
			return ask(rule.StateProtected, "this may change .planning/"+filepath.Base(file)+", which sets what gd checks")
		}
	}
	return nil
}

func pressesGo(keys string) bool {
	keys = strings.Join(strings.Fields(keys), "")
	return strings.Contains(keys, "g") && strings.Trim(keys, "gyjk") == ""
}

func hit(files flow.Files, target string) bool   { return files != nil && files.Hit(target) }
func reach(files flow.Files, target string) bool { return files != nil && files.Reach(target) }

// ParseGo reports whether a prompt is just "go", "go ahead" or "go ID", in any case and with or without a full stop.
// It gives the id if it has one.
func ParseGo(prompt string) (id doc.ID, ok bool) {
	words := strings.Fields(strings.ToLower(strings.TrimRight(strings.TrimSpace(prompt), ".!")))
	switch {
	case len(words) == 0 || len(words) > 2 || words[0] != "go":
		return "", false
	case len(words) == 1 || words[1] == "ahead":
		return "", true
	}
	id, err := doc.ParseID(words[1])
	return id, err == nil
}

// ParseAnswer gives the answer that a prompt is to a question, or is empty. It has to start with "answer:", unless it is
// the first since the question was shown. A number picks an option. A question, a command or a go answers nothing.
func ParseAnswer(prompt string, options []string, first bool) string {
	text := strings.TrimSpace(prompt)
	if label, rest, _ := strings.Cut(text, ":"); strings.EqualFold(label, "answer") {
		text = strings.TrimSpace(rest)
	} else if _, isGo := ParseGo(text); !first || isGo || strings.HasSuffix(text, "?") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!") {
		return ""
	}
	if n, err := strconv.Atoi(strings.TrimSuffix(text, ".")); err == nil && n >= 1 && n <= len(options) {
		return options[n-1]
	}
	return text
}
