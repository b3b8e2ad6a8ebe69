// Package rule holds every rule of the line and judges documents by them. It is pure: the tree that a rule
// looks at is handed in.
package rule

import (
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A Mode says what a rule's findings do.
type Mode = doc.Mode

// A blocking rule stops the item. A shadow rule only reports, until gd.json promotes it.
const (
	Block  = doc.Block
	Shadow = doc.Shadow
)

// A Rule is one named reason to refuse.
type Rule struct {
	Name    Name
	Station Station
	Why     string
	// Shadow marks a rule that blocks nothing by default.
	Shadow bool
	// Always marks a rule that no setting can turn to shadow, because it is never safe to go on when it fails.
	Always bool

	// check judges one valid document. A rule that is applied elsewhere has none.
	check func(*pass)
}

// At makes a finding of this rule.
func (r Rule) At(path, message, fix string) Finding {
	return Finding{Rule: r.Name, Path: path, Message: message, Fix: fix}
}

// Mode is what this rule's findings do under the given settings.
func (r Rule) Mode(settings doc.Settings) Mode {
	set, isSet := settings.Rules[string(r.Name)]
	switch {
	case r.Always:
		return Block
	case settings.Mode == Shadow:
		return Shadow
	case isSet:
		return set
	case r.Shadow:
		return Shadow
	}
	return Block
}

// All lists every rule: first those that judge documents, then those that judge what happened.
func All() []Rule { return slices.Concat(Documents(), chain) }

// Documents lists the rules that judge documents.
func Documents() []Rule {
	return slices.Concat([]Rule{DocUnreadable, SchemaInvalid}, anyDocumentRules, specRules, decomposeRules, designRules, planRules)
}

// Lookup finds a rule by its name.
func Lookup(name Name) (Rule, bool) {
	all := All()
	i := slices.IndexFunc(all, func(r Rule) bool { return r.Name == name })
	if i < 0 {
		return Rule{}, false
	}
	return all[i], true
}
