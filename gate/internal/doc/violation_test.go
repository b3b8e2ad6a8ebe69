package doc

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestViolationsAreFoundInEveryPartOfASchema(t *testing.T) {
	const plan = `{"plan_id": "p", "request": "r", "claim": "c", "complexity": "explore", "file_manifest": [{"path": "a", "action": "create"}`
	const criterion = plan + `], "acceptance_criteria": [{"id": "A", "statement": "s", "verify_command": "v", "expected": "e", "failing_test": `
	for _, c := range []struct {
		name       string
		kind       Kind
		text, want string
	}{
		{"valid", KindPlan, plan + `]}`, ""},
		{"a list's entries", KindPlan, plan + `, 7, {}]}`, "/file_manifest/1 type; /file_manifest/2 required"},
		{"a wrong type hides the rest", KindPlan, plan + `, []]}`, "/file_manifest/1 type"},
		{"then, in an allOf", KindPlan, plan + `, {"path": "b", "action": "create", "to": "c"}]}`, "/file_manifest/1/to not"},
		{"else", KindPlan, criterion + `{"files": ["a"]}}]}`, "/acceptance_criteria/0/failing_test required"},
		{"else that does not apply", KindPlan, criterion + `{"files": ["a"], "hangs": true}}]}`, ""},
		{"a reference", KindRouting, `{"tiers": {"medium": {"executor": 1, "x": 1}}}`, "/tiers/medium additionalProperties; /tiers/medium/executor enum"},
		{"fields of any name", KindSettings, `{"version": 1, "rules": {"a/b": "off", "B": "block"}}`, "/rules/a~1b enum"},
	} {
		var instance any
		if err := json.Unmarshal([]byte(c.text), &instance); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var got []string
		for _, v := range findViolations(c.kind, instance) {
			got = append(got, string(v.at)+" "+v.keyword)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if err := c.kind.validator().Validate(instance); (err == nil) != (c.want == "") {
			t.Errorf("%s: the validator says %v", c.name, err)
		}
	}
}
