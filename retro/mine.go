package retro

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A Candidate is a surprise, written out as a possible case for the plan corpus.
type Candidate struct {
	Surprise
	// Plan and Note are the paths of its two files. Both are empty if the draft was not JSON or has been lost.
	Plan string `json:"plan"`
	Note string `json:"note"`
	// Today names the rules by which the gate would block it now.
	Today []string `json:"blocked_today_by"`
	// Triaged says that someone has edited the note, so gd no longer writes it.
	Triaged bool `json:"triaged"`
}

// Mine writes each surprise to .planning/surprise/bad or good: the plan as it was, and beside it a note on what
// happened and what today's gate does. A plan is written once, so it can be edited, moved or deleted. A note is kept
// up to date until someone edits it.
func Mine(ctx context.Context, line *gate.Line) ([]Candidate, error) {
	h, err := history(ctx, line)
	if err != nil {
		return nil, err
	}
	found := surprises(h.Plans)
	stories := make([]gate.Story, len(found))
	for i, s := range found {
		stories[i] = s.story
	}
	replays, err := line.Replay(ctx, "", stories...)
	if err != nil {
		return nil, err
	}
	candidates, seen := []Candidate{}, map[string]bool{}
	for i, s := range found {
		c := Candidate{Surprise: s, Today: ruleNames(replays[i].Failures)}
		if len(replays[i].Plan) > 0 {
			name := fmt.Sprintf("surprise/%s/%s-%.8s", s.Corpus, s.ID, s.SHA256)
			if seen[name] { // one version, blocked and disputed twice
				continue
			}
			seen[name] = true
			if err := c.write(fileOf(line, name+".json"), fileOf(line, name+".md"), replays[i]); err != nil {
				return nil, err
			}
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}

func (c *Candidate) write(plan, note file, replay gate.Replay) error {
	c.Plan, c.Note = plan.path(), note.path()
	old, mined, err := note.read()
	if c.Triaged = mined && !sealed(old); err != nil || c.Triaged {
		return err
	}
	_, there, err := plan.read()
	if err == nil && !mined && !there {
		_, err = plan.update(string(replay.Plan))
	}
	if err == nil {
		_, err = note.update(seal(c.note(replay)))
	}
	return err
}

const sealStart = "\n<!-- gd keeps this note up to date until you edit it: "

// seal ends a note with a digest of its text, by which gd tells its own words from a person's.
func seal(note string) string {
	return fmt.Sprintf("%s%s%.6x -->\n", note, sealStart, sha256.Sum256([]byte(note)))
}

func sealed(text string) bool {
	end := strings.LastIndex(text, sealStart)
	return end >= 0 && seal(text[:end]) == text
}

func (c Candidate) note(replay gate.Replay) string {
	const most = 10
	finding := func(f gate.Finding) string { return fmt.Sprintf("%s: %s", f.Rule, quote(f.Message)) }
	title := "passed the plan gate, and failed verification"
	happened := top(atVerify(c.story), most, func(o gate.Objection) string { return quote(o.Kind) + ": " + quote(o.Text) })
	triage := []string{
		"[ ] The plan was at fault, and a rule could have seen it: add the plan to the bad corpus, then write the rule.",
		"[ ] The plan was at fault, in a way that only a reviewer could see.",
		"[ ] The plan was sound, and the executor slipped. " + c.sequel(),
	}
	if d := c.story.Dispute; d != nil {
		title = "was blocked by the plan gate, and the block was disputed"
		happened = append(top(c.story.Blocks, most, finding), "Disputed ("+d.Channel+"): "+quote(d.Note))
		triage = []string{
			"[ ] The rule was wrong: add the plan to the good corpus, then mend the rule.",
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

// sequel is the one hint that the ledger has on whose fault a failure was.
func (c Candidate) sequel() string {
	switch {
	case outcome(c.story, gate.StationMerge) == spc.Pass:
		return "This same version landed later, which suggests so."
	case c.story.Abandoned:
		return "This version was amended or canceled instead of landing, which suggests not."
	}
	return "This version has not landed yet."
}

func ruleNames(findings []gate.Finding) []string {
	names := []string{}
	for _, f := range findings {
		names = append(names, string(f.Rule))
	}
	return slices.Compact(names)
}
