// Package route decides a plan's tier, which models work on it, and whether a model must verify it. It is pure.
package route

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// A Route is the way that one plan, or one feature's split, goes down the line.
type Route struct {
	Tier doc.Tier
	// Raised is set if the plan has too many files for its declared tier, so that Tier is higher.
	Raised bool
	// Bumped is set if the plan got a stronger executor because its warrant is weak.
	Bumped     bool
	Prototype  bool
	SkipReview bool
	Executor   Model
	// Reviewers and Verifiers are in order of preference.
	Reviewers, Verifiers []Model
	// VerifyReasons says, for people, why a model must verify. It is empty if no model has to.
	VerifyReasons []string
	// Waivable is set if a reviewer's waiver lifts every one of those reasons.
	Waivable bool
	// Visual is set if the verifier must look at a running page.
	Visual bool
	// Files tells the plan's tests from its production code.
	Files Files
}

// VerifyRequired reports whether a model must verify, on top of gd's own checks.
func (r Route) VerifyRequired(waiver bool) bool {
	return len(r.VerifyReasons) > 0 && (!waiver || !r.Waivable)
}

// Reviewer is the first listed reviewer that differs from the author. If none differs it is the first, and the caller
// decides whether that model's review counts.
func (r Route) Reviewer(author Model) Model { return firstOther(r.Reviewers, author) }

// Verifier is the first listed verifier that differs from the executor, or else the first.
func (r Route) Verifier(executor Model) Model { return firstOther(r.Verifiers, executor) }

// For routes a plan. A zero plan, as from a file with problems, gets a zero route.
func For(plan doc.Plan, routing doc.Routing, settings doc.Settings) Route {
	return At(tierForSize(plan, routing, settings), plan, routing, settings)
}

// At routes a plan whose tier is settled already.
func At(tier doc.Tier, plan doc.Plan, routing doc.Routing, settings doc.Settings) Route {
	files := Files{plan, settings.Tests}
	switch plan.Complexity {
	case "":
		return Route{}
	case doc.Explore:
		return Route{Tier: doc.Explore, Prototype: true, SkipReview: true, Executor: Model(routing.Tiers[doc.Explore].Executor), Files: files}
	}
	r := ofTier(tier, routing)
	r.Raised, r.Files = r.Tier != plan.Complexity, files
	r.Visual = plan.UISurface != nil
	r.SkipReview = settings.SkipTrivialReview && r.Tier == doc.Trivial &&
		len(plan.Manifest) == 1 && !plan.Manifest[0].IsGlob()
	if plan.WarrantStrength == doc.Weak {
		if i := slices.Index(routing.Ladder, string(r.Executor)); i >= 0 && i+1 < len(routing.Ladder) {
			r.Executor, r.Bumped = Model(routing.Ladder[i+1]), true
		}
	}
	unwaivable, waivable := unwaivableReasons(plan, r.Tier), waivableReasons(plan, r.Tier)
	r.VerifyReasons = slices.Concat(unwaivable, waivable)
	r.Waivable = len(unwaivable) == 0 && len(waivable) > 0 &&
		!slices.ContainsFunc(plan.Criteria, func(c doc.Criterion) bool { return c.Expected == "" })
	return r
}

// ForFeature routes the review of a feature's split.
func ForFeature(spec doc.Spec, routing doc.Routing) Route { return ofTier(spec.Complexity, routing) }

func ofTier(tier doc.Tier, routing doc.Routing) Route {
	row := routing.Tiers[tier]
	return Route{Tier: tier, Executor: Model(row.Executor), Reviewers: models(row.Reviewers), Verifiers: models(row.Verifiers)}
}

func unwaivableReasons(plan doc.Plan, tier doc.Tier) []string {
	var reasons []string
	add := func(holds bool, reason string) {
		if holds {
			reasons = append(reasons, reason)
		}
	}
	add(tier == doc.Architectural, "architectural tier")
	add(plan.WarrantStrength == doc.Weak, "weak warrant")
	add(plan.UISurface != nil, "UI surface")
	add(slices.ContainsFunc(plan.Criteria, func(c doc.Criterion) bool { return c.FailingTest != nil && c.FailingTest.Inline }), "inline test")
	add(slices.ContainsFunc(plan.Criteria, func(c doc.Criterion) bool { return c.VerifyCommand == "" }), "criterion with no command")
	add(plan.PreservesBehavior, "preserves behavior")
	return reasons
}

func waivableReasons(plan doc.Plan, tier doc.Tier) []string {
	var reasons []string
	if tier == doc.Complex {
		reasons = append(reasons, "complex tier")
	}
	if len(plan.Surfaces) > 0 {
		reasons = append(reasons, strings.Join(plan.Surfaces, ", ")+" surface")
	}
	return reasons
}
