package screen

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
)

// tailLines is how much of a failing command's output is shown.
const tailLines = 20

// Outcome prints the gate's answer for one item: its verdict, what was run, and each finding with its fix.
func (s *Screen) Outcome(what string, o gate.Outcome) {
	s.Line(passOrFail(o.Pass), In(Strong, "%s", o.ID), In(gate.ToneMuted, "%s", what))
	s.Evidence(o.Evidence, !o.Pass)
	s.Notes(o.Notes)
	s.Doubts(o.Doubts)
	s.Findings(o.Failures)
	s.ShadowFindings(o.ShadowFailures)
}

// Notes prints what was done, under the line that it belongs to.
func (s *Screen) Notes(notes []string) {
	for _, note := range notes {
		s.indented(2, gate.TonePlain, note)
	}
}

// Doubts prints what is suspicious about a change.
func (s *Screen) Doubts(doubts []gate.Doubt) {
	for _, d := range doubts {
		s.indented(2, gate.ToneWarning, "doubt: "+d.String())
	}
}

// Findings prints findings that block. It leaves out a fix that only repeats one of the steps printed beside them.
func (s *Screen) Findings(findings []gate.Finding, beside ...gate.Step) {
	findings = slices.Clone(findings)
	for i, f := range findings {
		if slices.ContainsFunc(beside, func(step gate.Step) bool { return repeats(f, step) }) {
			findings[i].Fix = ""
		}
	}
	s.findings(findings, gate.ToneBad, "")
}

// ShadowFindings prints findings that block nothing.
func (s *Screen) ShadowFindings(findings []gate.Finding) {
	s.findings(findings, gate.ToneWarning, "(shadow)")
}

// findings prints a fix only once when consecutive findings have the same rule and fix.
func (s *Screen) findings(findings []gate.Finding, tone gate.Tone, mark string) {
	for i, f := range findings {
		s.put("  ")
		s.Line(In(tone, "%s", f.Rule), In(gate.ToneMuted, "%s", mark), In(gate.ToneCode, "%s", f.Path))
		s.indented(4, gate.TonePlain, f.Message)
		if last := i+1 == len(findings) || findings[i+1].Rule != f.Rule || findings[i+1].Fix != f.Fix; last && f.Fix != "" {
			s.put("    " + s.paint(gate.ToneMuted, "fix:") + " " + s.hang(9, gate.TonePlain, gate.Visible(f.Fix)) + "\n")
		}
	}
}

// Evidence prints the commands that gd ran, and if asked the end of the output of those that went wrong.
func (s *Screen) Evidence(runs []gate.Evidence, tails bool) {
	for _, run := range runs {
		mark, exit := In(gate.ToneGood, "✓"), gate.Text{}
		if !run.OK {
			mark, exit = In(gate.ToneBad, "✗"), In(gate.ToneMuted, "(exit %d)", run.Exit)
		}
		s.put("  ")
		s.Line(mark, Plain("%s", run.Label), In(gate.ToneCode, "%s", run.Command), exit)
		if output := strings.TrimSpace(gate.Visible(run.Output)); tails && !run.OK && output != "" {
			lines := strings.Split(output, "\n")
			for _, line := range lines[max(len(lines)-tailLines, 0):] {
				s.put("    " + s.paint(gate.ToneMuted, "│") + " " + line + "\n")
			}
		}
	}
}

// Card prints all of a card but its diffs.
func (s *Screen) Card(card gate.Card) {
	s.Line(In(Strong, "%s", card.Title))
	s.Rows(card.Rows)
	s.Line()
}

func (s *Screen) indented(by int, tone gate.Tone, text string) {
	s.put(strings.Repeat(" ", by) + s.hang(by, tone, gate.Visible(text)) + "\n")
}
