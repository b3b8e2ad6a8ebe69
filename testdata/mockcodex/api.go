package mockcodex

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// usage is what every reply reports: 1000 input tokens of which 400 are cached, and 50 of output.
const usage = `{"input_tokens":1000,"input_tokens_details":{"cached_tokens":400},"output_tokens":50,"output_tokens_details":{"reasoning_tokens":10},"total_tokens":1050}`

// A Step answers one request.
type Step struct {
	// before runs while Codex waits for the answer, on the API's goroutine.
	before func()

	item   string
	status int
}

// Say ends the turn with a message.
func Say(text string) Step {
	return Step{item: fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]}`, quote(text))}
}

// Shell has Codex run a command line.
func Shell(line string) Step {
	arguments := fmt.Sprintf(`{"cmd":%s,"login":false}`, quote(line))
	return Step{item: fmt.Sprintf(`{"type":"function_call","call_id":"CALL","name":"exec_command","arguments":%s}`, quote(arguments))}
}

// Write has Codex put a file in place with its patch tool.
func Write(path, text string) Step {
	patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n*** End Patch"
	return Step{item: fmt.Sprintf(`{"type":"custom_tool_call","call_id":"CALL","name":"apply_patch","input":%s}`, quote(patch))}
}

// Silence ends the turn with no message.
func Silence() Step { return Step{} }

// Fail answers with an HTTP error.
func Fail(status int) Step { return Step{status: status} }

// After makes the step wait for something that happens meanwhile.
func (s Step) After(meanwhile func()) Step {
	s.before = meanwhile
	return s
}

// A Request is what Codex sent.
type Request struct {
	// Prompt is the last thing that the user said, and Outputs what its tools have returned since.
	Prompt, Outputs string
	// Schema is the one that the reply must keep to, or nil.
	Schema json.RawMessage
}

// Play replaces the script, and forgets the requests so far. A request beyond its end fails the test.
func (c *Codex) Play(steps ...Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.script, c.requests = steps, nil
}

// Requests lists those since Play.
func (c *Codex) Requests() []Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests
}

func (c *Codex) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	step, n := c.take(r)
	if step.before != nil {
		step.before()
	}
	if step.status != 0 {
		http.Error(w, `{"error":{"message":"scripted error"}}`, step.status)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, rest string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", kind, rest) }
	send("response.created", fmt.Sprintf(`"response":{"id":"resp_%d"}`, n))
	if step.item != "" {
		send("response.output_item.done", `"item":`+strings.Replace(step.item, `"CALL"`, fmt.Sprintf(`"call_%d"`, n), 1))
	}
	send("response.completed", fmt.Sprintf(`"response":{"id":"resp_%d","usage":%s}`, n, usage))
}

func (c *Codex) take(r *http.Request) (step Step, n int) {
	var body struct {
		Input []struct {
			Role    string
			Content []struct{ Text string }
			Output  json.RawMessage
		}
		Text struct {
			Format struct{ Schema json.RawMessage }
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		c.t.Errorf("a request of Codex: %v", err)
	}
	request := Request{Schema: body.Text.Format.Schema}
	for _, input := range body.Input {
		if request.Outputs += string(input.Output); input.Role == "user" && len(input.Content) > 0 {
			request.Prompt = input.Content[0].Text
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	n, c.requests = len(c.requests), append(c.requests, request)
	if n >= len(c.script) {
		c.t.Errorf("request %d is beyond the script", n+1)
		return Fail(http.StatusBadRequest), n
	}
	return c.script[n], n
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // any string can be
	return quoted
}
