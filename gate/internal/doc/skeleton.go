package doc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	hintRequest = "TODO: what the person asked for, in their words"
	hintTest    = "TODO: the test file, from the repository's root"
	hintFirst   = "TODO: something observable that is true once the feature is built"
	hintGoal    = "TODO: what the feature is for"
	hintTask    = "TODO: what the task delivers; list each task after those it depends on"
)

// PlanSkeleton returns seed as a file to fill in. Every field that its tier needs and seed lacks holds a hint,
// which is valid by the schema and fails PLACEHOLDER. The tier is medium unless seed has one. A seed with one
// criterion that has only Covers passes those on.
func PlanSkeleton(seed Plan) []byte {
	p := seed
	p.Complexity = cmp.Or(p.Complexity, Medium)
	p.Request = cmp.Or(p.Request, hintRequest)
	p.Claim = cmp.Or(p.Claim, "TODO: what will be true once the change is made")
	p.Manifest = orHint(p.Manifest, Entry{
		Path:   "TODO: a file to change, from the repository's root",
		Action: Modify,
		Change: "TODO: what changes in it; the action is create, modify, delete, or rename with a to",
	})
	if p.Complexity == Explore {
		return indent(p)
	}

	p.Grounds = orHint(p.Grounds, Ground{
		Fact:   "TODO: something that you read in the code and that the plan rests on",
		Source: "TODO: where, as path:line or path:first-last",
	})
	p.Warrant = cmp.Or(p.Warrant, "TODO: why these changes achieve the claim")
	if p.WarrantStrength = cmp.Or(p.WarrantStrength, Strong); p.WarrantStrength == Strong {
		p.WarrantEvidence = cmp.Or(p.WarrantEvidence, "TODO: the path:line that shows it; with none, remove this and make the strength weak")
	}
	p.Rebuttal = cmp.Or(p.Rebuttal, "TODO: the observation that would prove the plan wrong")
	p.FailurePath = cmp.Or(p.FailurePath, "TODO: what to do if that happens, and how to undo the change")
	p.DesignPatterns = orHint(p.DesignPatterns, "TODO: the shape that the code should take, such as guard clause")
	p.BreakPaths = orHint(p.BreakPaths, "TODO: an input or state that is likely to break it")
	if len(p.Criteria) == 0 || len(p.Criteria) == 1 && p.Criteria[0].FailingTest == nil && p.Criteria[0].Expected == "" {
		c := orHint(p.Criteria, Criterion{})[0]
		c.ID = cmp.Or(c.ID, "A1")
		c.Statement = cmp.Or(c.Statement, "TODO: something observable that is true after the change")
		c.VerifyCommand = cmp.Or(c.VerifyCommand, "TODO: the shell command that runs the test, from the repository's root")
		c.Expected = "TODO: text that the command prints only when the test passes"
		if p.Feature != "" {
			c.Covers = orHint(c.Covers, "TODO: the id of each spec criterion that the task covers")
		}
		if !p.PreservesBehavior {
			c.FailingTest = &FailingTest{Files: []string{hintTest}, FailsWith: "TODO: text that the command prints while the change is missing"}
			p.Manifest = append(slices.Clip(p.Manifest), Entry{
				Path: hintTest, Action: Create, Change: "TODO: what it tests; the action is modify if the file exists",
			})
		}
		p.Criteria = []Criterion{c}
	}
	return indent(p)
}

// SpecSkeleton returns a spec.json to fill in.
func SpecSkeleton(id ID) []byte {
	return indent(Spec{
		Feature: id, Request: hintRequest, Complexity: Medium,
		Goal:       hintGoal,
		Criteria:   []SpecCriterion{{ID: "C1", Statement: hintFirst}},
		Invariants: []Invariant{{Statement: "TODO: something that must stay true", Limit: "TODO: its bound, with a number"}},
		OutOfScope: []string{"TODO: something that this feature leaves alone"},
	})
}

// DecomposeSkeleton returns a decompose.json to fill in.
func DecomposeSkeleton(id ID) []byte {
	return indent(Decompose{
		Feature:      id,
		SpecCriteria: []SpecCriterion{{ID: "C1", Statement: "TODO: copy every criterion of spec.json, word for word"}},
		Tasks: []Task{{
			ID: "T1", Title: hintTask,
			Covers: []string{"C1"}, Priority: 1,
			VerifyCommand: "TODO: the shell command that shows the task is done",
		}},
	})
}

// Seeded returns a spec.json and a decompose.json that start from what is known, with a hint for each thing that they
// need and lack.
func Seeded(spec Spec, tasks []Task) (specFile, decomposeFile []byte) {
	spec.Goal, spec.Criteria = cmp.Or(spec.Goal, hintGoal), orHint(spec.Criteria, SpecCriterion{ID: "C1", Statement: hintFirst})
	return indent(spec), indent(Decompose{Feature: spec.Feature, SpecCriteria: spec.Criteria, Tasks: orHint(tasks, Task{ID: "T1", Title: hintTask, Priority: 1})})
}

// DesignSkeleton returns a design.json to fill in.
func DesignSkeleton(id ID) []byte {
	return indent(Design{
		Feature:     id,
		ADRs:        []string{"TODO: the path of a decision record; with none, empty this list and leave architectural_surface false"},
		DomainTerms: []string{"TODO: a term of the project's glossary; with none, empty this list"},
	})
}

// IsHint reports whether text is one of the skeletons' hints, untouched.
func IsHint(text string) bool {
	if !strings.HasPrefix(text, "TODO: ") {
		return false
	}
	for _, skeleton := range [][]byte{PlanSkeleton(Plan{Feature: "f"}), SpecSkeleton(""), DecomposeSkeleton(""), DesignSkeleton("")} {
		for _, hint := range Texts(skeleton) {
			if hint == text {
				return true
			}
		}
	}
	return false
}

func orHint[T any](given []T, hint T) []T {
	if len(given) > 0 {
		return given
	}
	return []T{hint}
}

func indent[T Document](document T) []byte {
	// A document holds only strings, numbers and lists of them, so with bad UTF-8 allowed this cannot fail.
	data, _ := json.Marshal(document, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n')
}
