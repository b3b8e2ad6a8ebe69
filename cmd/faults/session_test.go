//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"sync/atomic"

	"github.com/gated-downshift/gd/gate"
)

// A session plays Claude Code, with payloads that the real one wrote.
type session struct {
	id, home string
	calls    atomic.Int64
}

// An agent is a subagent, or the session itself if it is zero.
type agent struct{ call, kind, model string }

var user agent

// fields are some of the fields of one of the host's JSON objects.
type fields = map[string]any

func (p *project) newSession(id string) *session {
	s := &session{id: id, home: p.TempDir() + "/" + id}
	p.write(s.home+".jsonl", p.reply("claude-opus-5-5", "On it."))
	return s
}

func (s *session) fileOf(a agent, suffix string) string {
	return s.home + "/subagents/agent-a" + a.call + suffix
}

func (p *project) encode(object fields) string {
	data, err := json.Marshal(object)
	p.must(err)
	return string(data)
}

func (p *project) recorded(shape string, changes fields) string {
	var object fields
	p.must(json.Unmarshal([]byte(p.sample("payloads/"+shape+".json")), &object))
	maps.Copy(object, changes)
	return p.encode(object)
}

func (p *project) reply(model, text string) string {
	return p.encode(fields{"type": "assistant", "message": fields{
		"id": "msg_1", "role": "assistant", "model": model, "stop_reason": "end_turn", "content": []fields{{"type": "text", "text": text}},
		"usage": fields{"input_tokens": 1000, "output_tokens": 70, "cache_read_input_tokens": 3000, "cache_creation_input_tokens": 200},
	}}) + "\n"
}

// hook prepares a run of gd-hook.
func (p *project) hook(from agent, shape string, payload fields) *exec.Cmd {
	maps.Copy(payload, fields{"session_id": p.id, "transcript_path": p.home + ".jsonl", "cwd": p.dir})
	if from != user {
		maps.Copy(payload, fields{"agent_id": "a" + from.call, "agent_type": from.kind})
	}
	cmd := exec.Command(built("gd-hook"))
	cmd.Stdin = strings.NewReader(p.recorded(shape, payload))
	return cmd
}

func (p *project) tool(from agent, name string, input fields) *exec.Cmd {
	return p.hook(from, "PreToolUse-Agent", fields{"tool_name": name, "tool_use_id": "toolu_0", "tool_input": input})
}

func (p *project) editing(from agent, name string) *exec.Cmd {
	return p.tool(from, "Write", fields{"file_path": p.path(name), "content": "text"})
}

// edit writes a file, which the hook must allow.
func (p *project) edit(from agent, name, text string) {
	p.Helper()
	p.run(p.editing(from, name)).is(0)
	p.write(name, text)
}

// introduce writes the file by which the hook knows an agent.
func (p *project) introduce(a agent) {
	p.write(p.fileOf(a, ".meta.json"), p.recorded("subagent-meta", fields{"agentType": a.kind, "toolUseId": a.call, "model": a.model}))
}

// spawning prepares a spawn.
func (p *project) spawning(role gate.Role, id string) (agent, *exec.Cmd) {
	a := agent{call: fmt.Sprintf("toolu_%s_%d", p.id, p.calls.Add(1)), kind: gate.Plugin + ":" + string(role), model: "claude-sonnet-5-5"}
	if role == gate.RoleExecutor {
		a.model = "claude-haiku-5-5"
	}
	p.introduce(a)
	return a, p.hook(user, "PreToolUse-Agent", fields{
		"tool_use_id": a.call, "tool_input": fields{"description": "Do it", "prompt": "GD-PLAN: " + id, "subagent_type": a.kind},
	})
}

func (p *project) spawn(role gate.Role, id string) agent {
	p.Helper()
	a, cmd := p.spawning(role, id)
	p.run(cmd).is(0, "updatedInput")
	return a
}

func (p *project) stopping(a agent, text string) *exec.Cmd {
	p.write(p.fileOf(a, ".jsonl"), p.reply(a.model, text))
	return p.hook(a, "SubagentStop", fields{"agent_transcript_path": p.fileOf(a, ".jsonl"), "last_assistant_message": text, "background_tasks": []fields{}})
}

func (p *project) stop(a agent, text string) {
	p.Helper()
	p.equal("the answer to a stop", p.run(p.stopping(a, text)).is(0), "")
}

func (p *project) review(id string) {
	p.Helper()
	p.stop(p.spawn(gate.RoleReviewer, id), p.sample("verdicts/review-approve.json"))
}

// approve takes a plan through its review and its spend go.
func (p *project) approve(id string) {
	p.Helper()
	p.review(id)
	p.giveGo(gate.ID(id))
}

// checkout is the folder in which an item lives.
func (p *project) checkout(id string) string {
	if strings.Contains(p.ledger(id), `"type":"branched"`) {
		return p.path(".planning/worktrees/" + id)
	}
	return p.dir
}
