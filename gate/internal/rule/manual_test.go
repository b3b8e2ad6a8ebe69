package rule_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// examples returns a page of the manual and its JSON blocks.
func examples(t *testing.T, page string, want int) (text string, blocks [][]byte) {
	t.Helper()
	data, err := os.ReadFile("../../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, rest := range strings.Split(string(data), "```json\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, []byte(block))
	}
	if len(blocks) != want {
		t.Fatalf("%s has %d examples, and this test knows %d", page, len(blocks), want)
	}
	return string(data), blocks
}

func TestTheManualsExamplesPass(t *testing.T) {
	_, plans := examples(t, "plans.md", 1)
	_, settings := examples(t, "settings.md", 3)
	for _, findings := range [][]rule.Finding{
		rule.JudgePlan(inShop(doc.Parse[doc.Plan]("plan", plans[0]))).Failures,
		rule.JudgeSettings(doc.Parse[doc.Settings]("gd.json", settings[0])),
		rule.Findings(doc.Parse[doc.Routing]("routing.json", settings[1])),
		rule.Findings(doc.Parse[doc.Pricing]("pricing.json", settings[2])),
	} {
		if len(findings) > 0 {
			t.Error(findings)
		}
	}
}

func TestTheManualNamesEveryDocumentRule(t *testing.T) {
	text, _ := examples(t, "plans.md", 1)
	for _, r := range rule.Documents() {
		name := "`" + string(r.Name) + "`"
		if !strings.Contains(text, name) || strings.Contains(text, name+"*") != r.Shadow {
			t.Errorf("docs/plans.md lacks %s, or marks its mode wrongly", name)
		}
	}
}
