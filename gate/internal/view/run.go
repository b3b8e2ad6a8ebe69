package view

import (
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// An AtWork is an agent that gd has started, while it runs.
type AtWork struct {
	ID    doc.ID `json:"id"`
	Role  string `json:"role"`
	Model string `json:"model"`
	// Doing is its last action, such as "editing cart.go".
	Doing string    `json:"doing"`
	Since time.Time `json:"since"`
	USD   float64   `json:"usd"`
}

// A Budget is the most that gd run may spend, and what it has spent of that.
type Budget struct {
	Limit float64 `json:"limit_usd"`
	Spent float64 `json:"spent_usd"`
}

// Left is what may still be spent.
func (b Budget) Left() float64 { return max(b.Limit-b.Spent, 0) }

// A Need says what an item waits for, when gd run has no step to take on it.
type Need string

// The needs. With the first three, gd run exits 0.
const (
	NeedsNothing Need = "nothing" // it is done or canceled
	NeedsPerson  Need = "person"  // a decision
	NeedsTime    Need = "time"    // it is at work, or waits for something that is
	NeedsAuthor  Need = "author"  // the judgment of a session or of a person: its plan has to be written or mended
	NeedsHelp    Need = "help"    // it is parked, since trying again would do the same
	NeedsBudget  Need = "budget"
	NeedsHost    Need = "host" // Claude Code cannot work: no login, an outage, a usage limit
)

// IsStuck reports whether the item cannot go on by itself, or by a decision.
func (n Need) IsStuck() bool { return n != NeedsNothing && n != NeedsPerson && n != NeedsTime }

// A RunItem is where gd run has got with one item.
type RunItem struct {
	ID      doc.ID `json:"id"`
	State   State  `json:"state"`
	Summary string `json:"summary"`
	Needs   Need   `json:"needs"`
	// Next says what to do about it. It is empty for a finished item.
	Next string `json:"next"`
	// USD is all that the item has cost, at list prices. LowerBound says that some of that is not known.
	USD        float64 `json:"usd"`
	LowerBound bool    `json:"lower_bound,omitzero"`
	// Working says that this runner has an agent or a job at work on it, and Stopped that a person has stopped it.
	Working bool `json:"-"`
	Stopped bool `json:"-"`
}

// A RunState is where gd run stands.
type RunState struct {
	// Pass says that every item is finished, waits for a person, or is at work.
	Pass   bool      `json:"pass"`
	Budget Budget    `json:"budget"`
	Items  []RunItem `json:"items"`
	Paused bool      `json:"paused,omitzero"`
	// Outage says why no agent can be started, and Until when gd tries again.
	Outage string    `json:"outage,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}
