// Package rule holds every rule of the line and judges documents by them. It is pure: the tree that a rule
// looks at is handed in.
package rule

// A Mode says what a rule's findings do.
type Mode string

// A blocking rule stops the item. A shadow rule only reports, until gd.json promotes it.
const (
	Block  Mode = "block"
	Shadow Mode = "shadow"
)

// A Rule is one named reason to say no.
type Rule struct {
	Name    Name
	Station Station
	Why     string
	// Shadow marks a rule that blocks nothing by default.
	Shadow bool
}

// At makes a finding of this rule.
func (r Rule) At(path, message, fix string) Finding {
	return Finding{Rule: r.Name, Path: path, Message: message, Fix: fix}
}
