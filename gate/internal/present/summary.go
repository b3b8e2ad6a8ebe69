package present

import (
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Unchecked is a change of which nothing has been proved again yet, so its commands are only reported too.
func Unchecked(r *receipt.Receipt) view.Rechecked {
	var told rows
	told.say("Commands", view.Plain, lists.Map(r.Commands, func(c receipt.Command) string {
		return runWords(event.Ran{Label: c.Label, Command: c.Command, OK: c.OK}).Text
	})...)
	if m := r.Mutants; m != nil {
		told.say("Mutants", view.Plain, ProbeWords(&event.Probe{Caught: m.Caught, Survived: m.Survived, Unbuilt: m.Unbuilt, TimedOut: m.TimedOut})...)
	}
	return view.Rechecked{ID: r.ID, Kind: r.Kind, Claim: r.Title, Reported: append(told, Reported(r)...)}
}

// Found gives what gd has seen for itself of one change.
func Found(c view.Rechecked) []view.Row {
	var r rows
	r.say("Claim", view.Plain, c.Claim)
	r.say("Failed", view.Bad, failureWords(c.Failures)...)
	r.say("Proved", view.Good, c.Proved...)
	r.say("Not proved", view.Warning, c.NotProved...)
	r.say("Doubts", view.Warning, lists.Map(c.Doubts, view.Doubt.String)...)
	return r
}

func failureWords(findings []rule.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, string(f.Rule)+": "+f.Message, "fix: "+f.Fix)
	}
	return lines
}

// Tally sums a recheck up in one line.
func Tally(r view.Recheck) string {
	failed := len(lists.Filter(r.Changes, func(c view.Rechecked) bool { return !c.Pass }))
	doubts := 0
	for _, c := range r.Changes {
		doubts += len(c.Doubts)
	}
	return fmt.Sprintf("%s, %d failed, %s; %s with no plan", plain.Count(len(r.Changes), "receipt"), failed, plain.Count(doubts, "doubt"), plain.Count(len(r.Unplanned), "commit"))
}

// Rest gives what a recheck says beside its changes.
func Rest(r view.Recheck) []view.Row {
	var rest rows
	rest.say("No plan", view.Warning, lists.Map(r.Unplanned, func(u view.Unplanned) string {
		return strings.TrimSuffix(event.OID(u.Commit).Short()+" "+u.Subject+" ("+u.Why+")", " ()")
	})...)
	rest.say("Failed", view.Bad, failureWords(r.Failures)...)
	rest.say("Note", view.Muted, r.Notes...)
	return rest
}

// Markdown is a recheck as a job's summary.
func Markdown(r view.Recheck) string {
	var page strings.Builder
	fmt.Fprintf(&page, "## gd recheck: %s\n\n%s.\n", passWord(r.Pass), Tally(r))
	for _, c := range r.Changes {
		writeChange(&page, c, ": "+passWord(c.Pass))
	}
	if rest := Rest(r); len(rest) > 0 {
		page.WriteString("\n### The range\n")
		writeRows(&page, rest)
	}
	return page.String()
}

// PullRequest is the summary of the first of all changes, before anybody has proved them again.
func PullRequest(changes []view.Rechecked, all int) string {
	var page strings.Builder
	page.WriteString("Nothing here has been proved again yet: `gd recheck` does that.\n")
	for _, c := range changes {
		writeChange(&page, c, "")
	}
	if left := all - len(changes); left > 0 {
		fmt.Fprintf(&page, "\nThere is no room for %s.\n", plain.Count(left, "more task"))
	}
	return page.String()
}

func passWord(pass bool) string {
	if pass {
		return "pass"
	}
	return "FAIL"
}

func writeChange(page *strings.Builder, c view.Rechecked, verdict string) {
	fmt.Fprintf(page, "\n### `%s`%s\n", c.ID, verdict)
	if writeRows(page, Found(c)); len(c.Reported) > 0 {
		page.WriteString("\nOnly reported, by the author's gd:\n")
		writeRows(page, c.Reported)
	}
}

// writeRows writes a code block, where text mentions nobody, links nowhere and closes no issue. No line of it starts
// with a user's words, so none can end the block, or pass for a trailer in a squash's message.
func writeRows(page *strings.Builder, all []view.Row) {
	const mostLines, mostChars = 40, 400
	if len(all) == 0 {
		return
	}
	page.WriteString("\n```text\n")
	for _, row := range all {
		label := row.Label
		for _, text := range row.Texts[:min(len(row.Texts), mostLines)] {
			fmt.Fprintf(page, "%-10s | %s\n", label, plain.Clip(OneLine(text.Text), mostChars))
			label = ""
		}
		if left := len(row.Texts) - mostLines; left > 0 {
			fmt.Fprintf(page, "%-10s | and %d more\n", "", left)
		}
	}
	page.WriteString("```\n")
}
