package doc

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/assets"
)

// Routing is .planning/routing.json: the models and budgets of each tier.
type Routing struct {
	// Ladder lists models from cheapest to strongest. A weak warrant moves the executor one step along it.
	Ladder []string           `json:"ladder"`
	Tiers  map[Tier]TierRoute `json:"tiers"`
}

func (Routing) kind() Kind { return KindRouting }

// A TierRoute is one tier's row. A limit of 0 is no limit.
type TierRoute struct {
	Executor           string   `json:"executor"`
	Reviewers          []string `json:"reviewer,omitempty"`
	Verifiers          []string `json:"verifier,omitempty"`
	MaxProductionFiles int      `json:"max_production_files,omitzero"`
	MaxNewFiles        int      `json:"max_new_files,omitzero"`
	MaxTasks           int      `json:"max_tasks,omitzero"`
	MaxCriteriaPerTask int      `json:"max_criteria_per_task,omitzero"`
}

// Targets is .planning/targets.json: the error rates that the plan gate should stay under.
type Targets struct {
	FalsePositiveRateMax float64 `json:"false_positive_rate_max"`
	FalseNegativeRateMax float64 `json:"false_negative_rate_max"`
}

func (Targets) kind() Kind { return KindTargets }

// ReadRouting merges the file at path over the defaults, field by field; a list replaces a list. A missing file
// is OK. If the file is missing or has problems, Value holds the defaults.
func ReadRouting(path, name string) File[Routing] { return overDefaults(Read[Routing](path, name)) }

// RoutingOf is ReadRouting for a file that has been read.
func RoutingOf(f File[Routing]) File[Routing] { return overDefaults(f) }

// ReadTargets is ReadRouting for targets.
func ReadTargets(path, name string) File[Targets] { return overDefaults(Read[Targets](path, name)) }

// DefaultRouting is the routing of a project without a routing.json.
func DefaultRouting() Routing { return defaults[Routing]() }

func overDefaults[T Document](f File[T]) File[T] {
	f.Value = defaults[T]()
	switch {
	case f.Missing:
		f.Problems = nil
	case f.OK():
		if err := json.Unmarshal(f.Canonical, &f.Value); err != nil {
			f.Value = defaults[T]()
			f.Problems = []Problem{{Message: fmt.Sprintf("%s: %v", f.Name, err), Fix: f.Value.kind().seeSchema()}}
		}
	}
	return f
}

func defaults[T Document]() T {
	var v T
	data, err := assets.Defaults.ReadFile("defaults/" + string(v.kind()) + ".json")
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		panic(fmt.Sprintf("the built-in %s is broken: %v", v.kind(), err))
	}
	return v
}
