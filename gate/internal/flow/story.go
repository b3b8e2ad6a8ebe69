package flow

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/spc"
)

// The types in this file describe a finished unit. Package measure fills them in.

// A Story is a unit, with what was said of it on its way down the line.
type Story struct {
	spc.Unit
	Feature doc.ID
	// Plan names the kept version that stands for the unit: of a run of blocked drafts, the one that was disputed,
	// or else the last. It is empty for a draft that was not JSON.
	Plan       doc.Hash
	GroundedBy string
	// Blocks are the findings against its drafts, the newest of each rule.
	Blocks []rule.Finding
	// Shadow names the shadow rules that it broke when its first executor started, or else when it was last judged.
	Shadow []string
	// Objections are what was held against it at review and later, oldest first.
	Objections []Objection
	// Paths are the production entries of the manifest that its executor was granted.
	Paths   []string
	Dispute *Dispute
}

// An Objection is one thing that a judge, a person or gd's own verification held against a unit.
type Objection struct {
	Station rule.Station `json:"station"`
	// Kind is a rule's name, a review's failed check, or the class that a judge gave.
	Kind string `json:"kind"`
	// Source and Text may be a model's words.
	Source string `json:"source,omitempty"`
	Text   string `json:"text"`
}

// A Dispute is someone's word that a block was wrong.
type Dispute struct {
	Rules   []string `json:"rules"`
	Channel string   `json:"channel"`
	Note    string   `json:"note"`
}
