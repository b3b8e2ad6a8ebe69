package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/hook"
)

const (
	session = "scripted-session"
	author  = "claude-opus-5-5"
)

// errDenied means that the hook has refused a call.
var errDenied = errors.New("the hook refused")

// A host stands in for Claude Code: it asks the hook before each tool call, and keeps the transcripts that the hook
// reads.
type host struct {
	root, transcript string
	serial           atomic.Int64
}

// An agent is a subagent, or the conductor if it has no id.
type agent struct {
	*host
	id, kind, model, dir, brief string
}

func (h *host) conductor() *agent { return &agent{host: h, dir: h.root} }

func (h *host) newID(prefix string) string {
	return fmt.Sprintf("%s%04d", prefix, h.serial.Add(1))
}

func (h *host) begin() error {
	return h.record(h.transcript, author, "Scripted conductor: I follow `gd next`.")
}

// record writes a transcript of one message. Its tokens are made up, and drawn from the same range for every role and
// model, so that no model looks cheaper than it is.
func (h *host) record(transcript, model, text string) error {
	size := 80 + h.serial.Load()*37%60
	line, err := json.Marshal(object{"type": "assistant", "isSidechain": transcript != h.transcript, "message": object{
		"id": h.newID("msg_"), "model": model, "stop_reason": "end_turn", "content": []object{{"type": "text", "text": text}},
		"usage": object{"input_tokens": 10 * size, "output_tokens": 12 * size, "cache_read_input_tokens": 90 * size, "cache_creation_input_tokens": 30 * size},
	}})
	return errors.Join(err, write(transcript, string(line)+"\n"))
}

// A reply is what the hook prints.
type reply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Specific struct {
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
		Input    struct {
			Model  string `json:"model"`
			Prompt string `json:"prompt"`
		} `json:"updatedInput"`
	} `json:"hookSpecificOutput"`
}

func (a *agent) send(ctx context.Context, event string, fields object) (r reply, err error) {
	payload := object{"hook_event_name": event, "session_id": session, "transcript_path": a.transcript, "cwd": a.dir}
	if maps.Copy(payload, fields); a.id != "" {
		payload["agent_id"], payload["agent_type"] = a.id, a.kind
	}
	var out, stderr bytes.Buffer
	// With no plugin in its environment, the hook starts no gd of its own.
	if hook.Run(ctx, strings.NewReader(encode(payload)), &out, &stderr, func(string) string { return "" }) == 1 {
		return r, errors.New(strings.TrimSpace(stderr.String()))
	}
	if out.Len() > 0 {
		err = json.Unmarshal(out.Bytes(), &r)
	}
	if r.Decision == "block" || r.Specific.Decision == "deny" || r.Specific.Decision == "ask" {
		return r, fmt.Errorf("%w: %s%s", errDenied, r.Reason, r.Specific.Reason)
	}
	return r, err
}

// use asks whether a tool may be called.
func (a *agent) use(ctx context.Context, tool string, input object) error {
	_, err := a.send(ctx, "PreToolUse", object{"tool_name": tool, "tool_use_id": a.newID("toolu_"), "tool_input": input})
	return err
}

// apply writes files as the Write tool does, each once the hook has allowed it.
func (a *agent) apply(ctx context.Context, e edit) error {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		path := filepath.Join(a.dir, name)
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		text := e[name](string(old))
		if err := a.use(ctx, "Write", object{"file_path": path, "content": text}); err != nil {
			return err
		}
		if err := write(path, text); err != nil {
			return err
		}
	}
	return nil
}

// spawn starts an agent on the model and the brief that the hook gives it.
func (h *host) spawn(ctx context.Context, kind, prompt, dir string) (*agent, error) {
	call, from := h.newID("toolu_"), &agent{host: h, dir: dir}
	r, err := from.send(ctx, "PreToolUse", object{
		"tool_name": "Agent", "tool_use_id": call, "tool_input": object{"description": "Scripted agent", "subagent_type": kind, "prompt": prompt},
	})
	if err != nil {
		return nil, err
	}
	given := r.Specific.Input
	a := &agent{host: h, id: h.newID("scripted"), kind: kind, model: "claude-" + given.Model + "-5-5", dir: dir, brief: given.Prompt}
	return a, write(a.file(".meta.json"), encode(object{"agentType": kind, "toolUseId": call, "model": a.model}))
}

func (a *agent) file(suffix string) string {
	return filepath.Join(strings.TrimSuffix(a.transcript, ".jsonl"), "subagents", "agent-"+a.id+suffix)
}

func (a *agent) stop(ctx context.Context, words string) error {
	if err := a.record(a.file(".jsonl"), a.model, words); err != nil {
		return err
	}
	_, err := a.send(ctx, "SubagentStop", object{"agent_transcript_path": a.file(".jsonl"), "last_assistant_message": words})
	return err
}
