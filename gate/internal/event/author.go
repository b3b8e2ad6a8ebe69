package event

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// Drafted says who is writing the item's documents. An empty field keeps its earlier value.
type Drafted struct {
	Author  route.Model `json:"author,omitempty"`
	Session string      `json:"session,omitempty"`
	// Fixes is the landed item whose incident this plan answers.
	Fixes doc.ID `json:"fixes,omitempty"`
	// Requested says that gd run is to write the plan from its request, and to mend it.
	Requested bool `json:"requested,omitzero"`
}

// Checked is the gate's word on one version of the item's documents. It also holds what a finished item shows
// of itself, so that nobody has to read a finished item's documents.
type Checked struct {
	// Hash is the plan's, or for a feature that of Docs. It is empty for a document that cannot be parsed.
	Hash doc.Hash `json:"sha256,omitempty"`
	// Docs is set for a feature only.
	Docs       *Docs          `json:"docs,omitempty"`
	Failures   []rule.Finding `json:"failures,omitempty"`
	Shadow     []rule.Name    `json:"shadow,omitempty"`
	Title      string         `json:"title,omitempty"`
	Tier       doc.Tier       `json:"tier,omitempty"`
	Prototype  bool           `json:"prototype,omitzero"`
	GroundedBy string         `json:"grounded_by,omitempty"`
	Feature    doc.ID         `json:"feature,omitempty"`
	Task       string         `json:"task,omitempty"`
	// Stations gives, for a feature, the station of each of Failures.
	Stations []rule.Station `json:"stations,omitempty"`
	// Upstream lists the stations that a task's feature had passed.
	Upstream []rule.Station `json:"upstream,omitempty"`
	// Dir is the checkout that the plan was judged against, relative to the main one.
	Dir string `json:"dir,omitempty"`
}

// Docs names one version of a feature's documents.
type Docs struct {
	Spec      doc.Hash `json:"spec,omitempty"`
	Decompose doc.Hash `json:"decompose,omitempty"`
	Design    doc.Hash `json:"design,omitempty"`
}

// Shares maps each task of a feature to a digest of what it stands on. A verdict or a go that holds them stays
// good for every task that a later edit leaves alone.
type Shares map[string]doc.Hash

// Graduated closes a spike whose code another plan has taken over.
type Graduated struct {
	To doc.ID `json:"to"`
}

// Inherited gives a plan the base of the spike that it graduates, or its own base back after a repair.
type Inherited struct {
	From doc.ID `json:"from"`
	Base
	Manifest []doc.Entry `json:"manifest"`
}
