package mutant_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/mutant"
)

func TestASurvivorWithinAnotherIsNoNews(t *testing.T) {
	file := added("a.js", "function f(a) {\n  if (a > 9 && b) {\n    g({\n      on: true,\n    });\n  } else {\n    h();\n  }\n}")
	all := mutant.Choose([]mutant.File{file}, 100).Mutants
	for _, c := range []struct {
		survive []mutant.Kind
		want    string
	}{
		{[]mutant.Kind{mutant.Crash, mutant.Delete, mutant.Boolean}, "[1 crash]"},
		{[]mutant.Kind{mutant.Delete, mutant.Boolean}, "[3 delete 7 delete]"},
		{[]mutant.Kind{mutant.Boundary, mutant.Operator, mutant.Boolean}, "[2 boundary 4 boolean]"},
	} {
		distinct := mutant.Distinct(lists.Filter(all, func(m mutant.Mutant) bool { return slices.Contains(c.survive, m.Kind) }))
		if got := fmt.Sprint(slices.Sorted(slices.Values(lists.Map(distinct, func(m mutant.Mutant) string { return fmt.Sprint(m.Line, " ", m.Kind) })))); got != c.want {
			t.Errorf("%v: %s, want %s", c.survive, got, c.want)
		}
	}
}

func TestABranchThatIsNeverTakenStandsForItsBlockAndNotForItsElse(t *testing.T) {
	for path, code := range map[string]string{
		"a.js": "function f() {\n  if (a) {\n    g();\n  } else {\n    h();\n  }\n}",
		"a.py": "def f():\n    if a:\n        g()\n    else:\n        h()",
	} {
		all := mutant.Choose([]mutant.File{added(path, code)}, 100).Mutants
		distinct := mutant.Distinct(lists.Filter(all, func(m mutant.Mutant) bool { return m.Kind != mutant.Crash }))
		if got := slices.Sorted(slices.Values(lists.Map(distinct, func(m mutant.Mutant) int { return m.Line }))); !slices.Equal(got, []int{2, 5}) {
			t.Errorf("%s: lines %v", path, got)
		}
	}
}
