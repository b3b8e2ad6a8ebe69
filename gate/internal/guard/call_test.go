package guard_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/guard"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

func TestEachRoleKeepsToItsWork(t *testing.T) {
	const no = "ROLE_EXCEEDED"
	for _, c := range []struct {
		name                        string
		call                        flow.Call
		acts                        bool
		executor, verifier, readers string
	}{
		{"reading", flow.Call{Reads: files{"/repo/cart.go"}}, false, "", "", ""},
		{"an outside tool", flow.Call{External: true}, true, "", "", ""},
		{"editing", flow.Call{Edit: "/repo/cart.go"}, true, "", no, no},
		{"delegating", flow.Call{Delegates: true}, true, no, no, no},
		{"a plain command", flow.Call{Shell: gd()}, true, "", "", no},
		{"a command that gd cannot follow", flow.Call{Shell: &flow.Shell{Err: errors.New("eval")}}, true, no, no, no},
		{"git commit", flow.Call{Shell: &flow.Shell{Moves: "commit"}}, true, no, no, no},
		{"gd red", flow.Call{Shell: gd("red cart")}, true, "", "", no},
		{"gd merge, after gd status", flow.Call{Shell: gd("status", "merge cart")}, true, no, no, no},
	} {
		if got := guard.Acts(c.call); got != c.acts {
			t.Errorf("%s: acts is %v", c.name, got)
		}
		for role, want := range map[event.Role]string{
			event.Executor: c.executor, event.Verifier: c.verifier, event.Reviewer: c.readers, event.Planner: c.readers,
		} {
			c.call.Role = role
			refused(t, c.name+" by the "+string(role), guard.BeyondRole(c.call), want)
		}
	}
	refused(t, "a message to an agent", []rule.Finding{guard.Resumed()}, "NO_GRANT")
}

func TestGitIsFreeInThrowAwayRepositoriesOnly(t *testing.T) {
	for _, c := range []struct {
		dirs []string
		want string
	}{
		{[]string{"/scratch", "/scratch"}, ""},
		{[]string{"/scratch", "/repo"}, "ROLE_EXCEEDED"},
		{nil, "ROLE_EXCEEDED"},
	} {
		call := flow.Call{Role: event.Executor, Shell: &flow.Shell{Moves: "commit", MovesIn: c.dirs}}
		call = guard.IgnoreScratch(call, func(dir string) bool { return dir == "/scratch" })
		refused(t, fmt.Sprint("a commit in ", c.dirs), guard.BeyondRole(call), c.want)
	}
}

func TestAnExecutorProvesOnlyItsOwnPlan(t *testing.T) {
	for _, c := range []struct {
		name    string
		after   After
		shell   *flow.Shell
		current doc.ID
		want    string
	}{
		{"its own, by name", nil, gd("red cart"), "pay", ""},
		{"its own, as the current one", nil, gd("red"), "cart", ""},
		{"another, by name", nil, gd("red pay"), "cart", "ROLE_EXCEEDED"},
		{"another, beside its own", nil, gd("red cart pay"), "cart", "ROLE_EXCEEDED"},
		{"another, as the current one", nil, gd("red"), "pay", "ROLE_EXCEEDED"},
		{"another, after a harmless command", nil, gd("status", "red pay"), "cart", "ROLE_EXCEEDED"},
		{"a look at another", nil, gd("status pay"), "cart", ""},
		{"help", nil, gd("red --help"), "pay", ""},
		{"a replay with nothing locked", nil, gd("red cart --replay"), "", ""},
		{"that, and then RED of another", nil, gd("red cart --replay", "red pay"), "", "ROLE_EXCEEDED"},
		{"RED again", After{Red}, gd("red cart"), "", ""},
		{"a replay of a locked test", After{Red}, gd("red cart --replay"), "", "TEST_LOCKED"},
		{"a replay with a value", After{Red}, gd("red cart --replay=true"), "", "TEST_LOCKED"},
		{"what may be a replay", After{Red}, gd("red cart $FLAG"), "", "TEST_LOCKED"},
	} {
		l := Play(Meanwhile(Plan("pay")), Executing).Then(c.after...)
		refused(t, c.name, guard.MayRun(l.World, l.It, c.shell, func() doc.ID { return c.current }), c.want)
	}
}

func TestWhichFindingsStopACall(t *testing.T) {
	for _, c := range []struct {
		name     string
		rule     rule.Rule
		settings doc.Settings
		want     bool
	}{
		{"a blocking rule", rule.RedFirst, doc.Settings{}, true},
		{"a blocking rule in shadow mode", rule.RedFirst, doc.Settings{Mode: doc.Shadow}, false},
		{"a shadow rule", rule.EditUnplanned, doc.Settings{}, false},
		{"a promoted rule", rule.EditUnplanned, doc.Settings{Rules: map[string]doc.Mode{"EDIT_UNPLANNED": doc.Block}}, true},
		{"an unknown rule in shadow mode", rule.Rule{Name: "NEW"}, doc.Settings{Mode: doc.Shadow}, true},
	} {
		if got := guard.Blocks(flow.World{Settings: c.settings}, Findings(c.rule)); got != c.want {
			t.Errorf("%s: blocks is %v", c.name, got)
		}
	}
}
