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

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/hook"
	"github.com/gated-downshift/gd/spc"
)

// errDenied means that the hook has refused a call.
var errDenied = errors.New("the hook refused")

// An agent stands in for one session of Claude Code: it asks the hook before each tool call. It has a kind if it is one
// of gd's agents, and else a transcript.
type agent struct{ session, kind, dir, transcript string }

// madeUpTokens are drawn from the same range for every role and model, so that no model looks cheaper than it is.
func (d *Demo) madeUpTokens() spc.Tokens {
	size := 80 + d.serial.Add(1)*37%60
	return spc.Tokens{Input: 10 * size, Output: 12 * size, CacheRead: 90 * size, CacheWrite: 30 * size}
}

// A reply is what the hook prints.
type reply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Specific struct {
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
	} `json:"hookSpecificOutput"`
}

func (a *agent) send(ctx context.Context, event string, fields object) (err error) {
	payload := object{"hook_event_name": event, "session_id": a.session, "transcript_path": a.transcript, "cwd": a.dir}
	if maps.Copy(payload, fields); a.kind != "" {
		payload["agent_type"] = a.kind
	}
	var out, stderr bytes.Buffer
	// With no plugin in its environment, the hook starts no gd of its own.
	if hook.Run(ctx, strings.NewReader(encode(payload)), &out, &stderr, func(string) string { return "" }) == 1 {
		return errors.New(strings.TrimSpace(stderr.String()))
	}
	var r reply
	if out.Len() > 0 {
		err = json.Unmarshal(out.Bytes(), &r)
	}
	if r.Decision == "block" || r.Specific.Decision == "deny" || r.Specific.Decision == "ask" {
		return fmt.Errorf("%w: %s%s", errDenied, r.Reason, r.Specific.Reason)
	}
	return err
}

// use asks whether a tool may be called.
func (a *agent) use(ctx context.Context, tool string, input object) error {
	return a.send(ctx, "PreToolUse", object{"tool_name": tool, "tool_input": input})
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
