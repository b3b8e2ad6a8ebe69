package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const payloads = "../../../testdata/payloads"

func recorded(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(payloads, name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// hookPayloads names the files that start with an event.
func hookPayloads(t testing.TB) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(payloads, "[A-Z]*.json"))
	if len(files) == 0 {
		t.Fatal("no payloads in", payloads)
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ".json")
	}
	return files
}

func read(t testing.TB, data []byte) Payload {
	t.Helper()
	p, err := Read(bytes.NewReader(data), time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func call(tool Tool, input string) []byte {
	return []byte(`{"hook_event_name":"PreToolUse","tool_name":"` + string(tool) + `","tool_input":` + input + `,"tool_use_id":"last"}`)
}

func TestEveryRecordedPayloadDecodesByteByByte(t *testing.T) {
	for _, name := range hookPayloads(t) {
		p, err := Read(iotest.OneByteReader(bytes.NewReader(recorded(t, name))), time.Minute)
		event, _, _ := strings.Cut(name, "-")
		if err != nil || p.Event != Event(event) || p.SessionID == "" || p.TranscriptPath == "" || p.Cwd == "" || p.Clipped {
			t.Errorf("%s: %+v, %v", name, p, err)
		}
	}
}

func TestTypedInputs(t *testing.T) {
	for _, c := range []struct {
		data []byte
		want Input
	}{
		{recorded(t, "PreToolUse-Agent-worktree"), Spawn{Type: "probe:cheap-executor", Description: "Do task", Prompt: "do it", Isolation: "worktree"}},
		{recorded(t, "PreToolUse-Agent-teammate"), Spawn{Type: "probe:cheap-executor", Description: "Do task", Prompt: "@@mate@@", Name: "worker"}},
		{recorded(t, "PreToolUse-Bash-worktree"), Command{Line: "pwd; ls -a; echo x > b.txt"}},
		{recorded(t, "PreToolUse-Monitor"), Command{Line: "touch m", TimeoutMS: 5000, Background: true}},
		{recorded(t, "PreToolUse-Write-subagent"), Edit{Path: "/project/a.txt", New: "x"}},
		{recorded(t, "PreToolUse-SendMessage"), Message{To: "a452023ed967133dc"}},
		{recorded(t, "PreToolUse-SubagentHandback"), Handback{Report: "VERDICT: APPROVE"}},
		{recorded(t, "PreToolUse-Skill"), Skill{Name: "probe:forked", Args: "T1"}},
		{recorded(t, "PreToolUse-Workflow"), nil},
		{call(ToolAgent, `{"model":"opus","plan_id":"a","plan_path":"b"}`), Spawn{Model: "opus", PlanID: "a", PlanPath: "b"}},
		{call(ToolPowerShell, `{"command":"dir","timeout":9,"run_in_background":true}`), Command{Line: "dir", TimeoutMS: 9, Background: true}},
		{call(ToolBash, `{"command":"gd go a","Command":"ls"}`), Command{Line: "gd go a"}},
		{call(ToolEdit, `{"file_path":"a","old_string":"}\"","new_string":"\\"}`), Edit{Path: "a", Old: `}"`, New: `\`}},
		{call(ToolNotebookEdit, `{"notebook_path":"a.ipynb","new_source":"1"}`), Edit{Path: "a.ipynb", New: "1"}},
		{call(ToolRead, `{"file_path":"a"}`), Lookup{Path: "a"}},
		{call(ToolGrep, `{"pattern":"x","path":"a","glob":"*.go"}`), Lookup{Path: "a", Glob: "*.go"}},
		{call(ToolGlob, `{"pattern":"**/*.go"}`), Lookup{Glob: "**/*.go"}},
		{call("mcp__db__query", `{"command":[1],"file_path":{}}`), nil},
	} {
		if got := read(t, c.data).Input; got != c.want {
			t.Errorf("%s\n got %#v\nwant %#v", c.data, got, c.want)
		}
	}
}

func TestSubagentStop(t *testing.T) {
	p := read(t, recorded(t, "SubagentStop"))
	want := []Task{{ID: p.AgentID, Type: "subagent", Status: "running"}}
	if !reflect.DeepEqual(p.BackgroundTasks, want) || p.LastMessage != "exec ok" {
		t.Errorf("got %+v", p)
	}
}

func TestInputLeftOpen(t *testing.T) {
	open := func(text string) io.Reader {
		r, w := io.Pipe()
		t.Cleanup(func() { w.Close() })
		go func() { _, _ = io.WriteString(w, text) }()
		return r
	}
	if p, err := Read(open(` {"hook_event_name":"Stop"}`), time.Minute); err != nil || p.Event != Stop {
		t.Errorf("a whole payload: %+v, %v", p, err)
	}
	if _, err := Read(open(`{"hook_event_name":"St`), time.Millisecond); !errors.Is(err, ErrTimeout) {
		t.Errorf("half a payload: %v", err)
	}
}

func TestBadPayloads(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "ended early",
		`{"a":`:                    "ended early",
		"hello":                    "malformed",
		"[]":                       "malformed",
		"{nope}":                   "malformed",
		"{}":                       "no hook_event_name",
		strings.Repeat("[", 5<<20): "over 4 MiB",
	} {
		if _, err := Read(strings.NewReader(text), time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func TestAWrongTypeStillNamesTheCaller(t *testing.T) {
	p, err := Read(bytes.NewReader(call(ToolAgent, `{"subagent_type":"x:executor","prompt":7}`)), time.Minute)
	if spawn, _ := p.Input.(Spawn); err == nil || !strings.Contains(err.Error(), "prompt") || spawn.Type != "x:executor" {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAHugeWritePassesInLittleMemory(t *testing.T) {
	data := call(ToolWrite, `{"content":"`+strings.Repeat("x", 40<<20)+`","file_path":"big.csv"}`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p := read(t, data)
	runtime.ReadMemStats(&after)
	if edit := p.Input.(Edit); edit.Path != "big.csv" || len(edit.New) != MaxString || !p.Clipped || p.ToolUseID != "last" {
		t.Errorf("path %q, %d bytes, clipped %v", edit.Path, len(edit.New), p.Clipped)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
		t.Errorf("allocated %d bytes", used)
	}
	if _, err := p.Update(); !errors.Is(err, ErrClipped) {
		t.Errorf("rewriting it: %v", err)
	}
}

func TestACutNeverSplitsAnEscape(t *testing.T) {
	const tail = `\u00e9\"\\`
	for short := range len(tail) {
		content := strings.Repeat("x", MaxString-short) + tail + tail
		if got := read(t, call(ToolWrite, `{"content":"`+content+`","file_path":"a"}`)).Input.(Edit); got.Path != "a" {
			t.Errorf("%d short: path %q", short, got.Path)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range hookPayloads(f) {
		f.Add(recorded(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Read(bytes.NewReader(data), time.Minute)
		var first json.RawMessage
		if json.NewDecoder(bytes.NewReader(data)).Decode(&first) != nil {
			if err == nil {
				t.Fatal("took malformed JSON")
			}
			return
		}
		want, wantErr := decode(first)
		if (err == nil) != (wantErr == nil) || err == nil && !got.Clipped && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; framed by encoding/json it is %+v, %v", got, err, want, wantErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := recorded(b, "PreToolUse-Write-subagent")
	b.ReportAllocs()
	for b.Loop() {
		read(b, data)
	}
}
