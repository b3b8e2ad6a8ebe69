//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type sessionKey struct{}

// A session plays Claude Code for one story. It fills in payloads that the real host wrote.
type session struct {
	dir, plugin, project string
	agents               map[string]*agent
	serial               int
}

// An agent is a subagent, or the session itself if it has no id.
type agent struct{ id, kind, model, cwd string }

// author is the session's own model.
const author = "claude-opus-5-5"

// fields are some of the fields of one of the host's JSON objects.
type fields = map[string]any

// An answer is what gd-hook printed.
type answer struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Specific struct {
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
		Input    fields `json:"updatedInput"`
	} `json:"hookSpecificOutput"`
}

func sessionOf(ts *testscript.TestScript) *session {
	s := ts.Value(sessionKey{}).(*session)
	if s.project == "" {
		s.project = ts.MkAbs(".")
		s.reply(ts, s.transcript(), author, "On it.")
	}
	return s
}

func (s *session) transcript() string { return filepath.Join(s.dir, "session.jsonl") }

func (s *session) fileOf(a *agent, suffix string) string {
	return filepath.Join(s.dir, "session", "subagents", "agent-"+a.id+suffix)
}

func (s *session) fresh(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%04d", prefix, s.serial)
}

func (s *session) agent(ts *testscript.TestScript, name string) *agent {
	if name == "main" {
		return &agent{cwd: ts.MkAbs(".")}
	}
	if s.agents[name] == nil {
		ts.Fatalf("no agent called %s has been spawned", name)
	}
	return s.agents[name]
}

// reply adds a model's last message of a turn to a transcript.
func (s *session) reply(ts *testscript.TestScript, transcript, model, text string) {
	before, _ := os.ReadFile(transcript) // there is none before the first
	ts.Check(write(transcript, string(before)+encode(ts, fields{
		"type": "assistant", "isSidechain": transcript != s.transcript(),
		"message": fields{
			"id": s.fresh("msg_"), "role": "assistant", "model": model, "stop_reason": "end_turn",
			"content": []fields{{"type": "text", "text": text}},
			"usage":   fields{"input_tokens": 100, "output_tokens": 7, "cache_read_input_tokens": 300, "cache_creation_input_tokens": 20},
		},
	})+"\n"))
}

func encode(ts *testscript.TestScript, value any) string {
	data, err := json.Marshal(value)
	ts.Check(err)
	return string(data)
}

// recorded gives one of testdata/payloads with some fields replaced.
func recorded(ts *testscript.TestScript, name string, changes fields) string {
	var object fields
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "payloads", name+".json"))), &object))
	maps.Copy(object, changes)
	return encode(ts, object)
}

// hook sends gd-hook a payload from an agent.
func (s *session) hook(ts *testscript.TestScript, from *agent, shape string, payload fields) answer {
	maps.Copy(payload, fields{"session_id": "session", "transcript_path": s.transcript(), "cwd": from.cwd})
	if from.id != "" {
		maps.Copy(payload, fields{"agent_id": from.id, "agent_type": from.kind})
	}
	file := filepath.Join(s.dir, "payload.json")
	ts.Check(write(file, recorded(ts, shape, payload)))
	code := statusFrom(ts, file, "env", "CLAUDECODE=1", "CLAUDE_PLUGIN_ROOT="+s.plugin, "CLAUDE_PROJECT_DIR="+s.project, "gd-hook")
	var got answer
	if out := ts.ReadFile("stdout"); out != "" {
		ts.Check(json.Unmarshal([]byte(out), &got))
	}
	if got.Specific.Decision == "deny" {
		wantStatus(ts, code, 2)
	} else {
		wantStatus(ts, code, 0)
	}
	return got
}

// call puts a tool call to the hook. It gives the input to run it with, or nil if it was refused as expected.
func (s *session) call(ts *testscript.TestScript, neg bool, from *agent, tool, id string, input fields) fields {
	if from.id == "" { // the hook may wait for the call to reach the transcript
		s.reply(ts, s.transcript(), author, id)
	}
	got := s.hook(ts, from, "PreToolUse-Agent", fields{"tool_name": tool, "tool_use_id": id, "tool_input": input}).Specific
	if refused(ts, neg, got.Decision == "deny" || got.Decision == "ask", got.Reason) {
		return nil
	}
	if got.Input != nil {
		return got.Input
	}
	return input
}

func refused(ts *testscript.TestScript, want, got bool, reason string) bool {
	switch {
	case got && !want:
		ts.Fatalf("the hook refused: %s", reason)
	case want && !got:
		ts.Fatalf("the hook did not refuse")
	case got:
		fmt.Fprintln(ts.Stdout(), reason)
	}
	return got
}

func content(ts *testscript.TestScript, file string) string {
	if _, err := os.Stat(ts.MkAbs(file)); err != nil {
		file = filepath.Join(ts.Getenv("WORK"), file)
	}
	return ts.ReadFile(file)
}

func cmdSpawn(ts *testscript.TestScript, neg bool, args []string) {
	model := ""
	if len(args) > 2 && args[0] == "-model" {
		model, args = args[1], args[2:]
	}
	need(ts, len(args) >= 2, "spawn [-model ID] NAME ROLE [ID...]")
	s, kind, prompt := sessionOf(ts), "gated-downshift:"+args[1], "Do the task."
	if len(args) > 2 {
		prompt = "GD-PLAN: " + strings.Join(args[2:], " ")
	}
	conductor, id := s.agent(ts, "main"), s.fresh("toolu_")
	input := s.call(ts, neg, conductor, "Agent", id, fields{"description": "Do task", "prompt": prompt, "subagent_type": kind})
	if input == nil {
		return
	}
	alias, _ := input["model"].(string)
	a := &agent{id: s.fresh("a"), kind: kind, model: cmp.Or(model, "claude-"+cmp.Or(alias, "opus")+"-5-5"), cwd: conductor.cwd}
	s.agents[args[0]] = a
	s.hook(ts, a, "SubagentStart", fields{})
	ts.Check(write(s.fileOf(a, ".meta.json"), recorded(ts, "subagent-meta", fields{"agentType": kind, "toolUseId": id, "model": a.model})))
	s.hook(ts, conductor, "PostToolUse-Agent-background", fields{
		"tool_use_id": id, "tool_input": input,
		"tool_response": fields{"isAsync": true, "status": "async_launched", "agentId": a.id, "resolvedModel": a.model},
	})
	fmt.Fprintln(ts.Stdout(), input["prompt"])
}

func cmdEdit(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 3, "edit NAME PATH FILE")
	s, path, text := sessionOf(ts), args[1], content(ts, args[2])
	a := s.agent(ts, args[0])
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.cwd, path)
	}
	if s.call(ts, neg, a, "Write", s.fresh("toolu_"), fields{"file_path": path, "content": text}) != nil {
		ts.Check(write(path, text))
	}
}

func cmdBash(ts *testscript.TestScript, neg bool, args []string) {
	wantStatus(ts, bash(ts, neg, args), 0)
}

func bash(ts *testscript.TestScript, neg bool, args []string) int {
	need(ts, len(args) >= 2, "bash NAME LINE")
	s := sessionOf(ts)
	a := s.agent(ts, args[0])
	input := s.call(ts, neg, a, "Bash", s.fresh("toolu_"), fields{"command": strings.Join(args[1:], " ")})
	if input == nil {
		return 0
	}
	return status(ts, "env", "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=session", "bash", "-c", `cd "$0" && eval "$1"`, a.cwd, input["command"].(string))
}

func cmdFinish(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 1 || len(args) == 2, "finish NAME [FILE]")
	s, text := sessionOf(ts), "Done."
	if len(args) == 2 {
		text = content(ts, args[1])
	}
	a := s.agent(ts, args[0])
	s.reply(ts, s.fileOf(a, ".jsonl"), a.model, text)
	got := s.hook(ts, a, "SubagentStop", fields{"agent_transcript_path": s.fileOf(a, ".jsonl"), "last_assistant_message": text, "background_tasks": []fields{}})
	refused(ts, neg, got.Decision == "block", got.Reason)
}

func cmdApprove(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 1, "approve ID")
	cmdSpawn(ts, false, []string{"approver", "reviewer", args[0]})
	cmdFinish(ts, false, []string{"approver", filepath.Join(ts.Getenv("TESTDATA"), "verdicts", "review-approve.json")})
}
