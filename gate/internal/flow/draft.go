package flow

import (
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Draft asks for the skeleton of a new item.
type Draft struct {
	Kind view.Kind
	ID   doc.ID
	// Tier is medium unless it is given.
	Tier    doc.Tier
	Request string
	// Feature and Task make the plan a task of a feature.
	Feature doc.ID
	Task    string
	// From is a spike to graduate. The plan inherits its base, so all of the spike's code is judged.
	From doc.ID
	// Fixes is a landed item whose incident the plan answers.
	Fixes doc.ID
}
