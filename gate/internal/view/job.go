package view

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A JobKind names slow work that gd does itself. Each is also a command.
type JobKind string

// The jobs.
const (
	RedJob    JobKind = "red"
	VerifyJob JobKind = "verify"
	CIJob     JobKind = "ci"
	MergeJob  JobKind = "merge"
	BranchJob JobKind = "branch"
	RebaseJob JobKind = "rebase"
)

// A Job asks for slow work on some items. Several are one batch for verify, and taken in turn otherwise.
type Job struct {
	Kind JobKind
	IDs  []doc.ID
	// Replay makes a red job set the production change aside.
	Replay bool
	// Wait makes a ci job ask again for as long as CI is pending.
	Wait bool
	// Subject replaces the request as the first line of a commit that the job makes. Further lines replace the claim.
	Subject string
	// Wake tells the item's session when the job ends, as a job that follows a decision must.
	Wake bool
	// IfDue skips the job if, by the time that its turn comes, it is no longer the item's next step.
	IfDue bool
	// Progress, if set, hears what the job is doing now.
	Progress func(doing string)
}

// An Outcome is the gate's answer for one item. A refusal is an outcome that does not pass.
type Outcome struct {
	ID             doc.ID         `json:"id"`
	Pass           bool           `json:"pass"`
	Failures       []rule.Finding `json:"failures"`
	ShadowFailures []rule.Finding `json:"shadow_failures"`
	// Notes say what was done.
	Notes []string `json:"notes,omitempty"`
	// Evidence holds the commands that were run.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Doubts are what a verification found suspicious. They are nil for any other job.
	Doubts []Doubt `json:"doubts,omitzero"`
	// Then is work that a decision has made due, for the caller to run at once.
	Then *Job `json:"-"`
}

// Yes is an outcome that passes.
func Yes(id doc.ID, notes ...string) Outcome {
	return Outcome{ID: id, Pass: true, Failures: []rule.Finding{}, ShadowFailures: []rule.Finding{}, Notes: notes}
}

// No is an outcome that is refused for these reasons.
func No(id doc.ID, failures ...rule.Finding) Outcome {
	return Outcome{ID: id, Failures: failures, ShadowFailures: []rule.Finding{}}
}

// Evidence is one command that gd ran.
type Evidence struct {
	// Label says what the run shows, as in "RED A1", "GREEN A1" or "check lint".
	Label   string `json:"label"`
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	// OK reports whether the command did what was wanted of it, which for RED is to fail.
	OK     bool   `json:"ok"`
	Output string `json:"output"`
	// Reported marks what is only a receipt's word. It has no output.
	Reported bool `json:"reported,omitzero"`
}

// Checked is the outcome of judging an item's documents, with the route that they earn.
type Checked struct {
	Outcome
	Kind Kind     `json:"kind"`
	Hash doc.Hash `json:"sha256"`
	// Tier is the declared one, raised to the size floor.
	Tier           doc.Tier `json:"tier"`
	Prototype      bool     `json:"prototype"`
	VerifyRequired bool     `json:"verify_required"`
	Route          Route    `json:"route"`
}

// A Route names the model for each role. One that the plan has no use for is empty.
type Route struct {
	Executor string `json:"executor"`
	Reviewer string `json:"reviewer"`
	Verifier string `json:"verifier"`
}
