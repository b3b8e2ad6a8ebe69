package guard_test

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/guard"
)

var withChecks = Set(doc.Settings{
	Checks: doc.Checks{{Name: "lint", Run: "make lint"}, {Name: "web", Run: "npm test", Cwd: "web"}}, Setup: "npm ci",
	Run: doc.Run{Allow: []string{"go vet *", "make docs"}},
})

func TestAGoCoversItsOwnCommandsAndNothingChainedOn(t *testing.T) {
	l := Play(withChecks, Executing)
	for _, c := range []struct {
		dir, line string
		want      bool
	}{
		{"/repo", "go test", true},
		{"/repo", " go test 2>&1", true},
		{"/repo", "make lint", true},
		{"/repo", "cd web && npm test", true},
		{"/repo/web", "cd /repo && go test", true},
		{"/repo/web", "go test", false},
		{"/repo", "npm test", false},
		{"/repo", "npm ci", false},
		{"/repo", "go test -exec rm", false},
		{"/repo", "go test; rm x", false},
		{"/repo", "go test && make lint", false},
		{"/repo", "go test > x", false},
		{"/repo", "cd /other && go test", false},
	} {
		if got := guard.IsApproved(l.World, l.It, &flow.Shell{Dir: c.dir, Line: c.line}); got != c.want {
			t.Errorf("%q in %s: got %v", c.line, c.dir, got)
		}
	}
}

func TestOnlyAPersonsGoCoversAnything(t *testing.T) {
	granted := event.Spawned{Grant: &event.Grant{}}
	for name, c := range map[string]struct {
		after After
		spawn event.Spawned
		want  bool
	}{
		"an executor": {nil, granted, true},
		"a reviewer":  {nil, event.Spawned{}, false},
		"shadow mode": {nil, event.Spawned{Grant: &event.Grant{Unapproved: true}}, false},
		"a spike":     {After{Tier(doc.Explore)}, granted, false},
	} {
		if got := guard.HasGo(Play(c.after...).It, c.spawn); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestWhatAnUnattendedAgentMayRun(t *testing.T) {
	const allowed, hosts, denied = "allowed", "left to the host", "denied"
	l := Play(withChecks, Executing)
	judge := func(role event.Role, line string) string {
		shell := flow.Shell{Dir: "/repo", Line: line}
		for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == ';' }) {
			shell.Plain = append(shell.Plain, strings.Fields(command))
		}
		allow, findings := guard.Unattended(l.World, l.It, event.Spawned{Role: role}, shell, func(path string) bool { return path == "cart.go" })
		switch {
		case len(findings) > 0:
			return denied
		case allow:
			return allowed
		}
		return hosts
	}
	for want, lines := range map[string][]string{
		allowed: {"go test", "go test | tail -20", "gd red cart", "go vet ./...", "make docs", "rm -f cart.go", "chmod +x cart.go"},
		hosts:   {"cat a | grep b", "git diff", "sed -n 1,9p a", "find . -name a", "sort -u a", "gd status; ls"},
		denied: {
			"", "go test; make", "go test | sh", "go build", "make docs all", "npm ci", "rm pay.go", "rm -r cart.go", "rm *.go", "mv cart.go pay.go",
			"git checkout .", "git diff --output=a", "sed -i 1d a", "sed -n 1p -i a", "find . -delete", "sort -o a", "rg --pre sh a",
		},
	} {
		for _, line := range lines {
			if got := judge(event.Executor, line); got != want {
				t.Errorf("%q is %s, want %s", line, got, want)
			}
		}
	}
	if got := judge(event.Verifier, "rm cart.go"); got != denied {
		t.Errorf("a verifier's rm is %s", got)
	}
}
