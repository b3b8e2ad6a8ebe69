package retro

import (
	"context"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate"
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
	if c.Triaged = mined && !isUnedited(old); err != nil || c.Triaged {
		return err
	}
	_, there, err := plan.read()
	if err == nil && !mined && !there {
		_, err = plan.update(string(replay.Plan))
	}
	if err == nil {
		_, err = note.update(withChecksum(c.note(replay)))
	}
	return err
}

func ruleNames(findings []gate.Finding) []string {
	names := []string{}
	for _, f := range findings {
		names = append(names, string(f.Rule))
	}
	return slices.Compact(names)
}
