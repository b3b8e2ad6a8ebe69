package claude

import (
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/internal/route"
)

// A line is one event of --output-format stream-json.
type line struct {
	Type    string  `json:"type"`
	Subtype string  `json:"subtype"`
	Message message `json:"message"`
	// Event is the API's own, of a message that is still being written.
	Event struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
		Usage   counts  `json:"usage"`
		Delta   struct {
			StopReason string `json:"stop_reason"`
		} `json:"delta"`
	} `json:"event"`
	Limit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`
	Result `json:",inline"`
}

type message struct {
	ID      string         `json:"id"`
	Model   route.Model    `json:"model"`
	Usage   counts         `json:"usage"`
	Content jsontext.Value `json:"content"`
}

type counts struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Lifetimes  struct {
		Hour int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// A Result ends a turn. Its subtype says "success" after most failures too.
type Result struct {
	IsError  bool     `json:"is_error"`
	Text     string   `json:"result"`
	Errors   []string `json:"errors"`
	Reason   string   `json:"terminal_reason"`
	APIError string   `json:"api_error"`
	Status   int      `json:"api_error_status"`
	USD      float64  `json:"total_cost_usd"`
	// Models counts the whole session, and Since only this pass of it.
	Models map[route.Model]modelUse `json:"modelUsage"`
	Since  map[route.Model]modelUse `json:"model_usage_since_last_result"`
}

type modelUse struct {
	Input      int64   `json:"inputTokens"`
	Output     int64   `json:"outputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	Hour       int64   `json:"cacheCreationEphemeral1hInputTokens"`
	USD        float64 `json:"costUSD"`
}

// A block is a part of a message: text, or the call of a tool.
type block struct {
	Text  string `json:"text"`
	Name  string `json:"name"`
	Input struct {
		Path    string `json:"file_path"`
		Command string `json:"command"`
		Pattern string `json:"pattern"`
	} `json:"input"`
}

// action says in a few words what the block does in a checkout, or is empty.
func (b block) action(dir string) string {
	switch path := strings.TrimPrefix(b.Input.Path, dir+string(filepath.Separator)); {
	case b.Input.Command != "":
		return "$ " + b.Input.Command
	case b.Input.Pattern != "":
		return "searching for " + b.Input.Pattern
	case b.Name == "Read":
		return "reading " + path
	case path != "":
		return "editing " + path
	}
	return ""
}
