package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The tokens that every reply reports.
const (
	InputTokens      = 100
	OutputTokens     = 7
	CacheReadTokens  = 300
	CacheWriteTokens = 20
)

// api is the scripted Messages API.
type api struct {
	t       testing.TB
	scripts []Script
	meter   *Meter
	serial  atomic.Int64

	mu       sync.Mutex
	requests []Request
}

type object = map[string]any

func (a *api) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", a.messages)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		a.sendJSON(w, object{"input_tokens": InputTokens})
	})
	return mux
}

func (a *api) messages(w http.ResponseWriter, req *http.Request) {
	var b body
	raw, err := io.ReadAll(req.Body)
	if err = cmp.Or(err, json.Unmarshal(raw, &b)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	id := fmt.Sprintf("%04d", a.serial.Add(1))
	usage := object{
		"input_tokens": InputTokens, "output_tokens": OutputTokens,
		"cache_read_input_tokens": CacheReadTokens, "cache_creation_input_tokens": CacheWriteTokens,
	}
	message := object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": b.Model, "usage": usage}
	if !b.Stream {
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": "ok"}}, "end_turn"
		a.sendJSON(w, message)
		return
	}
	blocks := []Block{{Text: "ok"}}
	if len(b.Tools) > 0 { // else it is the host's own, for a title or the like
		blocks = a.answer(b.request())
	}
	if len(blocks) > 0 && blocks[0].Fault != nil {
		a.sendFault(w, blocks[0].Fault)
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	output := OutputTokens
	if a.meter != nil && len(b.Tools) > 0 {
		used := a.meter.count(raw, blocks)
		usage["input_tokens"], usage["cache_read_input_tokens"], usage["cache_creation_input_tokens"], output = 0, used.CacheRead, used.CacheWrite, used.Output
	}
	message["content"], usage["output_tokens"] = []object{}, 1
	a.sendEvent(w, "message_start", object{"message": message})
	stop := "end_turn"
	for i, block := range blocks {
		select {
		case <-time.After(block.Delay):
		case <-req.Context().Done():
			return
		}
		start, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": block.Text}
		if block.Tool != "" {
			stop = "tool_use"
			start = object{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, i), "name": block.Tool, "input": object{}}
			delta = object{"type": "input_json_delta", "partial_json": a.encode(block.Input)}
		}
		a.sendEvent(w, "content_block_start", object{"index": i, "content_block": start})
		a.sendEvent(w, "content_block_delta", object{"index": i, "delta": delta})
		a.sendEvent(w, "content_block_stop", object{"index": i})
	}
	a.sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": output}})
	a.sendEvent(w, "message_stop", object{})
}

// answer records the request before it plays the turn, which may block.
func (a *api) answer(r Request) []Block {
	script := Script{Then: Say("no script accepts this request")}
	if i := slices.IndexFunc(a.scripts, func(s Script) bool { return s.When(r) }); i >= 0 {
		script = a.scripts[i]
	}
	r.Script = script.Name
	a.mu.Lock()
	a.requests = append(a.requests, r)
	a.mu.Unlock()
	return script.play(r)
}

func (a *api) encode(value object) string {
	if value == nil {
		return "{}"
	}
	data, err := json.Marshal(value)
	if err != nil {
		a.t.Error("a scripted reply:", err)
	}
	return string(data)
}

func (a *api) sendJSON(w http.ResponseWriter, value object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, a.encode(value))
}

// sendEvent ignores a client that has hung up, as it does when it is interrupted.
func (a *api) sendEvent(w http.ResponseWriter, kind string, event object) {
	event["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, a.encode(event))
	_ = http.NewResponseController(w).Flush()
}

func (a *api) recorded() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

func (a *api) timeline() string {
	var b strings.Builder
	for _, r := range a.recorded() {
		fmt.Fprintf(&b, "%q turn %d on %s\n", r.Script, r.Turn, r.Model)
		for _, result := range r.Results {
			if result.Turn == r.Turn {
				fmt.Fprintf(&b, "\t%s failed=%v %.600q\n", result.Tool, result.Failed, result.Text)
			}
		}
		if text := r.LastText(); text != "" && r.Turn > 0 {
			fmt.Fprintf(&b, "\ttold ...%q\n", text[max(0, len(text)-400):])
		}
	}
	return b.String()
}
