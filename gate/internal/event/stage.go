package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Moved is one move of a staged task, on one version of its plan.
type Moved struct {
	Kind view.MoveKind `json:"kind"`
	Hash doc.Hash      `json:"sha256"`
	Post view.Post     `json:"post"`
	Who  view.Identity `json:"who"`
	To   view.Stage    `json:"to"`
	// Content is what gd verified for a done.
	Content    doc.Hash     `json:"content,omitempty"`
	SelfReview bool         `json:"self_review,omitzero"`
	Sweep      *view.Sweep  `json:"sweep,omitempty"`
	Bounce     *view.Bounce `json:"bounce,omitempty"`
}

// Unmoved records the blocker of a move that failed its gate.
type Unmoved struct {
	Kind    view.MoveKind `json:"kind"`
	Who     view.Identity `json:"who"`
	Blocker rule.Finding  `json:"blocker"`
}

// Mirrored says what gd read back from a GitHub Project after setting a task's Status. It stands in the feature's
// ledger, since a task has an item there before it has a plan.
type Mirrored struct {
	Task   string     `json:"task"`
	Item   string     `json:"item"`
	Status view.Stage `json:"status"`
}
