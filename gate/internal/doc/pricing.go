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

// A LongPrompt multiplies every rate of a request whose prompt, cached or not, is over a size. The schema
// allows one size, because the ledger keeps a run's tokens divided at it, and not request by request.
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
