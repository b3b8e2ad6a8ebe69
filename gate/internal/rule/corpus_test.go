package rule_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/tree"
)

const (
	testdata = "../../../testdata"
	shop     = testdata + "/shop"
	planning = shop + "/.planning"
)

func read[T doc.Document](path string) doc.File[T] { return doc.Read[T](path, filepath.Base(path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inShop prepares a plan to be judged under its own id in the example project, where no task is done.
func inShop(file doc.File[doc.Plan]) rule.PlanInput {
	in := rule.PlanInput{
		ID: file.Value.ID, File: file, Tree: tree.Disk(shop),
		Routing: doc.DefaultRouting(), Settings: read[doc.Settings](planning + "/gd.json").Value,
		Duplicate: exists(planning + "/features/" + string(file.Value.ID) + "/spec.json"),
	}
	in.Route = route.For(file.Value, in.Routing, in.Settings)
	if split := read[doc.Decompose](planning + "/features/" + string(file.Value.Feature) + "/decompose.json"); split.OK() {
		in.Decompose = &split.Value
	}
	return in
}

func featureInShop(dir string) rule.FeatureInput {
	in := rule.FeatureInput{
		Spec:      read[doc.Spec](dir + "/spec.json"),
		Decompose: read[doc.Decompose](dir + "/decompose.json"),
		Design:    read[doc.Design](dir + "/design.json"),
		Routing:   doc.DefaultRouting(), Settings: read[doc.Settings](planning + "/gd.json").Value, Tree: tree.Disk(shop),
	}
	in.ID = cmp.Or(in.Spec.Value.Feature, in.Decompose.Value.Feature)
	in.Duplicate = exists(planning + "/plans/" + string(in.ID) + ".json")
	return in
}

func merged(r rule.FeatureResult) rule.Result {
	return rule.Result{
		Failures: slices.Concat(r.Spec.Failures, r.Decompose.Failures, r.Design.Failures),
		Shadow:   slices.Concat(r.Spec.Shadow, r.Decompose.Shadow, r.Design.Shadow),
	}
}

func judgeCase(path string) rule.Result {
	if filepath.Ext(path) != ".json" {
		return merged(rule.JudgeFeature(featureInShop(path)))
	}
	in := inShop(read[doc.Plan](path))
	if r, _ := namedRule(path); r.Name == "ID_MISMATCH" {
		in.ID = doc.ID(strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	return rule.JudgePlan(in)
}

// namedRule reads the rule from a case's name: path_unsafe.json or path_unsafe--why.json.
func namedRule(path string) (rule.Rule, bool) {
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".json"), "--")
	return rule.Lookup(rule.Name(strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
}

func cases(t testing.TB, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		found, err := filepath.Glob(testdata + "/" + pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no case matches %s: %v", pattern, err)
		}
		paths = append(paths, found...)
	}
	return paths
}

func caseName(path string) string { return strings.TrimPrefix(filepath.ToSlash(path), testdata+"/") }

func names(findings []rule.Finding) string {
	var out []string
	for _, f := range findings {
		out = append(out, string(f.Rule))
	}
	return strings.Join(slices.Compact(out), " ")
}

func TestGoodCasesPass(t *testing.T) {
	for _, path := range cases(t, "plans/good/*.json", "features/good/*", "shop/.planning/plans/*.json", "shop/.planning/features/*") {
		t.Run(caseName(path), func(t *testing.T) {
			if got := judgeCase(path); !got.Pass() {
				t.Errorf("blocked by %v", got.Failures)
			}
		})
	}
}

func TestBadCasesFailTheirRuleAlone(t *testing.T) {
	for _, path := range cases(t, "plans/bad/*.json", "features/bad/*") {
		t.Run(caseName(path), func(t *testing.T) {
			got := judgeCase(path)
			all := slices.Concat(got.Failures, got.Shadow)
			r, named := namedRule(path)
			want := [2]string{string(r.Name), ""}
			if r.Shadow {
				want = [2]string{"", string(r.Name)}
			}
			if len(all) == 0 || named && want != [2]string{names(got.Failures), names(got.Shadow)} {
				t.Errorf("failures %v\nshadow %v\nwant %s", got.Failures, got.Shadow, cmp.Or(r.Name, "any finding"))
			}
			for _, f := range all {
				if f.Path == "" || f.Message == "" || f.Fix == "" || strings.Contains(f.String(), "%!") {
					t.Errorf("incomplete finding %+v", f)
				}
				t.Log(f)
			}
		})
	}
}

func TestEveryDocumentRuleHasABadCase(t *testing.T) {
	covered := map[rule.Name]bool{}
	for _, path := range cases(t, "plans/bad/*.json", "features/bad/*") {
		r, _ := namedRule(path)
		covered[r.Name] = true
	}
	for _, r := range rule.Documents() {
		if !covered[r.Name] {
			t.Errorf("%s has no case: add %s under testdata/plans/bad or testdata/features/bad", r.Name, strings.ToLower(string(r.Name)))
		}
	}
}

// A plan that passes must be one that the rest of gd can act on.
func FuzzJudgePlan(f *testing.F) {
	for _, path := range cases(f, "plans/good/*.json", "plans/bad/path_*.json") {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in := inShop(doc.Parse[doc.Plan]("plan.json", data))
		if !rule.JudgePlan(in).Pass() {
			return
		}
		if in.Route.Executor == "" || len(in.File.Value.Manifest) == 0 {
			t.Errorf("passed with route %+v and manifest %v", in.Route, in.File.Value.Manifest)
		}
		for _, path := range in.File.Value.Paths() {
			if !doc.IsGlob(path) && (!filepath.IsLocal(path) || !in.File.Value.Covers(path)) {
				t.Errorf("passed with the path %q", path)
			}
		}
	})
}
