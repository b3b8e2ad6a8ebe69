package rule

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
)

var planRules = []Rule{
	warrantUnsupported, citationNotFound, pathNotFound, pathExists, failurePathMissing, contractMissing,
	taskUnknown, taskCriteriaUncovered, depIncomplete, overbuiltUnjustified,
	failingTestMissing, designPatternMissing, breakPathsMissing,
}

// tier names the plan's tier in a sentence, and says so if it is not the declared one.
func (p *pass) tier() string {
	if p.route.Raised {
		return fmt.Sprintf("a plan raised to %s by its size", p.route.Tier)
	}
	return fmt.Sprintf("a plan of tier %s", p.route.Tier)
}

var failurePathMissing = Rule{
	Name: "FAILURE_PATH_MISSING", Station: Plan,
	Why: "An executor that meets a surprise improvises, unless the plan says what to do.",
	check: func(p *pass) {
		if doc.AtLeast(p.route.Tier, doc.Trivial) && blank(p.plan.FailurePath) {
			p.report("/failure_path", p.tier()+" has no failure path",
				`say in "failure_path" what to do if the rebuttal comes true, and how to undo the change`)
		}
	},
}

var contractMissing = Rule{
	Name: "CONTRACT_MISSING", Station: Plan,
	Why: "What others will depend on is decided in the plan, not by whoever types it.",
	check: func(p *pass) {
		if len(p.plan.Surfaces) > 0 && blank(p.plan.Contract) {
			p.report("/contract", fmt.Sprintf("the plan changes a surface (%s) and states no contract", strings.Join(p.plan.Surfaces, ", ")),
				`give the signature, format or behaviour that callers may rely on in "contract"`)
		}
	},
}

var failingTestMissing = Rule{
	Name: "FAILING_TEST_MISSING", Station: Plan,
	Why: "From medium up, a change is proved by a test that fails without it, and the executor must be free to write that test.",
	check: func(p *pass) {
		tested := slices.ContainsFunc(p.plan.Criteria, func(c doc.Criterion) bool { return c.FailingTest != nil })
		if doc.AtLeast(p.route.Tier, doc.Medium) && !tested && !p.plan.PreservesBehavior {
			p.report("/acceptance_criteria", p.tier()+" has no criterion with a failing test",
				`give one criterion "verify_command", "expected" and "failing_test": {"files": [...], "fails_with": "..."}; `+
					`for a refactor, set "preserves_behavior": true`)
		}
		allLocked := tested && !slices.ContainsFunc(p.plan.Paths(), func(file string) bool { return !p.plan.IsTest(file) })
		withoutPlan := route.Files{Tests: p.route.Files.Tests} // since the plan's own word is what is in doubt
		for pointer, file := range testFiles(p.plan) {
			switch {
			case p.inspect(file).fault != nil:
			case !p.plan.Covers(file):
				p.report(pointer, "the test file "+doc.Quote(file)+" is not in the manifest", `add it to "file_manifest", or correct the path`)
			case allLocked && withoutPlan.IsProduction(file):
				p.report(pointer, "RED would lock "+doc.Quote(file)+" and leave no file to make the change in",
					`name only the test's own files, or set "inline": true if the test lives in this one`)
			}
		}
	},
}

var designPatternMissing = Rule{
	Name: "DESIGN_PATTERN_MISSING", Station: Plan,
	Why: "From medium up, the plan chooses the shape of the code, so that a cheap model does not.",
	check: func(p *pass) {
		if doc.AtLeast(p.route.Tier, doc.Medium) && len(p.plan.DesignPatterns) == 0 {
			p.report("/design_patterns", p.tier()+" names no design pattern", `list one in "design_patterns", such as ["guard clause"]`)
		}
	},
}

var breakPathsMissing = Rule{
	Name: "BREAK_PATHS_MISSING", Station: Plan, Shadow: true,
	Why: "From medium up, an author who has not asked what breaks the change has planned only the happy path.",
	check: func(p *pass) {
		if doc.AtLeast(p.route.Tier, doc.Medium) && len(p.plan.BreakPaths) == 0 {
			p.report("/break_paths", p.tier()+" names nothing that could break it", `list the riskiest inputs or states in "break_paths"`)
		}
	},
}

// testFiles yields the files of every failing test, each with its pointer.
func testFiles(plan doc.Plan) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i, c := range plan.Criteria {
			if c.FailingTest == nil {
				continue
			}
			for j, file := range c.FailingTest.Files {
				if !yield(at("acceptance_criteria", i, "failing_test", "files", j), file) {
					return
				}
			}
		}
	}
}
