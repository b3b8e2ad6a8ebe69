package retro

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

const checksumStart = "\n<!-- gd keeps this note up to date until you edit it: "

// withChecksum ends a note with a digest of its text, so that gd can tell later whether a person has edited it.
func withChecksum(note string) string {
	return fmt.Sprintf("%s%s%.6x -->\n", note, checksumStart, sha256.Sum256([]byte(note)))
}

func isUnedited(text string) bool {
	end := strings.LastIndex(text, checksumStart)
	return end >= 0 && withChecksum(text[:end]) == text
}

func (c Candidate) note(replay gate.Replay) string {
	const most = 10
	finding := func(f gate.Finding) string { return fmt.Sprintf("%s: %s", f.Rule, quote(f.Message)) }
	title := "passed the plan gate, and failed verification"
	happened := top(atVerify(c.story), most, func(o gate.Objection) string { return quote(o.Kind) + ": " + quote(o.Text) })
	triage := []string{
		"[ ] The plan was at fault, and a rule could have seen it: add the plan to the bad corpus, then write the rule.",
		"[ ] The plan was at fault, in a way that only a reviewer could see.",
		"[ ] The plan was sound, and the executor made the mistake. " + c.laterOutcome(),
	}
	if d := c.story.Dispute; d != nil {
		title = "was blocked by the plan gate, and the block was disputed"
		happened = append(top(c.story.Blocks, most, finding), "Disputed ("+d.Channel+"): "+quote(d.Note))
		triage = []string{
			"[ ] The rule was wrong: add the plan to the good corpus, then fix the rule.",
			"[ ] The rule was right, and the dispute was not.",
		}
	}
	today := []string{"It passes the plan."}
	if len(replay.Failures) > 0 {
		today = top(replay.Failures, most, func(f gate.Finding) string { return "It blocks by " + finding(f) })
	}
	today = append(today, top(replay.Shadow, most, func(f gate.Finding) string { return "In shadow, " + finding(f) })...)
	if !replay.Snapshot {
		today = append(today, "No snapshot of its time is kept, so paths and citations were judged against today's files.")
	}
	return "# " + quote(c.ID) + " " + title + "\n" + section("What happened", happened) + section("Today's gate", today) + section("Triage", triage)
}

// laterOutcome says what became of the plan afterwards. That is the ledger's only hint of whether the plan or the
// executor was at fault.
func (c Candidate) laterOutcome() string {
	switch {
	case outcome(c.story, gate.StationMerge) == spc.Pass:
		return "This same version landed later, which suggests so."
	case c.story.Abandoned:
		return "This version was amended or canceled instead of landing, which suggests not."
	}
	return "This version has not landed yet."
}
