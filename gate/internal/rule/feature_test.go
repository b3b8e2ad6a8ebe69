package rule_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/tree"
)

// ladder is a feature of n tasks, each waiting for the two before it, so that it has exponentially many paths.
func ladder(t testing.TB, n int, edit func([]doc.Task)) (in rule.FeatureInput, decompose []byte) {
	t.Helper()
	in = featureInShop(planning + "/features/checkout-tax")
	in.Routing.Tiers[doc.Medium] = doc.TierRoute{MaxTasks: n}
	split := in.Decompose.Value
	split.Tasks = nil
	for i := range n {
		task := doc.Task{ID: fmt.Sprint("T", i), Title: "A step", Covers: []string{"C1", "C2"}, DependsOn: []string{}}
		for j := max(0, i-2); j < i; j++ {
			task.DependsOn = append(task.DependsOn, fmt.Sprint("T", j))
		}
		split.Tasks = append(split.Tasks, task)
	}
	edit(split.Tasks)
	decompose, err := json.Marshal(split)
	if err != nil {
		t.Fatal(err)
	}
	in.Decompose = doc.Parse[doc.Decompose]("decompose.json", decompose)
	return in, decompose
}

func TestGraphs(t *testing.T) {
	for want, edit := range map[string]func([]doc.Task){
		"[]":                             func([]doc.Task) {},
		": T9 -> T9.":                    func(ts []doc.Task) { ts[0].DependsOn, ts[9].DependsOn = []string{"T9"}, []string{"T9"} },
		": T7 -> T7.":                    func(ts []doc.Task) { ts[7].DependsOn = []string{"T7"} },
		": T995 -> T999 -> T997 -> T995": func(ts []doc.Task) { ts[995].DependsOn = []string{"T1", "T999"} },
	} {
		in, _ := ladder(t, 1000, edit)
		if got := merged(rule.JudgeFeature(in)).Failures; len(got) > 1 || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v, want %s", got, want)
		}
	}
}

func TestFindingsAreBounded(t *testing.T) {
	in, _ := ladder(t, 1000, func(ts []doc.Task) {
		for i := range ts {
			ts[i].DependsOn = []string{"gone"}
		}
	})
	if got := rule.JudgeFeature(in).Decompose.Failures; len(got) != 50 {
		t.Errorf("%d findings, want 50", len(got))
	}
}

func TestABrokenSpecIsReportedOnce(t *testing.T) {
	in := featureInShop(planning + "/features/checkout-tax")
	in.Spec = doc.Parse[doc.Spec]("spec.json", []byte("{"))
	if got := rule.JudgeFeature(in); got.Pass() || !got.Decompose.Pass() || !got.Design.Pass() {
		t.Errorf("%+v", got)
	}
}

func TestGlossaries(t *testing.T) {
	const absent = "(no file)"
	for text, defined := range map[string]bool{
		"- **Basis point**: a unit.":                   true,
		"\ufeff## Basis Point\r\n\r\nA unit.\r\n":      true,
		"| basis point | a unit |":                     true,
		"1. Basis point (bp) - a unit":                 true,
		"Bp, basis point: a unit":                      true,
		"A **basis  point** is a unit.":                true,
		"Basis point is the unit of rates.":            true,
		"- **Rate**: a number of basis point units.":   false,
		"- **Basis point spread**: a gap between two.": false,
		absent: false,
	} {
		root := t.TempDir()
		if text != absent {
			if err := os.WriteFile(filepath.Join(root, "terms.md"), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		in := featureInShop(testdata + "/features/good/diamond")
		in.Tree, in.Settings.Glossary, in.Design.Value.DomainTerms = tree.Disk(root), "./terms.md", []string{"basis point"}
		if got := rule.JudgeFeature(in).Design; got.Pass() != defined {
			t.Errorf("%q: %v, want defined=%v", text, got.Failures, defined)
		}
		if in.Settings.Glossary = ""; !rule.JudgeFeature(in).Pass() {
			t.Errorf("%q: terms were checked in a project without a glossary", text)
		}
	}
}

func BenchmarkCheckFeature(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, "-tasks"), func(b *testing.B) {
			in, data := ladder(b, n, func([]doc.Task) {})
			for b.Loop() {
				in.Decompose = doc.Parse[doc.Decompose]("decompose.json", data)
				if got := rule.JudgeFeature(in); !got.Pass() {
					b.Fatal(got)
				}
			}
		})
	}
}
