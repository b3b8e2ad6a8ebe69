package spc

import (
	"cmp"
	"strings"
)

const longContext = "[1m]" // after a model's id

// Tokens are what a model read and wrote. Input leaves out what was read from or written to the cache.
type Tokens struct {
	Input          int64 `json:"input"`
	Output         int64 `json:"output"`
	CacheRead      int64 `json:"cache_read"`
	CacheWrite     int64 `json:"cache_write"`
	CacheWriteHour int64 `json:"cache_write_hour,omitempty"` // the part of CacheWrite kept for an hour
}

// Plus adds up two counts.
func (t Tokens) Plus(more Tokens) Tokens {
	return Tokens{t.Input + more.Input, t.Output + more.Output, t.CacheRead + more.CacheRead, t.CacheWrite + more.CacheWrite, t.CacheWriteHour + more.CacheWriteHour}
}

func (t Tokens) prompt() int64 { return t.Input + t.CacheRead + t.CacheWrite }

// A Price is in USD per million tokens.
type Price struct {
	Input          float64
	Output         float64
	CacheRead      float64
	CacheWrite     float64
	CacheWriteHour float64
	LongFactor     float64 // multiplies all for prompts over 100K tokens; 1 if 0
}

func (p Price) of(t Tokens) float64 {
	return (float64(t.Input)*p.Input +
		float64(t.Output)*p.Output +
		float64(t.CacheRead)*p.CacheRead +
		float64(t.CacheWrite-t.CacheWriteHour)*p.CacheWrite +
		float64(t.CacheWriteHour)*p.CacheWriteHour) / 1e6
}

// Prices are a dated price list.
type Prices struct {
	AsOf    string
	Models  map[string]Price  // by id, also used for that id with a date or "[1m]" after it
	Aliases map[string]string // the id that each alias stands for
}

// usd is what r's tokens cost on model, or nil if model has no price.
func (ps Prices) usd(r *Run, model string) *float64 {
	bare := bareModel(model)
	for _, id := range [...]string{model, strings.TrimSuffix(model, longContext), bare, ps.Aliases[bare]} {
		if p, ok := ps.Models[id]; ok && id != "" {
			return new(p.of(r.Tokens) + (cmp.Or(p.LongFactor, 1)-1)*p.of(r.Long))
		}
	}
	return nil
}

// is reports whether the model id is one that name asks for.
func (ps Prices) is(id, name string) bool {
	alias := ps.Aliases[name]
	return isModel(id, name) || alias != "" && isModel(id, alias)
}

// isModel reports whether the model id is name, or is of the family name, as claude-haiku-4-5 is of haiku.
func isModel(id, name string) bool {
	id, name = bareModel(id), bareModel(name)
	for part := range strings.SplitSeq(id, "-") {
		if part == name {
			return true
		}
	}
	return id == name
}

// Has reports whether a model, or an alias, has a price.
func (ps Prices) Has(model string) bool { return ps.usd(&Run{}, model) != nil }

// bareModel is id without its context size and its date, and without what Bedrock puts around it, as in
// us.anthropic.claude-haiku-4-5-20251001-v1:0.
func bareModel(id string) string {
	id = strings.TrimSuffix(id, longContext)
	if _, rest, onBedrock := strings.Cut(id, "anthropic."); onBedrock {
		id, _, _ = strings.Cut(rest, "-v")
	}
	if i := strings.LastIndexAny(id, "-@"); i > 0 {
		if date := id[i+1:]; len(date) == len("20060102") && strings.Trim(date, "0123456789") == "" {
			return id[:i]
		}
	}
	return id
}
