package rule_test

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

func TestWhichCommandsParse(t *testing.T) {
	for want, commands := range map[string][]string{
		"": {
			"go test ./... 2>&1 | grep -v '^ok'", "((cd web && npm test) && make)", "diff <(a) <(b) && [[ -f x ]]", "pytest -k 'a and (b or c)'",
			"cat <<END\nit's\nEND",
		},
		"COMMAND_INVALID": {
			"make sure that tax works (", "check that it's free", "go test |", "if true; then make", "make && && make", "go test -run Test(A|B)",
			strings.Repeat("(", 100000), "echo " + strings.Repeat("a", 128<<10),
		},
	} {
		for _, command := range commands {
			criterion, page := badPlan("command_invalid"), inShop(read[doc.Plan](testdata+"/plans/good/every-optional-field.json"))
			criterion.File.Value.Criteria[0].VerifyCommand, page.File.Value.UISurface.Start = command, command
			for _, in := range []rule.PlanInput{criterion, page} {
				if got := names(rule.JudgePlan(in).Failures); got != want {
					t.Errorf("%.60q in %s: got %q, want %q", command, in.ID, got, want)
				}
			}
		}
	}
}

func TestASpikesCommandsAreNotParsed(t *testing.T) {
	in := inShop(read[doc.Plan](testdata + "/plans/good/spike-receipt.json"))
	in.File.Value.Criteria = []doc.Criterion{{ID: "A1", VerifyCommand: "see that it's blue"}}
	if got := rule.JudgePlan(in).Failures; len(got) > 0 {
		t.Error(got)
	}
}

func TestWhatAGoCoveredStillPasses(t *testing.T) {
	plan, split, design := badPlan("command_invalid"), featureInShop(testdata+"/features/bad/command_invalid--staged"), featureInShop(testdata+"/features/bad/adr_missing--not-a-record")
	gone := featureInShop(testdata + "/features/bad/adr_missing--not-found")
	for want, approved := range map[string]rule.Approved{
		"; ; ; ADR_MISSING": {
			Commands: []string{plan.File.Value.Criteria[0].VerifyCommand, split.Decompose.Value.Tasks[0].VerifyCommand},
			Designs:  []doc.Hash{design.Design.Hash, gone.Design.Hash},
		},
		"COMMAND_INVALID; COMMAND_INVALID; ADR_MISSING; ADR_MISSING": {Commands: []string{"another ("}, Designs: []doc.Hash{"another"}},
	} {
		plan.Approved = approved
		found := []string{names(rule.JudgePlan(plan).Failures)}
		for _, in := range []rule.FeatureInput{split, design, gone} {
			in.Approved = approved
			found = append(found, names(merged(rule.JudgeFeature(in)).Failures))
		}
		if got := strings.Join(found, "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
