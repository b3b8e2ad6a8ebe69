package rig

import (
	"slices"
	"strings"
	"time"
)

// Script plays a model. A request goes to the first script whose When accepts
// it, and gets the turn numbered by the replies already in its conversation, so
// agents that share a script do not disturb each other.
type Script struct {
	Name  string
	When  func(Request) bool
	Turns []Turn
	Then  Turn // plays every later turn; by default says "NAME done"
}

// Turn writes one reply. It runs on the API's goroutines, so it may block, as a
// slow model does, but must not call t.Fatal.
type Turn func(Request) []Block

// Block is a part of a reply: text, or a call if Tool is set.
type Block struct {
	Text  string
	Tool  string
	Input Input
	Delay time.Duration // before it streams
	Fault *Fault        // in the first block, replaces the whole reply
}

// Input is a tool's input.
type Input map[string]any

// Main accepts the requests of the session itself.
func Main(r Request) bool { return !r.Subagent }

// System accepts requests whose system prompt holds the text: an agent, by its definition.
func System(text string) func(Request) bool {
	return func(r Request) bool { return strings.Contains(r.System, text) }
}

// Briefed accepts the requests of subagents whose first prompt holds the text.
func Briefed(text string) func(Request) bool {
	return func(r Request) bool { return r.Subagent && strings.Contains(r.Prompt(), text) }
}

// Say replies with text, which ends the model's turn.
func Say(text string) Turn {
	return func(Request) []Block { return []Block{{Text: text}} }
}

// Call calls a tool.
func Call(tool string, input Input) Turn {
	return func(Request) []Block { return []Block{{Tool: tool, Input: input}} }
}

// Bash runs a shell command.
func Bash(command string) Turn { return Call("Bash", Input{"command": command}) }

// Write writes a file.
func Write(path, content string) Turn {
	return Call("Write", Input{"file_path": path, "content": content})
}

// Spawn starts an agent, in the background as the host does by default.
func Spawn(agent, prompt string) Turn {
	return Call("Agent", Input{"subagent_type": agent, "description": "Do the task", "prompt": prompt})
}

// Report ends an agent's work the way its session expects: by a hand-back where
// that tool is offered, as in auto mode, and else by text.
func Report(text string) Turn {
	return func(r Request) []Block {
		if slices.Contains(r.Tools, "SubagentHandback") {
			return Call("SubagentHandback", Input{"message": text})(r)
		}
		return Say(text)(r)
	}
}

// Together makes one reply of several, as for parallel calls.
func Together(turns ...Turn) Turn {
	return func(r Request) (blocks []Block) {
		for _, turn := range turns {
			blocks = append(blocks, turn(r)...)
		}
		return blocks
	}
}

func (s Script) play(r Request) []Block {
	switch {
	case r.Turn < len(s.Turns):
		return s.Turns[r.Turn](r)
	case s.Then != nil:
		return s.Then(r)
	}
	return Say(s.Name + " done")(r)
}
