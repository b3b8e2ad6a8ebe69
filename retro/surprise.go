package retro

import (
	"slices"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/spc"
)

// A Corpus names the half of the plan corpus in which a surprise may belong.
type Corpus string

// The halves.
const (
	Bad  Corpus = "bad"  // a false positive: the gate passed it, and it failed verification
	Good Corpus = "good" // a false negative: the gate blocked it, and the block was disputed
)

// A Surprise is a version of a plan that the plan gate seems to have got wrong.
type Surprise struct {
	ID     string    `json:"id"`
	SHA256 gate.Hash `json:"sha256"`
	At     time.Time `json:"at"`
	Corpus Corpus    `json:"corpus"`
	// Why is what verification first found, or the disputed rules with the dispute's note.
	Why string `json:"why"`

	story gate.Story
}

func surprises(stories []gate.Story) []Surprise {
	found := []Surprise{}
	for _, s := range slices.Backward(stories) {
		surprise := Surprise{ID: s.ID, SHA256: s.Plan, At: s.At, story: s}
		switch {
		case s.Dispute != nil:
			surprise.Corpus, surprise.Why = Good, strings.Join(s.Dispute.Rules, ", ")+": "+s.Dispute.Note
		case outcome(s, gate.StationPlan) == spc.Pass && outcome(s, gate.StationVerify) == spc.Fail:
			surprise.Corpus, surprise.Why = Bad, "it failed verification"
			if faults := atVerify(s); len(faults) > 0 {
				surprise.Why = faults[0].Kind + ": " + faults[0].Text
			}
		default:
			continue
		}
		found = append(found, surprise)
	}
	return found
}

func atVerify(s gate.Story) []gate.Objection {
	return where(s.Objections, func(o gate.Objection) bool { return o.Station == gate.StationVerify })
}
