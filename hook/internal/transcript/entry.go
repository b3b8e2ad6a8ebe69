// Package transcript reads the files that Claude Code keeps about a session:
// who sent a prompt, which model ran, what it used, and which spawn started an
// agent. The host does not promise their format, so whatever is not recognised
// counts as absent.
package transcript

import (
	"bytes"
	"encoding/json"
)

// entry is one line of a transcript. It leaves the message's content undecoded.
type entry struct {
	Type         string `json:"type"`
	Sidechain    bool   `json:"isSidechain"`
	Meta         bool   `json:"isMeta"`
	Origin       origin `json:"origin"`
	PromptSource string `json:"promptSource"`
	Message      struct {
		ID         string `json:"id"`
		Model      string `json:"model"`
		StopReason string `json:"stop_reason"`
		Usage      counts `json:"usage"`
	} `json:"message"`
	Attachment struct {
		Type         string `json:"type"`
		Origin       origin `json:"origin"`
		PromptSource string `json:"promptSource"`
		Identity     struct {
			Model string `json:"modelId"`
		} `json:"identity"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

// isReply reports whether a model wrote the entry. The host words API errors as
// assistant messages from "<synthetic>".
func (e *entry) isReply() bool {
	return e.Type == "assistant" && e.Message.Model != "" && e.Message.Model != "<synthetic>"
}

// mentions reports whether a JSON string in the line ends with one of the words, each given with its closing quote. It
// lets callers skip decoding most lines.
func mentions(line []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(line, []byte(word)) {
			return true
		}
	}
	return false
}

func parse(line []byte) (e entry, ok bool) {
	ok = json.Unmarshal(line, &e) == nil
	return e, ok
}
