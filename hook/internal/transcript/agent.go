package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Agent is what the host recorded when it started a subagent.
type Agent struct {
	Type       string // its definition's name, also for a teammate that goes by another
	Model      string // a full id, but a teammate's may be an alias
	ToolUseID  string // of the spawn; empty for a teammate, a forked skill or a workflow
	Transcript string // its own, which may not exist yet
}

// FindAgent reads a subagent's meta file, given the session's transcript, and
// waits for it for up to wait. The host writes it after SubagentStart; until then
// the error is fs.ErrNotExist.
func FindAgent(session, id string, wait time.Duration) (agent Agent, err error) {
	if id == "" || strings.ContainsAny(id, `/\`) {
		return Agent{}, fmt.Errorf("%q is not an agent id: %w", id, fs.ErrNotExist)
	}
	pollUntil(wait, func() bool {
		agent, err = searchAgent(filepath.Join(strings.TrimSuffix(session, ".jsonl"), "subagents"), id)
		return err == nil
	})
	return agent, err
}

func searchAgent(dir, id string) (Agent, error) {
	agent, err := readAgent(dir, id)
	if !errors.Is(err, fs.ErrNotExist) {
		return agent, err
	}
	workflows := filepath.Join(dir, "workflows")
	runs, _ := os.ReadDir(workflows) // most sessions have none
	for _, run := range runs {
		if !run.IsDir() {
			continue
		}
		if agent, err := readAgent(filepath.Join(workflows, run.Name()), id); !errors.Is(err, fs.ErrNotExist) {
			return agent, err
		}
	}
	return Agent{}, err
}

func readAgent(dir, id string) (Agent, error) {
	stem := filepath.Join(dir, "agent-"+id)
	data, err := os.ReadFile(stem + ".meta.json")
	if err != nil {
		return Agent{}, err
	}
	var meta struct {
		Type       string `json:"agentType"`
		CustomType string `json:"customAgentType"`
		Model      string `json:"model"`
		ToolUseID  string `json:"toolUseId"`
	}
	if err := json.Unmarshal(data, &meta); err != nil {
		return Agent{}, fmt.Errorf("%s.meta.json: %w", stem, err)
	}
	return Agent{
		Type:       cmp.Or(meta.CustomType, meta.Type),
		Model:      meta.Model,
		ToolUseID:  meta.ToolUseID,
		Transcript: stem + ".jsonl",
	}, nil
}
