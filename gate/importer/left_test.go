package importer

import (
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/specs"
)

func TestLeftNamesEachGapAndNoOther(t *testing.T) {
	for want, change := range map[string]func(*specs.Feature){
		"":                          func(*specs.Feature) {},
		`"open_questions"`:          func(f *specs.Feature) { f.Questions = []string{"When?"} },
		"no goal was found":         func(f *specs.Feature) { f.Goal = "" },
		"no requirement was found":  func(f *specs.Feature) { f.Criteria = nil },
		"no step was found":         func(f *specs.Feature) { f.Tasks = nil },
		`task's "covers": C1`:       func(f *specs.Feature) { f.Tasks[0].Covers = nil },
		"no dependency was found":   func(f *specs.Feature) { f.Tasks[1].DependsOn = nil },
		"think of splitting b":      func(f *specs.Feature) { f.Tasks[1].Steps = slices.Repeat([]string{"a"}, manySteps+1) },
		"the source calls 2 steps ": func(f *specs.Feature) { f.Ticked = 2 },
	} {
		f := specs.Feature{
			Goal: "A goal", Criteria: []doc.SpecCriterion{{ID: "C1"}},
			Tasks: []doc.Task{{ID: "a", Covers: []string{"C1"}}, {ID: "b", DependsOn: []string{"a"}}},
		}
		change(&f)
		got := lists.Filter(left(f, f.Tasks, rule.FeatureResult{}), func(line string) bool {
			return !strings.HasPrefix(line, "no command is stated") && !strings.HasPrefix(line, "say in design.json")
		})
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
