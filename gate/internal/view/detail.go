package view

import (
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A Mark says how an item fared at one station.
type Mark string

// The marks. A station that the item did not need is skipped, never passed.
const (
	Ahead   Mark = "ahead"
	Here    Mark = "here"
	Passed  Mark = "passed"
	Skipped Mark = "skipped"
	// Reported and NotKnown are for an item that another clone has landed, by what its receipt says, if it has one.
	Reported Mark = "reported"
	NotKnown Mark = "not_known"
)

// A Stop is one station on an item's route.
type Stop struct {
	Station rule.Station `json:"station"`
	Mark    Mark         `json:"mark"`
}

// A Verdict is a reviewer's or a verifier's sealed word.
type Verdict struct {
	// Title reads like "review APPROVE by sonnet · 3f9a1c2".
	Title string `json:"title"`
	Pass  bool   `json:"pass"`
	// Current is false for a verdict on content that has changed since.
	Current bool  `json:"current"`
	Rows    []Row `json:"rows"`
	// Reported marks what is only a receipt's word.
	Reported bool `json:"reported,omitzero"`
}

// A Detail is all that is known of one item.
type Detail struct {
	Item
	// Route has the ten stations in order.
	Route []Stop `json:"route"`
	// Shadow holds the findings of rules that block nothing.
	Shadow []rule.Finding `json:"shadow_failures,omitempty"`
	// Files are the absolute paths of the item's documents, the one to edit next first.
	Files []string `json:"files"`
	// Prose is the plan, or the feature's documents, for reading.
	Prose []Row `json:"prose"`
	// Verdicts come newest first.
	Verdicts []Verdict  `json:"verdicts,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	// Doubts are those of the last verification.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Diff is the change as it was last verified.
	Diff    string  `json:"diff,omitempty"`
	History []Entry `json:"history"`
}
