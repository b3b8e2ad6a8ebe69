package view

import "fmt"

// A DoubtKind is a family of doubts.
type DoubtKind string

// The doubts that come from running the tests. Package suspect names those that are read from the diff.
const (
	MutantSurvived DoubtKind = "mutant_survived"
	MissingName    DoubtKind = "missing_name"
	CodeUnproven   DoubtKind = "code_unproven"
	TestShared     DoubtKind = "test_shared"
	FileNotLanding DoubtKind = "file_not_landing"
	NotLoaded      DoubtKind = "not_loaded"
	// OutsidePlan is raised by gd recheck alone.
	OutsidePlan DoubtKind = "outside_plan"
)

// A Doubt is something about a change that is suspicious, but may be right.
type Doubt struct {
	Kind    DoubtKind `json:"kind"`
	Message string    `json:"message"`
	// Path and Line say where, if the doubt has a place.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitzero"`
}

func (d Doubt) String() string {
	switch {
	case d.Line > 0:
		return fmt.Sprintf("%s:%d: %s", d.Path, d.Line, d.Message)
	case d.Path != "":
		return d.Path + ": " + d.Message
	}
	return d.Message
}
