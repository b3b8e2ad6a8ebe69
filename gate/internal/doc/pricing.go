package doc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Pricing is .planning/pricing.json: list prices by model id.
type Pricing struct {
	AsOf    string            `json:"as_of"`
	Aliases map[string]string `json:"aliases"`
	Models  map[string]Price  `json:"models"`
}

func (Pricing) kind() Kind { return KindPricing }

// A Price is one model's rates, in USD per million tokens.
type Price struct {
	Input        float64     `json:"input"`
	Output       float64     `json:"output"`
	CacheRead    float64     `json:"cache_read"`
	CacheWrite5m float64     `json:"cache_write_5m"`
	CacheWrite1h float64     `json:"cache_write_1h"`
	LongPrompt   *LongPrompt `json:"long_prompt,omitempty"`
}

// A LongPrompt multiplies every rate of a request whose prompt, cached or not, is over a size.
type LongPrompt struct {
	OverTokens int64   `json:"over_tokens"`
	Multiplier float64 `json:"multiplier"`
}

// ReadPricing is ReadRouting for prices. A model that the defaults lack needs all five rates, since one left out
// would read as free.
func ReadPricing(path, name string) File[Pricing] {
	f := overDefaults(Read[Pricing](path, name))
	if f.Missing || !f.OK() {
		return f
	}
	builtIn := defaults[Pricing]()
	written, _ := Trusted[struct {
		Models map[string]map[string]jsontext.Value `json:"models"`
	}](f.Canonical)
	for _, id := range slices.Sorted(maps.Keys(written.Models)) {
		if _, ok := builtIn.Models[id]; ok {
			continue
		}
		missing := slices.DeleteFunc([]string{"input", "output", "cache_read", "cache_write_5m", "cache_write_1h"},
			func(rate string) bool { return written.Models[id][rate] != nil })
		if len(missing) > 0 {
			f.Value = builtIn
			f.Problems = append(f.Problems, Problem{
				Path:    string(jsontext.Pointer("/models").AppendToken(id)),
				Message: fmt.Sprintf("%s: %s has no built-in price and lacks %s", name, Quote(id), strings.Join(missing, ", ")),
				Fix:     "give all five rates, in USD per million tokens",
			})
		}
	}
	return f
}

// Of finds the price of an alias or a model id, which may carry a date (-20261101) or a context size ([1m]).
// An unknown model has no price.
func (p Pricing) Of(model string) (Price, bool) {
	if price, ok := p.Models[model]; ok {
		return price, true
	}
	model, _, _ = strings.Cut(model, "[")
	if id, ok := p.Aliases[model]; ok {
		model = id
	}
	if price, ok := p.Models[model]; ok {
		return price, true
	}
	undated := strings.TrimRight(model, "0123456789")
	price, ok := p.Models[strings.TrimSuffix(undated, "-")]
	if !ok || len(model)-len(undated) != len("20261101") {
		return Price{}, false
	}
	return price, true
}

// Factor is what every rate is multiplied by for one request with a prompt of this many tokens.
func (p Price) Factor(promptTokens int64) float64 {
	if p.LongPrompt != nil && promptTokens > p.LongPrompt.OverTokens {
		return p.LongPrompt.Multiplier
	}
	return 1
}
