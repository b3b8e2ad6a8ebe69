package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func reply(id, model, stop, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"model":%q,"stop_reason":%q,"usage":{%s}}}`+"\n", id, model, stop, usage)
}

func recordedAgent(t testing.TB) string {
	var lines []json.RawMessage
	if err := json.Unmarshal(load(t, payloads+"subagent-transcript-messages.json"), &lines); err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	for _, line := range lines {
		if err := json.NewEncoder(&text).Encode(line); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func TestReadUsage(t *testing.T) {
	last := reply("9", "m", "end_turn", `"output_tokens":5`)
	five := []ModelUsage{{"m", 1, Tokens{Output: 5}, Tokens{}, Tokens{Output: 5}}}
	padded := func(size int) string { return last[:len(last)-2] + `,"pad":"` + strings.Repeat("x", size) + "\"}\n" }
	handback := strings.Replace(reply("9", "m", "tool_use", `"output_tokens":5`), `"id"`, `"content":[{"type":"tool_use","name":"SubagentHandback"}],"id"`, 1)
	refused := `{"type":"user","message":{"content":[{"type":"tool_result","is_error":true}]}}`
	for name, c := range map[string]struct {
		text string
		want Usage
	}{
		"recorded": {recordedAgent(t), Usage{Last: "claude-haiku-5-5", Models: []ModelUsage{{"claude-haiku-5-5", 2, Tokens{200, 14, 600, 40, 0}, Tokens{}, Tokens{100, 7, 300, 20, 0}}}}},
		"growing counts": {
			reply("9", "m", "", `"output_tokens":1`) + last + reply("9", "m", "end_turn", `"output_tokens":2`),
			Usage{Models: five, Last: "m"},
		},
		"lifetimes, long prompts and two models": {
			reply("1", "b", "tool_use", `"input_tokens":1,"cache_read_input_tokens":99999`) +
				reply("2", "b", "tool_use", `"input_tokens":2,"cache_read_input_tokens":99999,"output_tokens":3`) +
				reply("3", "a", "end_turn", `"cache_creation_input_tokens":30,"cache_creation":{"ephemeral_1h_input_tokens":20}`),
			Usage{Last: "a", Models: []ModelUsage{
				{"a", 1, Tokens{CacheWrite5m: 10, CacheWrite1h: 20}, Tokens{}, Tokens{}},
				{"b", 2, Tokens{3, 3, 199998, 0, 0}, Tokens{2, 3, 99999, 0, 0}, Tokens{1, 0, 99999, 0, 0}},
			}},
		},
		"handed back":         {handback + toolResult(9), Usage{Models: five, Last: "m"}},
		"a refused hand-back": {handback + refused, Usage{Models: five, Last: "m", LowerBound: true}},
		"an API error":        {last + reply("e", "<synthetic>", "stop_sequence", ""), Usage{Models: five, Last: "m"}},
		"no final newline":    {strings.TrimSpace(last), Usage{Models: five, Last: "m"}},
		"a 3 MiB message":     {padded(3 << 20), Usage{Models: five, Last: "m"}},
		"a huge tool result":  {toolResult(maxLine) + last, Usage{Models: five, Last: "m"}},
		"a message too long":  {padded(maxLine) + last, Usage{Models: five, Last: "m", LowerBound: true}},
		"a damaged line":      {last[:40] + "\n" + last, Usage{Models: five, Last: "m", LowerBound: true}},
		"a torn last line":    {last + last[:40], Usage{Models: five, Last: "m", LowerBound: true}},
		"resumed, unanswered": {last + machine("more", ""), Usage{Models: five, Last: "m", LowerBound: true}},
		"never final":         {reply("1", "m", "", "") + last, Usage{Models: []ModelUsage{{"m", 2, Tokens{Output: 5}, Tokens{}, Tokens{}}}, Last: "m", LowerBound: true}},
		"empty":               {"", Usage{LowerBound: true}},
	} {
		if got, err := ReadUsage(file(t, c.text), 0, 0); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
}

func TestReadUsageWaitsForTheLastMessage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent.jsonl")
	last := reply("2", "m", "end_turn", `"output_tokens":5`)
	go func() {
		for _, part := range []string{reply("1", "m", "tool_use", `"output_tokens":1`), last[:30], last[30:]} {
			time.Sleep(2 * pollEvery)
			appendTo(t, path, part)
		}
	}()
	want := Usage{Last: "m", Models: []ModelUsage{{"m", 2, Tokens{Output: 6}, Tokens{}, Tokens{Output: 1}}}}
	if got, err := ReadUsage(path, 0, time.Minute); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// bigAgent is 50 MB: 3,000 requests and one result of 20 MB.
func bigAgent(t testing.TB) string {
	lines := []string{toolResult(20e6)}
	for i := range 3000 {
		lines = append(lines, toolResult(10_000), reply(fmt.Sprint(i), "m", "end_turn", `"output_tokens":1`))
	}
	return file(t, lines...)
}

func TestReadUsageNeedsLittleMemory(t *testing.T) {
	path := bigAgent(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := ReadUsage(path, 0, 0)
	runtime.ReadMemStats(&after)
	if err != nil || got.LowerBound || got.Models[0].Total.Output != 3000 {
		t.Errorf("got %+v, %v", got, err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 25<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func BenchmarkReadUsage50MB(b *testing.B) {
	path := bigAgent(b)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = ReadUsage(path, 0, 0)
	}
}

func FuzzUsage(f *testing.F) {
	f.Add(recordedAgent(f))
	f.Add(reply("1", "m", "", `"cache_creation":{"ephemeral_1h_input_tokens":200000}`))
	f.Fuzz(func(t *testing.T, text string) {
		once, _ := follow(strings.NewReader(text), time.Time{})
		twice, _ := follow(strings.NewReader(text+"\n"+text), time.Time{})
		if !reflect.DeepEqual(once.Models, twice.Models) {
			t.Fatalf("repeating the lines changed %+v to %+v", once, twice)
		}
	})
}

func TestReadUsageSoonGivesUpOnCountsThatMayNeverCome(t *testing.T) {
	unfinished := reply("1", "m", "", `"output_tokens":1`)
	for text, want := range map[string]int64{unfinished: 1, unfinished + toolResult(9): 6} {
		synctest.Test(t, func(t *testing.T) {
			path := file(t, text)
			defer time.AfterFunc(5*time.Second, func() { appendTo(t, path, reply("2", "m", "end_turn", `"output_tokens":5`)) }).Stop()
			if got, err := ReadUsage(path, 0, time.Minute); err != nil || got.Models[0].Total.Output != want {
				t.Errorf("got %+v, %v; want %d tokens", got, err, want)
			}
		})
	}
}
