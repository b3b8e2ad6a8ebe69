package wire

import (
	"encoding/json"
	"fmt"
)

// Tool is the name of one of the host's tools.
type Tool string

// The tools whose input has a type. A model's call of Task arrives as Agent.
const (
	ToolAgent        Tool = "Agent"
	ToolBash         Tool = "Bash"
	ToolMonitor      Tool = "Monitor"
	ToolPowerShell   Tool = "PowerShell"
	ToolEdit         Tool = "Edit"
	ToolWrite        Tool = "Write"
	ToolNotebookEdit Tool = "NotebookEdit"
	ToolRead         Tool = "Read"
	ToolGrep         Tool = "Grep"
	ToolGlob         Tool = "Glob"
	ToolSendMessage  Tool = "SendMessage"
	ToolHandback     Tool = "SubagentHandback"
	ToolWorkflow     Tool = "Workflow"
	ToolSkill        Tool = "Skill"
)

// Input is a Spawn, Command, Edit, Lookup, Message, Handback or Skill.
type Input interface{ input() }

// Spawn is the input of Agent. The host fills in no defaults.
type Spawn struct {
	Type        string // as the model spelled it; compare through FoldName
	Description string
	Prompt      string
	Model       string
	Isolation   string
	Name        string
	PlanID      string // not the host's: set by a caller that binds the spawn itself
	PlanPath    string // likewise
}

// Command is the input of Bash, Monitor and PowerShell.
type Command struct {
	Line       string
	TimeoutMS  float64 // zero when the call sets none
	Background bool
}

// Edit is the input of Edit, Write and NotebookEdit.
type Edit struct {
	Path string
	Old  string // the text replaced, which only Edit names
	New  string
}

// Lookup is the input of Read, Grep and Glob.
type Lookup struct {
	Path string // empty when a search starts at the working directory
	Glob string // the file names searched for or in
}

// Message is the input of SendMessage, which resumes a finished agent.
type Message struct {
	To string // an agent's id or name
}

// Handback is the input of SubagentHandback: an agent's report in auto mode.
type Handback struct{ Report string }

// Skill is the input of Skill. It does not say whether the skill forks an agent.
type Skill struct{ Name, Args string }

func (Spawn) input()    {}
func (Command) input()  {}
func (Edit) input()     {}
func (Lookup) input()   {}
func (Message) input()  {}
func (Handback) input() {}
func (Skill) input()    {}

// object keeps keys exactly. Decoding into a struct would ignore case, and let
// "Command" show gd one line while the host runs the "command" beside it.
type object map[string]json.RawMessage

// picker reads fields of a tool's input, which it parses on first use, and
// remembers the first fault.
type picker struct {
	raw    json.RawMessage
	fields object
	err    error
}

func pick[T any](p *picker, key string) (value T) {
	if p.fields == nil && p.err == nil {
		p.err = json.Unmarshal(p.raw, &p.fields)
	}
	if raw, ok := p.fields[key]; ok {
		if err := json.Unmarshal(raw, &value); err != nil && p.err == nil {
			p.err = fmt.Errorf("%s: %w", key, err)
		}
	}
	return value
}

func decodeInput(tool Tool, raw json.RawMessage) (Input, object, error) {
	p := &picker{raw: raw}
	text := func(key string) string { return pick[string](p, key) }
	var in Input
	switch tool {
	case ToolAgent:
		in = Spawn{
			Type: text("subagent_type"), Description: text("description"), Prompt: text("prompt"),
			Model: text("model"), Isolation: text("isolation"), Name: text("name"),
			PlanID: text("plan_id"), PlanPath: text("plan_path"),
		}
	case ToolBash, ToolPowerShell:
		in = Command{Line: text("command"), TimeoutMS: pick[float64](p, "timeout"), Background: pick[bool](p, "run_in_background")}
	case ToolMonitor:
		in = Command{Line: text("command"), TimeoutMS: pick[float64](p, "timeout_ms"), Background: true}
	case ToolEdit:
		in = Edit{Path: text("file_path"), Old: text("old_string"), New: text("new_string")}
	case ToolWrite:
		in = Edit{Path: text("file_path"), New: text("content")}
	case ToolNotebookEdit:
		in = Edit{Path: text("notebook_path"), New: text("new_source")}
	case ToolRead:
		in = Lookup{Path: text("file_path")}
	case ToolGrep:
		in = Lookup{Path: text("path"), Glob: text("glob")}
	case ToolGlob:
		in = Lookup{Path: text("path"), Glob: text("pattern")}
	case ToolSendMessage:
		in = Message{To: text("to")}
	case ToolHandback:
		in = Handback{Report: text("message")}
	case ToolSkill:
		in = Skill{Name: text("skill"), Args: text("args")}
	}
	return in, p.fields, p.err
}
