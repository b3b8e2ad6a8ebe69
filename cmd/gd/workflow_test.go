package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gated-downshift/gd/assets"
)

func TestActionlintAcceptsTheRecheckWorkflow(t *testing.T) {
	actionlint := os.Getenv("GD_TEST_ACTIONLINT")
	if actionlint == "" && os.Getenv("GD_TEST_REQUIRE") != "1" {
		t.Skip("set GD_TEST_ACTIONLINT to the path of actionlint")
	}
	cmd := exec.Command(actionlint, "-")
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(assets.RecheckWorkflow())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("GD_TEST_ACTIONLINT=%s: %v\n%s", actionlint, err, out)
	}
}

type workflowStep struct {
	Uses, Run string
	With      map[string]string
}

func recheckSteps(t *testing.T) []workflowStep {
	t.Helper()
	var workflow struct {
		On          string
		Permissions map[string]string
		Jobs        struct {
			Recheck struct{ Steps []workflowStep }
		}
	}
	text := assets.RecheckWorkflow()
	if err := yaml.Unmarshal([]byte(text), &workflow); err != nil {
		t.Fatal(err)
	}
	if workflow.On != "pull_request" || !maps.Equal(workflow.Permissions, map[string]string{"contents": "read"}) ||
		strings.Count(text, "permissions:") != 1 || strings.Contains(text, "secrets.") || strings.Contains(text, "github.token") {
		t.Errorf("a pull request's commands get more than they need:\n%s", text)
	}
	return workflow.Jobs.Recheck.Steps
}

func TestTheRecheckWorkflowGivesAPullRequestNothing(t *testing.T) {
	steps := recheckSteps(t)
	if first := steps[0]; !strings.HasPrefix(first.Uses, "actions/checkout@") || first.With["persist-credentials"] != "false" || first.With["fetch-depth"] != "0" {
		t.Errorf("want a checkout of all history that keeps no token, got %+v", first)
	}
	for _, step := range steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("text is spliced into a shell line: %s", step.Run)
		}
	}
}

func TestTheRecheckWorkflowRunsACommandThatExists(t *testing.T) {
	steps := recheckSteps(t)
	_, line, found := strings.Cut(steps[len(steps)-1].Run, `/gd" `)
	if fault := faultOf(line); !found || fault != "" {
		t.Errorf("%q: %s", line, fault)
	}
}

func TestTheReleaseUsesTheGoreleaserThatIsTested(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join("../..", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	_, pinned, _ := strings.Cut(read(".ci/run"), "goreleaser=")
	if want := "version: v" + strings.Fields(pinned)[0] + " "; !strings.Contains(read(".github/workflows/release.yml"), want) {
		t.Errorf("release.yml lacks %q", want)
	}
}
