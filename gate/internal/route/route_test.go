package route

import (
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

func plan(tier doc.Tier, files int, more ...string) doc.Plan {
	p := doc.Plan{Complexity: tier, WarrantStrength: doc.Strong, Criteria: []doc.Criterion{{VerifyCommand: "test", Expected: "ok"}}}
	for i := range files {
		more = append(more, fmt.Sprint(i, ".go"))
	}
	for _, path := range more {
		p.Manifest = append(p.Manifest, doc.Entry{Path: path, Action: doc.Modify})
	}
	return p
}

func routed(p doc.Plan) Route { return For(p, doc.DefaultRouting(), doc.Settings{}) }

func TestDefaultModels(t *testing.T) {
	for tier, want := range map[doc.Tier]string{
		doc.Explore:       "haiku [] []",
		doc.Trivial:       "haiku [sonnet opus] [sonnet opus]",
		doc.Medium:        "haiku [sonnet opus] [opus sonnet]",
		doc.Complex:       "sonnet [sonnet opus] [opus sonnet]",
		doc.Architectural: "sonnet [sonnet opus] [opus sonnet]",
	} {
		r := routed(plan(tier, 1))
		if got := fmt.Sprint(r.Executor, " ", r.Reviewers, r.Verifiers); got != want || r.Prototype != (tier == doc.Explore) || r.SkipReview != r.Prototype {
			t.Errorf("%s: %+v, want %s", tier, r, want)
		}
	}
}

func TestSizeFloor(t *testing.T) {
	for _, c := range []struct {
		plan doc.Plan
		want doc.Tier
	}{
		{plan(doc.Trivial, 2, "a_test.go", "README.md", "go.mod", "docs/**", "**/*_test.go"), doc.Trivial},
		{plan(doc.Trivial, 3), doc.Medium},
		{plan(doc.Trivial, 6), doc.Medium},
		{plan(doc.Trivial, 7), doc.Complex},
		{plan(doc.Medium, 15), doc.Complex},
		{plan(doc.Medium, 16), doc.Architectural},
		{plan(doc.Complex, 1), doc.Complex},
		{plan(doc.Explore, 40), doc.Explore},
		{plan(doc.Trivial, 0, "{a,b}.go"), doc.Trivial},
		{plan(doc.Trivial, 0, "src/*.go"), doc.Medium},
		{plan(doc.Trivial, 0, "src/**"), doc.Complex},
		{plan(doc.Trivial, 0, "**/*.{md,go}"), doc.Complex},
	} {
		if r := routed(c.plan); r.Tier != c.want || r.Raised != (c.want != c.plan.Complexity) {
			t.Errorf("%s %v: %+v, want %s", c.plan.Complexity, c.plan.Paths(), r, c.want)
		}
	}
}

func TestAWeakWarrantBumpsTheExecutor(t *testing.T) {
	for from, to := range map[string]Model{"haiku": "sonnet", "sonnet": "opus", "opus": "opus", "fable": "fable"} {
		routing, p := doc.DefaultRouting(), plan(doc.Medium, 1)
		routing.Tiers[doc.Medium], p.WarrantStrength = doc.TierRoute{Executor: from}, doc.Weak
		if r := For(p, routing, doc.Settings{}); r.Executor != to || r.Bumped != (Model(from) != to) {
			t.Errorf("%s: %+v, want %s", from, r, to)
		}
	}
}

func TestVerifyRequired(t *testing.T) {
	api := []string{"api"}
	for name, c := range map[string]struct {
		edit             func(*doc.Plan)
		required, anyway bool
	}{
		"plain":            {func(*doc.Plan) {}, false, false},
		"complex":          {func(p *doc.Plan) { p.Complexity = doc.Complex }, true, false},
		"raised":           {func(p *doc.Plan) { *p = plan(doc.Trivial, 7) }, true, false},
		"api":              {func(p *doc.Plan) { p.Surfaces = api }, true, false},
		"api, no expected": {func(p *doc.Plan) { p.Surfaces, p.Criteria[0].Expected = api, "" }, true, true},
		"api, weak":        {func(p *doc.Plan) { p.Surfaces, p.WarrantStrength = api, doc.Weak }, true, true},
		"architectural":    {func(p *doc.Plan) { p.Complexity = doc.Architectural }, true, true},
		"UI":               {func(p *doc.Plan) { p.UISurface = &doc.UISurface{} }, true, true},
		"inline":           {func(p *doc.Plan) { p.Criteria[0].FailingTest = &doc.FailingTest{Inline: true} }, true, true},
		"no command":       {func(p *doc.Plan) { p.Criteria[0].VerifyCommand = "" }, true, true},
		"refactor":         {func(p *doc.Plan) { p.PreservesBehavior = true }, true, true},
		"prototype":        {func(p *doc.Plan) { p.Complexity, p.Surfaces = doc.Explore, api }, false, false},
	} {
		p := plan(doc.Medium, 1)
		c.edit(&p)
		if r := routed(p); r.VerifyRequired(false) != c.required || r.VerifyRequired(true) != c.anyway || r.Visual != (name == "UI") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestOnlyATrivialOneFilePlanSkipsReview(t *testing.T) {
	for i, p := range []doc.Plan{plan(doc.Trivial, 1), plan(doc.Trivial, 2), plan(doc.Medium, 1), plan(doc.Trivial, 0, "docs/*.md")} {
		if r := For(p, doc.DefaultRouting(), doc.Settings{SkipTrivialReview: true}); r.SkipReview != (i == 0) {
			t.Errorf("%s %v: %+v", p.Complexity, p.Paths(), r)
		}
	}
}

func TestJudgesDifferFromMakers(t *testing.T) {
	r := ForFeature(doc.Spec{Complexity: doc.Medium}, doc.DefaultRouting())
	for author, want := range map[Model]Model{
		"claude-opus-5-5": "sonnet", "": "sonnet", "gpt-5.5": "sonnet",
		"claude-sonnet-5": "opus", "Sonnet[1m]": "opus", "us.anthropic.claude-sonnet-5-5-v1:0": "opus",
	} {
		if got := r.Reviewer(author); got != want {
			t.Errorf("author %q: %s, want %s", author, got, want)
		}
	}
	if r.Verifier("opus") != "sonnet" || (Route{Reviewers: []Model{"opus"}}).Reviewer("opus") != "opus" || (Route{}).Verifier("opus") != "" {
		t.Error("wrong judge where the first, every or no model is the maker")
	}
	if Same("", "") || Same("unknown", "unknown") || !Same("gpt-5.5", "GPT-5.5") {
		t.Error("only a known model can be the same as another")
	}
}
