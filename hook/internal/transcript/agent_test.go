package transcript

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
)

func TestFindAgent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [b]")
	session := filepath.Join(dir, "s.jsonl")
	for id, c := range map[string]struct{ folder, model, toolUse string }{
		"subagent-meta":          {"", "claude-haiku-5-5", "toolu_0001_0"},
		"subagent-meta-skill":    {"", "claude-haiku-5-5", ""},
		"subagent-meta-teammate": {"", "haiku", ""},
		"subagent-meta-workflow": {"workflows/wf_1", "claude-haiku-5-5", ""},
	} {
		stem := filepath.Join(dir, "s", "subagents", c.folder, "agent-"+id)
		appendTo(t, stem+".meta.json", string(load(t, payloads+id+".json")))
		want := Agent{Type: "probe:cheap-executor", Model: c.model, ToolUseID: c.toolUse, Transcript: stem + ".jsonl"}
		if got, err := FindAgent(session, id, 0); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", id, got, err)
		}
	}
	for _, id := range []string{"", "absent", "x/../agent-subagent-meta"} {
		if _, err := FindAgent(session, id, 0); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: %v", id, err)
		}
	}
	appendTo(t, filepath.Join(dir, "s", "subagents", "agent-torn.meta.json"), `{"agentType":`)
	if _, err := FindAgent(session, "torn", 0); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a damaged file: %v", err)
	}
}
