// Package wire is Claude Code's hook protocol: the payload that arrives on
// standard input and the answer that goes back. It decides nothing.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Event is the moment at which the host runs a hook.
type Event string

// The events that gd hooks. Any other decodes under its own name.
const (
	SessionStart       Event = "SessionStart"
	SessionEnd         Event = "SessionEnd"
	UserPromptSubmit   Event = "UserPromptSubmit"
	PreToolUse         Event = "PreToolUse"
	PostToolUse        Event = "PostToolUse"
	PostToolUseFailure Event = "PostToolUseFailure"
	SubagentStop       Event = "SubagentStop"
	Stop               Event = "Stop"
	FileChanged        Event = "FileChanged"
	CwdChanged         Event = "CwdChanged"
)

// Payload is one hook call. Fields that its event does not carry are zero.
type Payload struct {
	Event          Event  `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"` // the main session's, inside a subagent too
	Cwd            string `json:"cwd"`
	PermissionMode string `json:"permission_mode"`
	PromptID       string `json:"prompt_id"` // of the prompt that began the turn

	// A session started with --agent has a type and no id. A teammate's type is
	// the name that its caller chose; the real one is in its meta file.
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Tool      Tool   `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
	Input     Input  `json:"-"` // nil for a tool that gd has no type for

	// Response is PostToolUse's. An agent that ran in the foreground has the status "completed".
	Response struct {
		Status string `json:"status"`
	} `json:"tool_response"`

	Interrupted bool `json:"is_interrupt"` // PostToolUseFailure

	Reason string `json:"reason"` // SessionEnd: clear, logout, other and so on
	Prompt string `json:"prompt"` // UserPromptSubmit; no proof that a person sent it

	LastMessage     string `json:"last_assistant_message"` // absent after a hand-back
	BackgroundTasks []Task `json:"background_tasks"`

	FilePath  string `json:"file_path"` // FileChanged
	FileEvent string `json:"event"`     // FileChanged: add, change or unlink

	// Clipped says that some string was longer than MaxString and lost its end.
	Clipped bool `json:"-"`

	fields object // the tool's input as it came
}

// Task is work that the host still runs in the background at a stop.
type Task struct {
	ID      string `json:"id"`
	Type    string `json:"type"` // subagent or shell
	Status  string `json:"status"`
	Command string `json:"command"` // of a shell task
}

// decode fills in what it can even when it fails, so that the caller can tell
// whose call it was.
func decode(data []byte) (Payload, error) {
	var raw struct {
		Payload
		ToolInput json.RawMessage `json:"tool_input"`
	}
	err := json.Unmarshal(data, &raw)
	p := raw.Payload
	if err != nil {
		return p, fmt.Errorf("malformed hook payload: %w", err)
	}
	if p.Event == "" {
		return p, errors.New("malformed hook payload: it has no hook_event_name")
	}
	if p.Input, p.fields, err = decodeInput(p.Tool, raw.ToolInput); err != nil {
		return p, fmt.Errorf("malformed input of %s: %w", p.Tool, err)
	}
	return p, nil
}
