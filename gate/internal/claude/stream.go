package claude

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/spc"
)

// A line is one event of --output-format stream-json.
type line struct {
	Type    string  `json:"type"`
	Subtype string  `json:"subtype"`
	Message message `json:"message"`
	// Event is the API's own, of a message that is still being written.
	Event struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
		Usage   counts  `json:"usage"`
	} `json:"event"`
	Limit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`
	Result `json:",inline"`
}

type message struct {
	ID      string         `json:"id"`
	Model   route.Model    `json:"model"`
	Usage   counts         `json:"usage"`
	Content jsontext.Value `json:"content"`
}

type counts struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Lifetimes  struct {
		Hour int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// A Result ends a turn. Its subtype says "success" after most failures too.
type Result struct {
	IsError  bool     `json:"is_error"`
	Text     string   `json:"result"`
	Errors   []string `json:"errors"`
	Reason   string   `json:"terminal_reason"`
	APIError string   `json:"api_error"`
	Status   int      `json:"api_error_status"`
	USD      float64  `json:"total_cost_usd"`
	// Models counts the whole session, and Since only this pass of it.
	Models map[route.Model]modelUse `json:"modelUsage"`
	Since  map[route.Model]modelUse `json:"model_usage_since_last_result"`
}

type modelUse struct {
	Input      int64   `json:"inputTokens"`
	Output     int64   `json:"outputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	Hour       int64   `json:"cacheCreationEphemeral1hInputTokens"`
	USD        float64 `json:"costUSD"`
}

// A stream is what a pass has printed so far.
type stream struct {
	pass     lane.Pass
	requests []message
	last     *line
	// reported adds up the results' own counts.
	reported []event.Used
	resetsAt time.Time
}

func (s *stream) take(text []byte) {
	var l line
	if json.Unmarshal(text, &l, jsontext.AllowInvalidUTF8(true)) != nil {
		return
	}
	switch n := len(s.requests); {
	case l.Event.Type == "message_start":
		s.count(l.Event.Message)
	case l.Event.Type == "message_delta" && n > 0:
		s.count(message{ID: s.requests[n-1].ID, Model: s.requests[n-1].Model, Usage: l.Event.Usage})
		s.pass.Used(s.usage())
	case l.Type == "assistant":
		s.count(l.Message)
		if doing := action(l.Message.Content, s.pass.Dir); doing != "" {
			s.pass.Progress(doing)
		}
	case l.Subtype == "api_retry":
		s.pass.Progress("the API does not answer, and Claude Code is trying again")
	case l.Type == "rate_limit_event" && l.Limit.Status == "rejected":
		s.resetsAt = time.Unix(l.Limit.ResetsAt, 0)
	case l.Type == "result":
		s.report(l)
	}
}

// count takes a message, which comes several times with counts that grow. The host words its own errors as messages.
func (s *stream) count(m message) {
	if m.Model.Family() == "" {
		return
	}
	i := slices.IndexFunc(s.requests, func(old message) bool { return old.ID == m.ID })
	if m.Content = nil; i < 0 {
		s.requests = append(s.requests, m)
		return
	}
	c, u := &s.requests[i].Usage, m.Usage
	c.Input, c.Output, c.CacheRead = max(c.Input, u.Input), max(c.Output, u.Output), max(c.CacheRead, u.CacheRead)
	c.CacheWrite, c.Lifetimes.Hour = max(c.CacheWrite, u.CacheWrite), max(c.Lifetimes.Hour, u.Lifetimes.Hour)
}

func (s *stream) report(l line) {
	models := l.Since
	if s.last = &l; models == nil {
		models, s.reported = l.Models, nil
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		m := models[name]
		if len(models) == 1 && !s.pass.Resume && len(s.reported) == 0 {
			m.USD = max(m.USD, l.USD)
		}
		s.reported = measure.Merged(s.reported, event.Used{
			Model: name, USD: m.USD, Tokens: spc.Tokens{Input: m.Input, Output: m.Output, CacheRead: m.CacheRead, CacheWrite: m.CacheWrite, CacheWriteHour: m.Hour},
		})
	}
}

// usage goes by the results where there are any, since they also count requests that are not streamed.
func (s *stream) usage() []event.Used {
	const longPrompt = 100_000
	var streamed []event.Used
	for _, m := range s.requests {
		c := m.Usage
		u := event.Used{Model: m.Model, Requests: 1, Cold: c.CacheRead == 0, LowerBound: s.last == nil}
		u.Tokens = spc.Tokens{Input: c.Input, Output: c.Output, CacheRead: c.CacheRead, CacheWrite: c.CacheWrite, CacheWriteHour: c.Lifetimes.Hour}
		if c.Input+c.CacheRead+c.CacheWrite > longPrompt {
			u.Long = u.Tokens
		}
		streamed = measure.Merged(streamed, u)
	}
	usage := slices.Clone(s.reported)
	for _, u := range streamed {
		// The result names a model with its context size, and a message without.
		if i := slices.IndexFunc(usage, func(r event.Used) bool { return strings.HasPrefix(string(r.Model), string(u.Model)) }); i >= 0 {
			if u.USD = usage[i].USD; usage[i].Tokens.Output >= u.Tokens.Output {
				u.Tokens = usage[i].Tokens
			}
			usage = slices.Delete(usage, i, i+1)
		}
		usage = append(usage, u)
	}
	return usage
}

// ending reads how the pass ended. No one sign shows success.
func (s *stream) ending(exit int, stderr string) (reply, cut string, err error) {
	if s.last == nil {
		lines := strings.Split(strings.TrimSpace(stderr), "\n")
		why := fmt.Sprintf("Claude Code exited %d with no result: %s", exit, cmp.Or(lines[len(lines)-1], "it said nothing"))
		return "", "", &lane.Outage{Why: plain.Clip(why, 300), Fix: "see whether `claude -p hi` works here"}
	}
	r := s.last
	said := plain.Clip(cmp.Or(r.Text, strings.Join(r.Errors, "; "), r.Subtype), 300)
	switch {
	case exit == 0 && !r.IsError && r.Subtype == "success":
		return r.Text, "", nil
	case r.Subtype == "error_max_turns", r.Reason == "prompt_too_long":
		return "", said, nil
	case r.Subtype == "error_max_budget_usd":
		return "", "", lane.ErrSpent
	case r.APIError == "usage_limit_reached" || !s.resetsAt.IsZero():
		return "", "", &lane.Outage{Why: "the usage limit is reached (" + said + ")", Fix: "gd waits until it resets", Until: cmp.Or(s.resetsAt, time.Now().Add(5*time.Minute))}
	case r.APIError == "no_credential", r.Status == 401, r.Status == 403:
		return "", "", &lane.Outage{Why: "Claude Code has no login that works (" + said + ")", Fix: "run `claude auth login`, or set ANTHROPIC_API_KEY", Lasting: true}
	case r.Status == 400, r.Status == 402, r.Status == 404:
		return "", "", &lane.Outage{Why: "the API refuses the request (" + said + ")", Fix: "check your credit, and the models in .planning/routing.json", Lasting: true}
	}
	return "", "", &lane.Outage{Why: "the API does not answer (" + said + ")", Fix: "try again later"}
}

// action says in a few words which tool a message calls in a checkout, or is empty.
func action(content jsontext.Value, dir string) (doing string) {
	var blocks []struct {
		Name  string `json:"name"`
		Input struct {
			Path    string `json:"file_path"`
			Command string `json:"command"`
			Pattern string `json:"pattern"`
		} `json:"input"`
	}
	_ = json.Unmarshal(content, &blocks, jsontext.AllowInvalidUTF8(true)) // what cannot be read is not shown
	for _, b := range blocks {
		switch path := strings.TrimPrefix(b.Input.Path, dir+string(filepath.Separator)); {
		case b.Input.Command != "":
			doing = "$ " + b.Input.Command
		case b.Input.Pattern != "":
			doing = "searching for " + b.Input.Pattern
		case b.Name == "Read":
			doing = "reading " + path
		case path != "":
			doing = "editing " + path
		}
	}
	return doing
}
