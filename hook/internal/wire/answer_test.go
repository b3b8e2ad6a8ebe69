package wire

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestAnswers(t *testing.T) {
	const pre = `"hookSpecificOutput":{"hookEventName":"PreToolUse",`
	for _, c := range []struct {
		answer         Answer
		event          Event
		status         int
		stdout, stderr string
	}{
		{Answer{}, PreToolUse, 0, "", ""},
		{Deny("GO_MISSING: <a>"), PreToolUse, 2, `{` + pre + `"permissionDecision":"deny","permissionDecisionReason":"GO_MISSING: <a>"}}`, ""},
		{Ask("sure?"), PreToolUse, 0, `{` + pre + `"permissionDecision":"ask","permissionDecisionReason":"sure?"}}`, ""},
		{Allow(""), PreToolUse, 0, `{` + pre + `"permissionDecision":"allow"}}`, ""},
		{SendBack("again"), SubagentStop, 0, `{"decision":"block","reason":"again"}`, ""},
		{Wake("approved"), FileChanged, 2, "", "approved"},
		{Answer{Message: "a\nb"}, Stop, 0, `{"systemMessage":"a\nb"}`, ""},
		{Answer{Context: "c", WatchPaths: []string{"/w"}}, SessionStart, 0, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"c","watchPaths":["/w"]}}`, ""},
	} {
		var stdout, stderr strings.Builder
		status := c.answer.Write(c.event, &stdout, &stderr)
		if status != c.status || strings.TrimSpace(stdout.String()) != c.stdout || strings.TrimSpace(stderr.String()) != c.stderr {
			t.Errorf("%+v: exit %d, stdout %s, stderr %s", c.answer, status, &stdout, &stderr)
		}
	}
}

func TestADenyHoldsWhenStdoutIsClosed(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	var stderr strings.Builder
	if status := Deny("NO_GRANT").Write(PreToolUse, closed, &stderr); status != 2 || stderr.String() != "NO_GRANT\n" {
		t.Errorf("deny: exit %d, stderr %q", status, &stderr)
	}
	if status := Allow("").Write(PreToolUse, closed, io.Discard); status != 1 {
		t.Errorf("allow: exit %d", status)
	}
}

func TestUpdateKeepsUnknownFields(t *testing.T) {
	for _, c := range []struct {
		payload []byte
		changes []Change
		want    string
	}{
		{
			call(ToolAgent, `{"prompt":"p","model":"opus","name":"n","isolation":"worktree","novel":{"n":12345678901234567890}}`),
			[]Change{SetPrompt("brief"), SetModel("haiku"), DropName(), DropIsolation()},
			`{"model":"haiku","novel":{"n":12345678901234567890},"prompt":"brief"}`,
		},
		{
			call(ToolBash, `{"command":"gd next","description":"d"}`),
			[]Change{SetCommand("/bin/gd next"), SetTimeout(time.Hour)},
			`{"command":"/bin/gd next","description":"d","timeout":600000}`,
		},
	} {
		update, err := read(t, c.payload).Update(c.changes...)
		if err != nil {
			t.Fatal(err)
		}
		var stdout strings.Builder
		Answer{Input: update}.Write(PreToolUse, &stdout, io.Discard)
		if want := `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":` + c.want + "}}\n"; stdout.String() != want {
			t.Errorf("got  %swant %s", &stdout, want)
		}
	}
}
