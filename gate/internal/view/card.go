package view

import (
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A CardKind names a decision that a person makes.
type CardKind string

// An item waits for one of the first eight cards. The person opens the others unasked.
const (
	ScopeCard      CardKind = "scope"
	SpendCard      CardKind = "spend"
	MergeCard      CardKind = "merge"
	QuestionCard   CardKind = "question"
	DriftCard      CardKind = "drift"
	FileCard       CardKind = "file" // files that an executor was refused
	EscalationCard CardKind = "escalation"
	ExcuseCard     CardKind = "excuse" // a check that is red without the change too, or CI that is not green
	IncidentCard   CardKind = "incident"
	DisputeCard    CardKind = "dispute"
	CancelCard     CardKind = "cancel"
)

// A Verb is one answer to a card.
type Verb string

// The answers. A card lists those that it takes.
const (
	Go       Verb = "go"
	Reject   Verb = "reject" // send back with a note
	Answer   Verb = "answer"
	Override Verb = "override"
	Revise   Verb = "revise"
	Simplify Verb = "simplify"
	LeaveOut Verb = "leave-out"
	Include  Verb = "include"
	Excuse   Verb = "excuse"
	Close    Verb = "close" // an incident, with no fix
	Dispute  Verb = "dispute"
	Cancel   Verb = "cancel"  // and keep the files
	Restore  Verb = "restore" // cancel, and put the files back
)

// A Choice is a verb as one card offers it.
type Choice struct {
	Verb  Verb   `json:"verb"`
	Label string `json:"label"`
	// NeedsNote marks a choice that is refused without the person's words.
	NeedsNote bool `json:"needs_note,omitzero"`
}

// A Subject ties a card to one item's content.
type Subject struct {
	ID     doc.ID   `json:"id"`
	Digest doc.Hash `json:"digest"`
}

// A Tone says how a line reads. The text always carries the meaning too.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Good    Tone = "good"
	Bad     Tone = "bad"
	Warning Tone = "warning"
	Muted   Tone = "muted"
	Code    Tone = "code" // a path or a command, to be shown whole
)

// A Text is one paragraph. It is the user's or a model's data, and may hold any character.
type Text struct {
	Text string `json:"text"`
	Tone Tone   `json:"tone,omitempty"`
}

// A Row is a label with its paragraphs. One with no paragraphs is a heading.
type Row struct {
	Label string `json:"label"`
	Texts []Text `json:"texts"`
}

// A Card is everything that a person is shown for one decision.
type Card struct {
	Kind     CardKind  `json:"kind"`
	Subjects []Subject `json:"subjects"`
	Title    string    `json:"title"`
	Rows     []Row     `json:"rows"`
	// Questions are those still open, on a question card.
	Questions []doc.Question `json:"questions,omitempty"`
	// Paths are the files that a drift or file card is about.
	Paths []string `json:"paths,omitempty"`
	// Diff is the change that the card is about, as a unified diff.
	Diff string `json:"diff,omitempty"`
	// Changes is what differs from the version that the person last decided on, as a unified diff.
	Changes string   `json:"changes,omitempty"`
	Choices []Choice `json:"choices"`
}

// Offers finds the card's choice for a verb.
func (c Card) Offers(verb Verb) (Choice, bool) {
	for _, choice := range c.Choices {
		if choice.Verb == verb {
			return choice, true
		}
	}
	return Choice{}, false
}

// String gives the title and rows as plain text that is safe to print.
func (c Card) String() string { return Visible(c.Title) + "\n" + Table(c.Rows) }

// Table lays rows out as plain text that is safe to print. Every line of a paragraph is indented, so that
// text from a plan cannot pass for a label.
func Table(rows []Row) string {
	width := 0
	for _, row := range rows {
		if len(row.Texts) > 0 {
			width = max(width, len(row.Label))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		label := Visible(row.Label)
		if len(row.Texts) == 0 {
			b.WriteString("\n" + label + "\n")
		}
		for _, text := range row.Texts {
			for line := range strings.SplitSeq(Visible(text.Text), "\n") {
				b.WriteString("  " + label + strings.Repeat(" ", max(width-len(label), 0)+2) + line + "\n")
				label = ""
			}
		}
	}
	return b.String()
}

// A Channel is the way by which a decision reached gd.
type Channel string

// The channels.
const (
	Dashboard Channel = "dashboard"
	Terminal  Channel = "terminal"
	Typed     Channel = "typed" // in Claude Code, confirmed from the transcript
	Agent     Channel = "agent" // may dispute a block, and nothing else
)

// A Decision is a person's answer to the card that they saw.
type Decision struct {
	Card     CardKind
	Subjects []Subject
	Verb     Verb
	Channel  Channel
	Note     string
	// Answers maps a question's id to its answer.
	Answers map[string]string
	// Paths narrows a decision to some of the card's files. Empty means all of them.
	Paths []string
	// Station picks the block that a dispute is about. Empty means the newest.
	Station rule.Station
}
