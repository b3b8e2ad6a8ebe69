package flowtest

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

func keep[T any](l *Line, value T) doc.File[T] {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	file := doc.File[T]{Hash: doc.HashOf(value), Canonical: data}
	file.Value, _ = doc.Trusted[T](data) // a copy, so that no later edit reaches it
	l.kept[file.Hash] = data
	return file
}

// Plan writes a medium plan that changes ID.go and proves it with ID_test.go. The next acts happen to it.
func Plan(id doc.ID) Act {
	return func(l *Line) {
		s, test := l.state(id), string(id)+"_test.go"
		l.It, s.item.Kind = s.item, view.Plan
		s.written.Plan = keep(l, doc.Plan{
			ID: id, Request: "mend " + string(id), Complexity: doc.Medium, Claim: "It adds up.", WarrantStrength: doc.Strong,
			Manifest: []doc.Entry{{Path: string(id) + ".go", Action: doc.Modify, Change: "Add up."}, {Path: test, Action: doc.Create}},
			Criteria: []doc.Criterion{{
				ID: "A1", VerifyCommand: "go test", Expected: "ok", FailingTest: &doc.FailingTest{Files: []string{test}, FailsWith: "FAIL"},
			}},
		})
	}
}

// Amend edits the plan.
func Amend(edit func(*doc.Plan)) Act {
	return func(l *Line) {
		file := &l.state(l.It.ID).written.Plan
		edit(&file.Value)
		*file = keep(l, file.Value)
	}
}

// Amended rewords the plan's claim, which makes a new version of it.
func Amended(l *Line) { l.Then(Amend(func(p *doc.Plan) { p.Claim += " Truly." })) }

// Tier declares the plan's tier.
func Tier(tier doc.Tier) Act { return Amend(func(p *doc.Plan) { p.Complexity = tier }) }

// Touches adds a file to the plan's manifest.
func Touches(path string) Act {
	return Amend(func(p *doc.Plan) { p.Manifest = append(p.Manifest, doc.Entry{Path: path, Action: doc.Modify}) })
}

// Asks adds an open question to the plan.
func Asks(id string) Act {
	return Amend(func(p *doc.Plan) { p.Questions = append(p.Questions, doc.Question{ID: id, Question: "Which?"}) })
}

// Refactor makes the plan one that preserves behavior, and so has no failing test.
func Refactor(l *Line) {
	l.Then(Amend(func(p *doc.Plan) { p.PreservesBehavior, p.Criteria[0].FailingTest = true, nil }))
}

// Inline puts the plan's failing test into the file that it tests.
func Inline(l *Line) {
	l.Then(Amend(func(p *doc.Plan) {
		p.Criteria[0].FailingTest.Inline, p.Criteria[0].FailingTest.Files = true, []string{p.Manifest[0].Path}
	}))
}

// PlanDeleted removes the plan's file.
func PlanDeleted(l *Line) {
	l.state(l.It.ID).written.Plan = doc.File[doc.Plan]{Missing: true, Problems: []doc.Problem{{Unreadable: true}}}
}

// Feature writes the feature "shop". Its tasks are t1 and t2, and t3, which depends on t1. The next acts happen to it.
func Feature(l *Line) {
	s := l.state("shop")
	l.It, s.item.Kind = s.item, view.Feature
	s.written.Spec.Value = doc.Spec{Feature: "shop", Request: "open a shop", Complexity: doc.Medium, Goal: "It sells."}
	s.written.Decompose.Value.Tasks = []doc.Task{
		{ID: "t1", Title: "first", VerifyCommand: "make t1"}, {ID: "t2", Title: "second"}, {ID: "t3", Title: "third", DependsOn: []string{"t1"}},
	}
	l.Then(AmendFeature(func(*doc.Spec, *doc.Decompose, *doc.Design) {}))
}

// AmendFeature edits the documents of "shop".
func AmendFeature(edit func(*doc.Spec, *doc.Decompose, *doc.Design)) Act {
	return func(l *Line) {
		w := &l.state("shop").written
		edit(&w.Spec.Value, &w.Decompose.Value, &w.Design.Value)
		w.Spec, w.Decompose, w.Design = keep(l, w.Spec.Value), keep(l, w.Decompose.Value), keep(l, w.Design.Value)
	}
}

// Staged gives "shop" the staged profile.
func Staged(l *Line) {
	l.Then(AmendFeature(func(s *doc.Spec, _ *doc.Decompose, _ *doc.Design) { s.Profile = doc.Staged }))
}

// Task writes a plan for a task of "shop". The plan's id is the task's, less anything after a hyphen.
func Task(id doc.ID) Act {
	task, _, _ := strings.Cut(string(id), "-")
	return All(Plan(id), Amend(func(p *doc.Plan) { p.Feature, p.TaskID = "shop", task }))
}

// Judged sets what the rules say of the item's document at a station.
func Judged(station rule.Station, result rule.Result) Act {
	return func(l *Line) { l.state(l.It.ID).faults[station] = result }
}

// Invalid makes the item's document at a station break SCHEMA_INVALID.
func Invalid(station rule.Station) Act {
	return Judged(station, rule.Result{Failures: Findings(rule.SchemaInvalid)})
}

// Findings makes one finding of each rule.
func Findings(rules ...rule.Rule) []rule.Finding {
	var findings []rule.Finding
	for _, r := range rules {
		findings = append(findings, r.At("", "it is wrong", "mend it"))
	}
	return findings
}
