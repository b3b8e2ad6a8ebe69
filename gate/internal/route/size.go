package route

import (
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A glob is counted by its shape, not by what it matches today, so that a plan's tier does not depend on the tree.
// Under the default routing, a wildcard makes a plan at least medium and a ** at least complex.
const (
	wildcardFiles  = 3
	recursiveFiles = 7
)

// tierForSize returns the first tier, from the declared one up, that has room for the plan's production files.
func tierForSize(plan doc.Plan, routing doc.Routing, settings doc.Settings) doc.Tier {
	files := Files{plan, settings.Tests}.CountProduction(plan.Manifest)
	for _, tier := range doc.Tiers() {
		if most := routing.Tiers[tier].MaxProductionFiles; doc.AtLeast(tier, plan.Complexity) && (most == 0 || files <= most) {
			return tier
		}
	}
	return doc.Architectural
}

// CountProduction counts the production files that manifest entries stand for. A rename is one file.
func (f Files) CountProduction(entries []doc.Entry) int {
	n := 0
	for _, e := range entries {
		for _, p := range doc.Alternatives(e.Path) {
			switch {
			case !f.IsProduction(p) && (e.To == "" || !f.IsProduction(e.To)):
			case strings.Contains(p, "**"):
				n += recursiveFiles
			case doc.IsGlob(p):
				n += wildcardFiles
			default:
				n++
			}
		}
	}
	return n
}
