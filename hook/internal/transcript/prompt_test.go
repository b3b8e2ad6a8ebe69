package transcript

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	payloads    = "../../../testdata/payloads/"
	interactive = payloads + "session-interactive.jsonl"
	headless    = payloads + "session-print.jsonl"
)

func load(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// appendTo creates the file and its folders if need be.
func appendTo(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Error(err)
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer f.Close()
		_, err = f.WriteString(text)
	}
	if err != nil {
		t.Error(err)
	}
}

func file(t testing.TB, lines ...string) string {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	appendTo(t, path, strings.Join(lines, ""))
	return path
}

func human(text, source string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q},"origin":{"kind":"human"},"promptSource":%q}`+"\n", text, source)
}

func machine(text, source string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q},"promptSource":%q}`+"\n", text, source)
}

func toolResult(size int) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","content":"` + strings.Repeat("x", size) + `"}]}}` + "\n"
}

func TestPrompts(t *testing.T) {
	all := []Prompt{
		{"@@main@@ add free shipping", Typed},
		{"go", Typed},
		{"go ahead", Typed},
		{"talk", Typed},
		{"go ship", Typed},
		{"/probe:inline some args", Command},
	}
	image := `{"type":"user","origin":{"kind":"human"},"promptSource":"typed","message":{"content":[{"type":"image"},{"type":"text","text":"like this"}]}}`
	for name, c := range map[string]struct {
		path string
		n    int
		want []Prompt
	}{
		"recorded":         {interactive, 9, all},
		"the last two":     {interactive, 2, all[4:]},
		"none":             {interactive, 0, nil},
		"under -p":         {headless, 9, []Prompt{{"@@main@@ add free shipping", Headless}}},
		"no file yet":      {filepath.Join(t.TempDir(), "absent"), 9, nil},
		"beside an image":  {file(t, image), 9, []Prompt{{"like this", Typed}}},
		"not their words":  {file(t, human("yes", "suggestion_accepted"), machine("go", "system")), 9, nil},
		"past a long line": {file(t, human("a", "typed"), toolResult(2<<20)), 9, []Prompt{{"a", Typed}}},
		"past the window":  {file(t, human("a", "typed"), toolResult(window), human("b", "typed")), 9, []Prompt{{"b", Typed}}},
	} {
		if got, err := Prompts(c.path, c.n); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestConfirm(t *testing.T) {
	queued := func(origin string) string {
		return `{"type":"attachment","attachment":{"type":"queued_command","prompt":"go","origin":{"kind":"` + origin + `"}}}` + "\n"
	}
	typed := human("go", "typed")
	for name, c := range map[string]struct {
		since string
		want  Confirmation
	}{
		"typed":                  {typed + toolResult(9), Confirmed},
		"with spaces":            {human(" go\n", "typed"), Confirmed},
		"during a reply":         {human("go", "queued"), Confirmed},
		"during a tool call":     {queued("human"), Confirmed},
		"after something else":   {human("wait", "typed") + typed, Confirmed},
		"before a notification":  {typed + machine("done", "system"), Confirmed},
		"only before the offset": {"", Unseen},
		"scheduled":              {machine("go", "system"), Unseen},
		"under -p":               {machine("go", "sdk"), Unseen},
		"queued by an agent":     {queued("peer") + `{"turnOrigin":"human"}`, Unseen},
		"withdrawn":              {`{"type":"queue-operation","operation":"enqueue","content":"go"}` + "\n", Unseen},
		"half written":           {typed[:len(typed)-2], Unseen},
		"in a subagent":          {`{"isSidechain":true,` + typed[1:], Unseen},
		"quoted by a tool":       {`{"type":"user","toolUseResult":` + strings.TrimSpace(typed) + "}\n", Unseen},
		"a suggestion":           {human("go", "suggestion_accepted"), Superseded},
		"other words":            {human("don't go", "typed"), Superseded},
		"taken back":             {typed + human("no, stop", "queued"), Superseded},
	} {
		path := file(t, typed)
		offset, _ := Offset(path)
		appendTo(t, path, c.since)
		if got, err := Confirm(path, offset, "go", 0); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestConfirmWaitsForALateLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	time.AfterFunc(3*pollEvery, func() { appendTo(t, path, human("go", "typed")) })
	if got, err := Confirm(path, 0, "go", time.Minute); got != Confirmed || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestModel(t *testing.T) {
	announced := `{"type":"attachment","attachment":{"type":"model","identity":{"modelId":"new"}}}`
	for path, want := range map[string]string{
		interactive: "claude-sonnet-5-5", // after /model
		headless:    "claude-opus-5-5",
		file(t):     "",
		file(t, reply("1", "old", "end_turn", ""), announced):                                     "new",
		file(t, reply("1", "real", "", ""), reply("2", "<synthetic>", "", "")):                    "real",
		file(t, reply("1", "main", "", ""), `{"isSidechain":true,`+reply("2", "sub", "", "")[1:]): "main",
	} {
		if got, err := Model(path); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func FuzzTail(f *testing.F) {
	f.Add([]byte(human("go", "typed")+reply("1", "m", "", "")), uint16(0), uint16(3))
	f.Add([]byte("a\n\nbc\r\nd"), uint16(16<<10-4), uint16(0))
	f.Add(load(f, headless), uint16(50_000), uint16(9))
	path := file(f)
	f.Fuzz(func(t *testing.T, data []byte, pad, offset uint16) {
		data = slices.Concat(data, bytes.Repeat([]byte{' '}, int(pad)), data)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		var lines [][]byte
		err := backward(path, int64(offset), func(line []byte) bool {
			lines = append(lines, bytes.Clone(line))
			return true
		})
		slices.Reverse(lines)
		if want := data[min(int(offset), len(data)):]; err != nil || !bytes.Equal(bytes.Join(lines, []byte{'\n'}), want) {
			t.Fatalf("the lines read backward are not the file's: %v", err)
		}
		if _, err := Model(path); err != nil {
			t.Fatal(err)
		}
		if got, _ := Confirm(path, 0, "go", 0); got == Confirmed && !bytes.Contains(data, []byte("human")) {
			t.Fatal("confirmed with no person")
		}
	})
}

func BenchmarkTail(b *testing.B) {
	session := string(load(b, interactive))
	for _, c := range []struct{ name, path string }{
		{"short", file(b, session)},
		{"50MB", file(b, strings.Repeat(toolResult(10_000), 5_000), session)},
	} {
		b.Run("Model/"+c.name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Model(c.path)
			}
		})
		// The session has six prompts: asking for more reads the whole window.
		for _, n := range []int{5, 50} {
			b.Run(fmt.Sprintf("Prompts%d/%s", n, c.name), func(b *testing.B) {
				for b.Loop() {
					_, _ = Prompts(c.path, n)
				}
			})
		}
	}
}
