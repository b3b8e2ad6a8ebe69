package view

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// A Recheck is what gd found when it proved a range of commits again.
type Recheck struct {
	// Base and Head are the commits that the range names.
	Base string `json:"base"`
	Head string `json:"head"`
	Pass bool   `json:"pass"`
	// Changes has one entry for each receipt that the range adds, or this shard's part of them.
	Changes []Rechecked `json:"changes"`
	// Unplanned lists the commits that no receipt accounts for. Only the first shard has them.
	Unplanned []Unplanned `json:"unplanned"`
	// Failures are those that belong to no receipt.
	Failures []rule.Finding `json:"failures"`
	Notes    []string       `json:"notes,omitempty"`
}

// An Unplanned is a commit with no plan.
type Unplanned struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	// Why is set if the commit looks as if it had one.
	Why string `json:"why,omitempty"`
}

// Rechecked is one receipt. All but Reported is what gd has seen for itself.
type Rechecked struct {
	ID       doc.ID         `json:"id"`
	Kind     Kind           `json:"kind,omitempty"`
	Claim    string         `json:"claim"`
	Commits  []string       `json:"commits"`
	Pass     bool           `json:"pass"`
	Failures []rule.Finding `json:"failures"`
	Proved   []string       `json:"proved"`
	// NotProved says what gd could not check, or found to be other than the receipt has it.
	NotProved []string `json:"not_proved"`
	// Differs lists the files that are not as they were verified.
	Differs  []string   `json:"differs"`
	Doubts   []Doubt    `json:"doubts"`
	Evidence []Evidence `json:"evidence"`
	// Reported is the receipt's own word.
	Reported []Row `json:"reported"`
}
