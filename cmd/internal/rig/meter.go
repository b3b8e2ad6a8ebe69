package rig

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// bytesPerToken is a common rule of thumb. Code takes more tokens than that.
const bytesPerToken = 4

// A Meter models the tokens of each request from its bytes, and the API reports those in place of its fixed counts.
// A request reads from the cache the longest start that it shares with an earlier one to the same model, and writes the
// rest. The cache never expires, and no model thinks.
type Meter struct {
	// Warm has every request find its tools and its system prompt cached, as they are soon after other work.
	Warm bool

	mu     sync.Mutex
	cached map[[sha256.Size]byte]bool
	used   []Used
}

// Used is the modelled usage of one request.
type Used struct {
	Model                         string
	CacheRead, CacheWrite, Output int
}

// Used lists the requests that scripts have answered.
func (m *Meter) Used() []Used {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.used)
}

// count models one request and its reply.
func (m *Meter) count(request []byte, reply []Block) Used {
	var b struct {
		Model    string
		Tools    []object
		System   any
		Messages []struct{ Content any }
	}
	_ = json.Unmarshal(request, &b) // the API has decoded it before
	blocks := slices.Concat(b.Tools, blocksOf(b.System))
	standing := len(blocks)
	for _, message := range b.Messages {
		blocks = append(blocks, blocksOf(message.Content)...)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.cached == nil {
		m.cached = map[[sha256.Size]byte]bool{}
	}
	var read, written, output int
	start := sha256.Sum256([]byte(b.Model))
	for i, block := range blocks {
		text := modelSees(block)
		if start = sha256.Sum256(append(start[:], text...)); m.cached[start] || m.Warm && i < standing {
			read += len(text)
		} else {
			written += len(text)
		}
		m.cached[start] = true
	}
	for _, block := range reply {
		output += len(block.Text) + len(block.Tool) + len(flat(object(block.Input)))
	}
	used := Used{b.Model, read / bytesPerToken, written / bytesPerToken, output / bytesPerToken}
	m.used = append(m.used, used)
	return used
}

// blocksOf reads content, which is a list of blocks, or a string for one text block.
func blocksOf(content any) (blocks []object) {
	if text, ok := content.(string); ok {
		return []object{{"type": "text", "text": text}}
	}
	list, _ := content.([]any)
	for _, entry := range list {
		block, _ := entry.(object)
		blocks = append(blocks, block)
	}
	return blocks
}

// modelSees leaves out what is for the API alone: the marks for the cache, and the host's line about billing.
func modelSees(block object) string {
	if text, _ := block["text"].(string); strings.HasPrefix(text, "x-anthropic-billing") {
		return ""
	}
	delete(block, "cache_control")
	return flat(block)
}

// flat writes a value as JSON, without the escapes for HTML that would make code longer than it is.
func flat(value object) string {
	if len(value) == 0 {
		return ""
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON, or goes out as such
	return b.String()
}
