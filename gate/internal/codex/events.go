package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	ledger "github.com/gated-downshift/gd/gate/internal/event"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/lane"
	"github.com/gated-downshift/gd/spc"
)

// An event is one line of `codex exec --json`.
type event struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Item struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Command string `json:"command"`
		Output  string `json:"aggregated_output"`
		Status  string `json:"status"`
		Changes []struct {
			Path string `json:"path"`
		} `json:"changes"`
	} `json:"item"`
	Usage struct {
		Input      int64 `json:"input_tokens"`
		Cached     int64 `json:"cached_input_tokens"`
		CacheWrite int64 `json:"cache_write_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"usage"`
}

// parse gives the zero event for a line that is not an event.
func parse(line []byte) event {
	var e event
	if json.Unmarshal(line, &e, jsontext.AllowInvalidUTF8(true)) != nil {
		return event{}
	}
	return e
}

func read(stream []byte) (result lane.Result, fault error) {
	// Only a turn that ends reports its tokens.
	used := ledger.Used{Model: Host{}.Model(), LowerBound: true}
	for line := range bytes.Lines(stream) {
		switch e := parse(line); {
		case e.Type == "turn.completed":
			u := e.Usage // whose input counts the cached tokens too
			used.LowerBound = false
			used.Tokens = spc.Tokens{Input: max(u.Input-u.Cached-u.CacheWrite, 0), Output: u.Output, CacheRead: u.Cached, CacheWrite: u.CacheWrite}
		case e.Type == "turn.failed":
			fault = cmp.Or(fault, errors.New("codex failed: "+e.cause()))
		case e.Type != "item.completed":
		case e.Item.Type == "agent_message":
			result.Reply = e.Item.Text
		case e.Item.Status == "failed" && strings.HasPrefix(e.Item.Output, "bwrap:"):
			fault = fmt.Errorf("%w: %s", ErrSandbox, lastLine(e.Item.Output))
		}
	}
	result.Usage = []ledger.Used{used}
	return result, fault
}

// cause is why a turn failed. Codex passes a server's answer on as it is, which has the shape of an event.
func (e event) cause() string {
	return strings.TrimSpace(cmp.Or(parse([]byte(e.Error.Message)).Error.Message, e.Error.Message))
}

// doing says in a few words what an event shows Codex doing in a checkout, or is empty.
func (e event) doing(dir string) string {
	switch {
	case e.Type == "error":
		return e.Message
	case e.Type != "item.started":
	case e.Item.Type == "command_execution":
		_, line, wrapped := strings.Cut(e.Item.Command, "c ") // as in /bin/bash -lc 'LINE'
		if !wrapped || !strings.HasPrefix(e.Item.Command, "/") {
			line = e.Item.Command
		}
		return "$ " + strings.Trim(line, `'"`)
	case len(e.Item.Changes) > 0:
		return "editing " + strings.TrimPrefix(e.Item.Changes[0].Path, dir+string(filepath.Separator))
	}
	return ""
}
