package transcript

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// longPrompt is the prompt size in tokens past which a request may cost more.
const longPrompt = 100_000

// Tokens are counted apart wherever they are priced apart.
type Tokens struct {
	Input        int64
	Output       int64
	CacheRead    int64
	CacheWrite5m int64
	CacheWrite1h int64
}

func (t *Tokens) add(u Tokens) {
	t.Input += u.Input
	t.Output += u.Output
	t.CacheRead += u.CacheRead
	t.CacheWrite5m += u.CacheWrite5m
	t.CacheWrite1h += u.CacheWrite1h
}

func (t *Tokens) prompt() int64 { return t.Input + t.CacheRead + t.CacheWrite5m + t.CacheWrite1h }

// ModelUsage is what one model used.
type ModelUsage struct {
	Model    string
	Requests int
	Total    Tokens
	Long     Tokens // the part of Total from requests with prompts over 100,000 tokens
	First    Tokens // the part of Total from the oldest request of all, if that was to this model
}

// Usage is what an agent used.
type Usage struct {
	Models []ModelUsage // sorted by model
	// Last is the model of the newest message. The host may change it during a run.
	Last string
	// LowerBound says that some request's final counts are missing: the host
	// never wrote them, their line is damaged, or the last message did not come.
	LowerBound bool
}

// counts is the API's usage object.
type counts struct {
	Input      uint32 `json:"input_tokens"`
	Output     uint32 `json:"output_tokens"`
	CacheRead  uint32 `json:"cache_read_input_tokens"`
	CacheWrite uint32 `json:"cache_creation_input_tokens"`
	Lifetimes  struct {
		Hour uint32 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// request is one message. The host repeats it on a line per content block, with
// counts that grow while it streams.
type request struct {
	model  string
	counts counts
	final  bool
}

func (r *request) merge(e *entry) {
	c, u := &r.counts, e.Message.Usage
	c.Input = max(c.Input, u.Input)
	c.Output = max(c.Output, u.Output)
	c.CacheRead = max(c.CacheRead, u.CacheRead)
	c.CacheWrite = max(c.CacheWrite, u.CacheWrite, u.Lifetimes.Hour)
	c.Lifetimes.Hour = max(c.Lifetimes.Hour, u.Lifetimes.Hour)
	r.model = e.Message.Model
	r.final = r.final || e.Message.StopReason != ""
}

// tokens takes a cache write to be for five minutes unless it says otherwise,
// since not every provider splits them.
func (r *request) tokens() Tokens {
	c := r.counts
	return Tokens{
		Input: int64(c.Input), Output: int64(c.Output), CacheRead: int64(c.CacheRead),
		CacheWrite5m: int64(c.CacheWrite - c.Lifetimes.Hour), CacheWrite1h: int64(c.Lifetimes.Hour),
	}
}

// tally gathers the requests of a transcript, line by line.
type tally struct {
	requests  map[string]request
	first     string // the id of the oldest message
	last      string
	damaged   bool
	ended     bool // the newest message ends a turn
	handback  bool // it does so by handing back, after which only that call's result follows
	streaming bool // the newest message is a model's, and has no stop reason
}

func (t *tally) take(line []byte) {
	// A user line matters only when it reopens a turn, or ends a message that had not said so.
	if !mentions(line, `assistant"`) && (!t.ended && !t.streaming || !mentions(line, `user"`)) {
		return
	}
	switch e, ok := parse(line); {
	case !ok:
		t.damaged = t.damaged || mentions(line, `assistant"`)
	case e.Type == "user":
		t.ended = t.handback && !hasBlock(line, block{Type: "tool_result", Failed: true})
		t.handback, t.streaming = false, false
	case e.Type == "assistant":
		t.handback = mentions(line, `SubagentHandback"`) && hasBlock(line, block{Type: "tool_use", Name: "SubagentHandback"})
		t.ended = e.Message.StopReason != "" && (e.Message.StopReason != "tool_use" || t.handback)
		t.streaming = e.Message.StopReason == ""
		if e.isReply() {
			r := t.requests[e.Message.ID]
			r.merge(&e)
			t.requests[e.Message.ID], t.first, t.last = r, cmp.Or(t.first, e.Message.ID), r.model
		}
	}
}

type block struct {
	Type   string `json:"type"`
	Name   string `json:"name"`
	Failed bool   `json:"is_error"`
}

func hasBlock(line []byte, b block) bool {
	var e struct{ Message struct{ Content []block } }
	return json.Unmarshal(line, &e) == nil && slices.Contains(e.Message.Content, b)
}

func (t *tally) usage() Usage {
	u := Usage{Last: t.last, LowerBound: t.damaged || !t.ended}
	models := map[string]ModelUsage{}
	for id, r := range t.requests {
		m, tokens := models[r.model], r.tokens()
		m.Model = r.model
		m.Requests++
		m.Total.add(tokens)
		if id == t.first {
			m.First = tokens
		}
		if tokens.prompt() > longPrompt {
			m.Long.add(tokens)
		}
		models[r.model] = m
		u.LowerBound = u.LowerBound || !r.final
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		u.Models = append(u.Models, models[name])
	}
	return u
}
