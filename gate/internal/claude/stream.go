package claude

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/gate/internal/measure"
	"github.com/gated-downshift/gd/spc"
)

// A stream is what a pass has printed so far.
type stream struct {
	pass     lane.Pass
	requests []message
	last     *line
	// reported adds up the results' own counts.
	reported []event.Used
	resetsAt time.Time
	// words is the text of the newest message, and final says that the agent has ended its turn with it.
	words string
	final bool
}

func (s *stream) take(text []byte) {
	var l line
	if json.Unmarshal(text, &l, jsontext.AllowInvalidUTF8(true)) != nil {
		return
	}
	switch n := len(s.requests); {
	case l.Event.Type == "message_start":
		s.count(l.Event.Message)
		s.words, s.final = "", false
	case l.Event.Type == "message_delta" && n > 0:
		s.count(message{ID: s.requests[n-1].ID, Model: s.requests[n-1].Model, Usage: l.Event.Usage})
		s.final = l.Event.Delta.StopReason == "end_turn"
		s.pass.Used(s.usage())
	case l.Type == "assistant":
		s.count(l.Message)
		var blocks []block
		_ = json.Unmarshal(l.Message.Content, &blocks, jsontext.AllowInvalidUTF8(true)) // what cannot be read is not shown
		for _, b := range blocks {
			s.words += b.Text
			if doing := b.action(s.pass.Dir); doing != "" {
				s.pass.Progress(doing)
			}
		}
	case l.Subtype == "api_retry":
		s.pass.Progress("the API does not answer, and Claude Code is trying again")
	case l.Type == "rate_limit_event" && l.Limit.Status == "rejected" && l.Limit.ResetsAt > 0:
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
	if i < 0 {
		m.Content = nil
		s.requests = append(s.requests, m)
		return
	}
	c, u := &s.requests[i].Usage, m.Usage
	c.Input, c.Output, c.CacheRead = max(c.Input, u.Input), max(c.Output, u.Output), max(c.CacheRead, u.CacheRead)
	c.CacheWrite, c.Lifetimes.Hour = max(c.CacheWrite, u.CacheWrite), max(c.Lifetimes.Hour, u.Lifetimes.Hour)
}

func (s *stream) report(l line) {
	s.last = &l
	models := l.Since
	if models == nil {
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
		u := event.Used{Model: m.Model, Requests: 1, LowerBound: s.last == nil}
		u.Tokens = spc.Tokens{Input: c.Input, Output: c.Output, CacheRead: c.CacheRead, CacheWrite: c.CacheWrite, CacheWriteHour: c.Lifetimes.Hour}
		if u.First = u.Tokens; c.Input+c.CacheRead+c.CacheWrite > longPrompt {
			u.Long = u.Tokens
		}
		streamed = measure.Merged(streamed, u)
	}
	usage := slices.Clone(s.reported)
	for _, u := range streamed {
		// The result names a model with its context size, and a message without.
		if i := slices.IndexFunc(usage, func(r event.Used) bool { return strings.HasPrefix(string(r.Model), string(u.Model)) }); i >= 0 {
			u.USD = usage[i].USD
			if usage[i].Tokens.Output >= u.Tokens.Output {
				u.Tokens = usage[i].Tokens
			}
			usage = slices.Delete(usage, i, i+1)
		}
		usage = append(usage, u)
	}
	return usage
}
