package rig

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Request is one call of the Messages API: a conversation so far.
type Request struct {
	Script   string // that answered it; empty if none accepted it
	Model    string
	Subagent bool
	System   string
	Tools    []string
	Turn     int      // how many replies the conversation holds
	Texts    []string // per turn, all that the model was told outside tool results
	Results  []Result // of every call so far, in order
}

// Result is what the model was told of one of its tool calls.
type Result struct {
	ID     string
	Tool   string
	Input  Input // as the model wrote it
	Text   string
	Failed bool // also when a hook refused the call
	Turn   int  // of the request that first carried it
}

// Prompt is the text before the first reply, with the host's reminders around it.
func (r Request) Prompt() string { return r.Texts[0] }

// LastText is the text since the last reply: a prompt, a notification, a wake-up
// or a hook's context. It is empty when only tool results came.
func (r Request) LastText() string { return r.Texts[r.Turn] }

// LastResult is the result of the last reply's last call, or zero if it made none.
func (r Request) LastResult() Result {
	if n := len(r.Results); n > 0 && r.Results[n-1].Turn == r.Turn {
		return r.Results[n-1]
	}
	return Result{}
}

var agentID = regexp.MustCompile(`agentId: ([\w-]+)`)

// AgentID names the agent that this conversation spawned last, if any.
func (r Request) AgentID() string {
	for _, result := range slices.Backward(r.Results) {
		if match := agentID.FindStringSubmatch(result.Text); match != nil {
			return match[1]
		}
	}
	return ""
}

// body is a request as it is sent.
type body struct {
	Model    string
	Stream   bool
	System   content
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content content
	}
}

// content is sent as a list of blocks, or as a string for one text block.
type content []contentBlock

type contentBlock struct {
	Type, Text, ID, Name string
	Input                Input
	ToolUseID            string `json:"tool_use_id"`
	Content              content
	IsError              bool `json:"is_error"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]contentBlock)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (b body) request() Request {
	r := Request{Model: b.Model, System: b.System.text()}
	r.Subagent = strings.Contains(r.System, "cc_is_subagent=true")
	for _, tool := range b.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	calls := map[string]contentBlock{}
	var told content
	for _, m := range b.Messages {
		if m.Role == "assistant" {
			r.Turn++
			r.Texts, told = append(r.Texts, told.text()), nil
		} else {
			told = append(told, m.Content...)
		}
		for _, block := range m.Content {
			switch block.Type {
			case "tool_use":
				calls[block.ID] = block
			case "tool_result":
				call := calls[block.ToolUseID]
				r.Results = append(r.Results, Result{call.ID, call.Name, call.Input, block.Content.text(), block.IsError, r.Turn})
			}
		}
	}
	r.Texts = append(r.Texts, told.text())
	return r
}
