package rule_test

import (
	"errors"
	"fmt"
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

func badPlan(name string) rule.PlanInput {
	return inShop(read[doc.Plan](testdata + "/plans/bad/" + name + ".json"))
}

func TestRulesAreWellFormed(t *testing.T) {
	seen := map[rule.Name]bool{}
	for _, r := range rule.All() {
		if seen[r.Name] || r.Station.Number() < 0 || !strings.HasSuffix(r.Why, ".") || r.Shadow && r.Always {
			t.Errorf("%+v is repeated or incomplete", r)
		}
		seen[r.Name] = true
	}
}

func TestModes(t *testing.T) {
	shadow := doc.Settings{Mode: doc.Shadow}
	set := func(name string, mode doc.Mode) doc.Settings {
		return doc.Settings{Rules: map[string]doc.Mode{name: mode}}
	}
	for _, c := range []struct {
		plan     string
		settings doc.Settings
		blocks   bool
	}{
		{"dep_incomplete", set("DEP_INCOMPLETE", doc.Block), true},
		{"dep_incomplete", doc.Settings{Mode: doc.Shadow, Rules: map[string]doc.Mode{"DEP_INCOMPLETE": doc.Block}}, false},
		{"path_not_found", set("PATH_NOT_FOUND", doc.Shadow), false},
		{"path_not_found", shadow, false},
		{"placeholder", shadow, false},
		{"path_unsafe", set("PATH_UNSAFE", doc.Shadow), true},
		{"path_unsafe", shadow, true},
		{"schema_invalid", shadow, true},
		{"doc_unreadable", shadow, true},
		{"id_mismatch", shadow, true},
	} {
		in := badPlan(c.plan)
		if in.Settings = c.settings; c.plan == "id_mismatch" {
			in.ID = "other"
		}
		got := rule.JudgePlan(in)
		if got.Pass() == c.blocks || names(slices.Concat(got.Failures, got.Shadow)) != strings.ToUpper(c.plan) {
			t.Errorf("%s under %+v: %+v, want blocks=%v", c.plan, c.settings, got, c.blocks)
		}
	}
}

func TestAFinishedDependencyIsComplete(t *testing.T) {
	in := badPlan("dep_incomplete")
	in.DoneTasks = func(id string) bool { return id == "T1" }
	if got := rule.JudgePlan(in); len(got.Shadow) > 0 {
		t.Error(got.Shadow)
	}
}

// withEntry is a passing trivial plan with one more manifest entry.
func withEntry(e doc.Entry) rule.PlanInput {
	in := inShop(read[doc.Plan](testdata + "/plans/good/raise-fee.json"))
	in.File.Value.Manifest = append(in.File.Value.Manifest, e)
	return in
}

func TestPathSpellings(t *testing.T) {
	for want, paths := range map[string][]string{
		"PATH_UNSAFE": {
			"..", "a/../../b", "a/../b", "a/.. /b", "/a", "//host/a", `\a`, `a\b`, "C:/a", "c:a", "~/a", "a\x00b", "a\nb",
			".git", ".GIT/config", "a/.git/config", ".git./config", ".git /x", "GIT~1/x", ".git::$INDEX_ALLOCATION/x", ".g\u200cit/x",
			".planning/x", ".Planning/x", "．ｐｌａｎｎｉｎｇ/x", "{a,..}/b", "{a,.git}/b", ".git/*", "a//b", "a/./b", "a/", ".",
			strings.Repeat("{a,b}", 40),
		},
		"": {
			"-rf", "a b/c d.go", "app/[...slug]/page.tsx", "..a/b", ".github/x.yml", ".gitignore", "a/.planning/gd.json",
			"naïve/日本.go", "{{name}}/a.go", "a/{b,c}.go", "a/**",
		},
	} {
		for _, path := range paths {
			if got := rule.JudgePlan(withEntry(doc.Entry{Path: path, Action: doc.Create})); names(got.Failures) != want {
				t.Errorf("%q: %v, want %q", path, got.Failures, want)
			}
		}
	}
}

func TestLinksAndSubmodules(t *testing.T) {
	root := t.TempDir()
	if err := errors.Join(os.CopyFS(root, os.DirFS(shop)), os.MkdirAll(filepath.Join(root, "lib", ".git"), 0o755)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(root, "out")); err != nil {
		t.Skipf("no symlinks here: %v", err)
	}
	for e, want := range map[doc.Entry]string{
		{Path: "out/a.go", Action: doc.Create}:            "PATH_UNSAFE",
		{Path: "out/*.go", Action: doc.Create}:            "PATH_UNSAFE",
		{Path: "out", Action: doc.Modify}:                 "PATH_UNSAFE",
		{Path: "lib/a.go", Action: doc.Create}:            "PATH_UNSAFE",
		{Path: "lib", Action: doc.Delete}:                 "PATH_UNSAFE",
		{Path: "go.mod", Action: doc.Rename, To: "out/a"}: "PATH_UNSAFE",
		{Path: "out", Action: doc.Delete}:                 "",
	} {
		in := withEntry(e)
		in.Tree = tree.Disk(root)
		if got := rule.JudgePlan(in); names(got.Failures) != want {
			t.Errorf("%+v: %v, want %q", e, got.Failures, want)
		}
	}
}

func TestATreeThatCannotAnswerBlocksEvenInShadowMode(t *testing.T) {
	in := withEntry(doc.Entry{Path: "a.go", Action: doc.Create})
	in.Settings.Mode = doc.Shadow
	in.Tree = tree.Listed(tree.Listing{Mode: func(string) (string, error) { return "", errors.New("bad object") }}, nil)
	if got := rule.JudgePlan(in); got.Pass() || !strings.Contains(got.Failures[0].Message, "bad object") {
		t.Errorf("%+v", got)
	}
}

func TestSkeletonsFailPlaceholderAlone(t *testing.T) {
	results := map[string]rule.Result{}
	seeds := map[string]doc.Plan{
		"task":     {ID: "p", Feature: "checkout-tax", TaskID: "T1", Criteria: []doc.Criterion{{Covers: []string{"C1"}}}},
		"refactor": {ID: "p", PreservesBehavior: true},
		"graduate": {ID: "p", Manifest: []doc.Entry{{Path: "cart/receipt.go", Action: doc.Create}}},
	}
	for _, tier := range doc.Tiers() {
		seeds[string(tier)] = doc.Plan{ID: "p", Complexity: tier}
	}
	for name, seed := range seeds {
		results[name] = rule.JudgePlan(inShop(doc.Parse[doc.Plan]("p.json", doc.PlanSkeleton(seed))))
	}
	in := featureInShop(planning + "/features/checkout-tax")
	in.Spec = doc.Parse[doc.Spec]("spec.json", doc.SpecSkeleton(in.ID))
	in.Decompose = doc.Parse[doc.Decompose]("decompose.json", doc.DecomposeSkeleton(in.ID))
	in.Design = doc.Parse[doc.Design]("design.json", doc.DesignSkeleton(in.ID))
	feature := rule.JudgeFeature(in)
	results["spec"], results["decompose"], results["design"] = feature.Spec, feature.Decompose, feature.Design
	for name, got := range results {
		if names(got.Failures) != "PLACEHOLDER" || len(got.Shadow) > 0 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestFillingInEachReportedHintPassesTheNextCheck(t *testing.T) {
	answers := map[string]string{
		"/grounds/0/source": "cart/cart.go:8", "/warrant_evidence": "cart/cart.go:13",
		"/file_manifest/0/path": "cart/cart.go", "/file_manifest/1/path": "cart/cart_test.go",
		"/acceptance_criteria/0/failing_test/files/0": "cart/cart_test.go",
	}
	text := string(doc.PlanSkeleton(doc.Plan{ID: "p"}))
	skeleton := doc.Parse[doc.Plan]("p.json", []byte(text))
	reported := rule.JudgePlan(inShop(skeleton)).Failures
	for pointer, hint := range doc.Texts(skeleton.Canonical) {
		if slices.ContainsFunc(reported, func(f rule.Finding) bool { return f.Path == pointer }) {
			answer, ok := answers[pointer]
			if !ok {
				answer = "Real words."
			}
			text = strings.Replace(text, hint, answer, 1)
		}
	}
	got := rule.JudgePlan(inShop(doc.Parse[doc.Plan]("p.json", []byte(text))))
	if !got.Pass() || len(got.Shadow) > 0 || strings.Contains(text, "TODO") {
		t.Errorf("%+v\n%s", got, text)
	}
}

func TestPlaceholders(t *testing.T) {
	data, err := os.ReadFile(testdata + "/plans/good/raise-fee.json")
	if err != nil {
		t.Fatal(err)
	}
	for want, claims := range map[string][]string{
		"PLACEHOLDER": {"TODO", " todo ", "Tbd.", "<placeholder>", "[TODO]", "...", "???", "-", "N/A", "FIXME: later", "TODO:"},
		"":            {"The TODO on line 4 is gone.", "TODO items sort by date.", "Todo: the app's new name.", "0", "None."},
	} {
		for _, claim := range claims {
			text := strings.Replace(string(data), "Shipping costs 599 cents.", claim, 1)
			if got := rule.JudgePlan(inShop(doc.Parse[doc.Plan]("p.json", []byte(text)))); names(got.Failures) != want {
				t.Errorf("%q: %v, want %q", claim, got.Failures, want)
			}
		}
	}
}

func TestSettings(t *testing.T) {
	for body, want := range map[string]string{
		`"rules": {"DEP_INCOMPLETE": "block", "EDIT_UNPLANNED": "block"}`:             "",
		`"checks": {"a": {"run": "x", "cwd": "./web/", "paths": ["web/**", "lib/"]}}`: "",
		`"checks": {"a": {"run": "x", "cwd": "."}}`:                                   "",
		`"rules": {"DEP_INCOMPLET": "block"}`:                                         `did you mean "DEP_INCOMPLETE"?`,
		`"rules": {"drift": "shadow"}`:                                                `did you mean "DRIFT"?`,
		`"rules": {"BE_NICE": "block"}`:                                               "`gd rules`",
		`"rules": {"PATH_UNSAFE": "shadow"}`:                                          "always blocks",
		`"checks": {"a/b": {"run": "x", "cwd": "../web"}}`:                            "PATH_UNSAFE at /checks/a~1b/cwd",
		`"checks": {"a": {"run": "x", "cwd": "/"}}`:                                   "is absolute",
		`"checks": {"a": {"run": "x", "paths": ["web\\*.ts"]}}`:                       "PATH_UNSAFE at /checks/a/paths/0",
		`"tests": ["qa", "!../spec"]`:                                                 "PATH_UNSAFE at /tests/1",
		`"generated": [".planning/**"]`:                                               "PATH_UNSAFE at /generated/0",
		`"glossary": "/srv/terms.md"`:                                                 "PATH_UNSAFE at /glossary",
		`"land": "push"`:                                                              "SCHEMA_INVALID at /land: gd.json:1",
	} {
		got := rule.JudgeSettings(doc.Parse[doc.Settings]("gd.json", []byte(`{"version": 1, `+body+`}`)))
		if (want == "") != (len(got) == 0) || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: %v, want %q", body, got, want)
		}
	}
}

func TestAMissingPlanIsNamed(t *testing.T) {
	got := rule.JudgePlan(inShop(read[doc.Plan](filepath.Join(t.TempDir(), "gone.json"))))
	if names(got.Failures) != "DOC_UNREADABLE" || got.Failures[0].Path != "gone.json" {
		t.Errorf("%+v", got)
	}
}

func BenchmarkCheckPlan(b *testing.B) {
	in := inShop(read[doc.Plan](planning + "/plans/free-shipping.json"))
	for b.Loop() {
		in.File = read[doc.Plan](planning + "/plans/free-shipping.json")
		in.Route = route.For(in.File.Value, in.Routing, in.Settings)
		if got := rule.JudgePlan(in); !got.Pass() {
			b.Fatal(got)
		}
	}
}
