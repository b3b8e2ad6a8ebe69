package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// By says how a decision came, and in what words.
type By struct {
	Channel view.Channel `json:"channel,omitempty"`
	Note    string       `json:"note,omitempty"`
}

// Seen names the card that a person decided on, with enough to show later what has changed since.
type Seen struct {
	Card   view.CardKind `json:"card"`
	Digest doc.Hash      `json:"digest"`
	// Hash is the plan's. Docs is set for a feature instead.
	Hash     doc.Hash `json:"sha256,omitempty"`
	Docs     *Docs    `json:"docs,omitempty"`
	Commands []string `json:"commands,omitempty"`
	// LastModel is the model that a spend card named for the last attempt, if that is a stronger one.
	LastModel route.Model `json:"last_model,omitempty"`
	// Patch is the kept diff of a merge card.
	Patch doc.Hash `json:"patch,omitempty"`
}

// Go is a person's go at scope, spend or merge.
type Go struct {
	Seen
	By
	Shares Shares `json:"shares,omitempty"`
	// Batch lists the plans of a card that covered several.
	Batch []doc.ID `json:"batch,omitempty"`
}

// Rejected is a card sent back with a note.
type Rejected struct {
	Seen
	By
	Remarks []view.Remark `json:"remarks,omitempty"`
	// Tasks are the plans that a feature's merge card has reopened. It counts against them, and not against the others.
	Tasks []doc.ID `json:"tasks,omitempty"`
}

// Answered settles one open question, as it was worded.
type Answered struct {
	ID       string   `json:"id"`
	Question doc.Hash `json:"question"`
	Answer   string   `json:"answer"`
	By
}

// Resolved ends an escalation. An override counts as approval of Hash.
type Resolved struct {
	Verb   view.Verb `json:"verb"`
	Hash   doc.Hash  `json:"sha256"`
	Shares Shares    `json:"shares,omitempty"`
	By
}

// Excused lets an item go on in spite of some drift, red checks, or CI.
type Excused struct {
	Paths []string `json:"paths,omitempty"`
	// Include takes Paths into the change. Without it they stay out.
	Include bool `json:"include,omitzero"`
	// Allowed says that Paths were refused to an executor, and are now for one to edit.
	Allowed bool `json:"allowed,omitzero"`
	// Checks are excused for as long as they are red without the change too.
	Checks []string `json:"checks,omitempty"`
	// CI is the content for which CI is knowingly skipped.
	CI doc.Hash `json:"ci,omitempty"`
	// LeftBy names another plan, or one of gd's commands, that left files behind in the tree. No person decided
	// this, so those in Left are excused only with exactly that content.
	LeftBy doc.ID `json:"left_by,omitempty"`
	Left   []File `json:"left,omitempty"`
	By
}

// Canceled ends an item for good.
type Canceled struct {
	Restored bool `json:"restored,omitzero"`
	By
}

// Disputed says that a station's last block was wrong. It unblocks nothing.
type Disputed struct {
	// Station is the plan gate if it is empty.
	Station rule.Station `json:"station,omitempty"`
	Rules   []rule.Name  `json:"rules"`
	By
}

// Incident records an escape against a landed item.
type Incident struct {
	// Revert is the commit that undid the item, where gd noticed one.
	Revert OID `json:"revert,omitempty"`
	// Key is set for one that another clone has recorded.
	Key string `json:"key,omitempty"`
	By
}

// Closed ends the item's open incidents.
type Closed struct {
	// Fix is the plan that landed to answer them.
	Fix doc.ID `json:"fix,omitempty"`
	// Reported says that another clone has closed them.
	Reported bool `json:"reported,omitzero"`
	By
}

// Repaired follows the valid part of a damaged ledger. What was set aside may have withdrawn a go, so no
// earlier go or grant counts.
type Repaired struct {
	SetAside string `json:"set_aside"`
}
