// Command make fills a new folder with what .ci/bench times: a repository, a session's transcript, and a payload for
// each call of the hook. It runs from the project's root.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gated-downshift/gd/testdata/aged"
)

const executor = "gated-downshift:executor"

type object = map[string]any

func main() {
	var size aged.Size
	flag.IntVar(&size.Plans, "plans", 0, "finished plans")
	flag.IntVar(&size.Files, "files", 0, "more tracked files")
	flag.BoolVar(&size.Pulled, "pulled", false, "the finished plans have only receipts")
	transcript := flag.Int("transcript", 0, "bytes of transcript")
	flag.Parse()
	dir := flag.Arg(0)
	if !filepath.IsAbs(dir) {
		log.Fatal("name the new folder by its absolute path")
	}
	if err := aged.Make(context.Background(), "testdata", filepath.Join(dir, "shop"), size); err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(writeSession(dir, *transcript), writeCalls(dir)); err != nil {
		log.Fatal(err)
	}
}

// writeSession gives the session and its executor a transcript each, of at least size bytes.
func writeSession(dir string, size int) error {
	const turn = `{"type":"user","message":{"content":[{"type":"tool_result","content":%q}]}}
{"type":"assistant","message":{"id":"msg_%024d","model":"claude-haiku-5-5","stop_reason":"end_turn","usage":{"input_tokens":100,"output_tokens":7}}}
`
	var transcript []byte
	for n := 0; len(transcript) <= size; n++ {
		transcript = fmt.Appendf(transcript, turn, strings.Repeat("ok  \tshop/cart\t0.002s\n", 80), n)
	}
	agents := filepath.Join(dir, "session", "subagents")
	return errors.Join(
		os.MkdirAll(agents, 0o755),
		os.WriteFile(filepath.Join(dir, "session.jsonl"), transcript, 0o644),
		os.WriteFile(filepath.Join(agents, "agent-a1.jsonl"), transcript, 0o644),
		writeJSON(filepath.Join(agents, "agent-a1.meta.json"), object{"agentType": executor, "toolUseId": aged.Spawn, "model": "claude-haiku-5-5"}),
	)
}

// writeCalls moves a recorded payload to this session, once for each call.
func writeCalls(dir string) error {
	recorded, err := os.ReadFile("testdata/payloads/PreToolUse-Agent.json")
	if err != nil {
		return err
	}
	shop := filepath.Join(dir, "shop")
	edit := object{"file_path": filepath.Join(shop, aged.TestFile(aged.Granted)), "content": "package cart\n"}
	for name, fields := range map[string]object{
		"own-edit":        {"tool_name": "Write", "tool_input": edit},
		"own-shell":       {"tool_name": "Bash", "tool_input": object{"command": "go test ./... 2>&1 | tail -n 20"}},
		"permitted-edit":  {"tool_name": "Write", "tool_input": edit, "agent_id": "a1", "agent_type": executor},
		"refused-spawn":   {"tool_input": object{"subagent_type": executor, "prompt": "GD-PLAN: " + aged.Reviewed}},
		"permitted-spawn": {"tool_input": object{"subagent_type": executor, "prompt": "GD-PLAN: " + aged.Granted}},
		"stop":            {"hook_event_name": "SubagentStop", "agent_id": "a1", "agent_type": executor, "last_assistant_message": "Done."},
	} {
		var payload object
		if err := json.Unmarshal(recorded, &payload); err != nil {
			return err
		}
		payload["cwd"], payload["transcript_path"] = shop, filepath.Join(dir, "session.jsonl")
		maps.Copy(payload, fields)
		if err := writeJSON(filepath.Join(dir, name+".json"), payload); err != nil {
			return err
		}
	}
	return nil
}

func writeJSON(file string, value object) error {
	data, err := json.Marshal(value)
	return errors.Join(err, os.WriteFile(file, data, 0o644))
}
