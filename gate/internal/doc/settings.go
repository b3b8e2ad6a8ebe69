package doc

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const settingsVersion = 1

// A Mode says what findings do.
type Mode string

// Block stops the item. Shadow only reports.
const (
	Block  Mode = "block"
	Shadow Mode = "shadow"
)

// Land is how verified work reaches its target branch.
type Land string

// The ways to land. Unset means LandCommit for a plan and LandBranch for a feature.
const (
	LandCommit Land = "commit"
	LandBranch Land = "branch"
	LandPR     Land = "pr"
)

// Settings is .planning/gd.json.
type Settings struct {
	Version int `json:"version"`
	// Mode is empty, which means Block, unless the file sets it.
	Mode              Mode            `json:"mode,omitempty"`
	Rules             map[string]Mode `json:"rules,omitempty"`
	Checks            Checks          `json:"checks,omitempty"`
	Format            string          `json:"format,omitempty"`
	Generated         []string        `json:"generated,omitempty"`
	Tests             []string        `json:"tests,omitempty"`
	Setup             string          `json:"setup,omitempty"`
	Glossary          string          `json:"glossary,omitempty"`
	CI                CI              `json:"ci,omitzero"`
	Land              Land            `json:"land,omitempty"`
	AllowSameModel    bool            `json:"allow_same_model,omitzero"`
	SkipTrivialReview bool            `json:"skip_trivial_review,omitzero"`
	TimeoutSeconds    int             `json:"timeout_seconds,omitzero"`
	Mutation          Mutation        `json:"mutation,omitzero"`
	Use               Use             `json:"use,omitempty"`
	Run               Run             `json:"run,omitzero"`
	Receipts          *bool           `json:"receipts,omitempty"`
	Project           *Project        `json:"project,omitempty"`
}

func (Settings) kind() Kind { return KindSettings }

// Timeout is how long one command may run.
func (s Settings) Timeout() time.Duration {
	if s.TimeoutSeconds == 0 {
		return 10 * time.Minute
	}
	return time.Duration(s.TimeoutSeconds) * time.Second
}

// WritesReceipts reports whether gd tells other clones of its changes and incidents.
func (s Settings) WritesReceipts() bool { return s.Receipts == nil || *s.Receipts }

// Mutation limits the small faults that verify makes in a change.
type Mutation struct {
	MaxMutants *int `json:"max_mutants,omitempty"`
	MaxSeconds int  `json:"max_seconds,omitzero"`
}

// Mutants is how many faults one verification may make. With none, mutation is off.
func (m Mutation) Mutants() int {
	if m.MaxMutants == nil {
		return 12
	}
	return *m.MaxMutants
}

// Time is how long one verification may spend on them.
func (m Mutation) Time() time.Duration { return time.Duration(cmp.Or(m.MaxSeconds, 120)) * time.Second }

// Use says when a session takes work down the line.
type Use string

// WhenAsked leaves it to the person to ask for gd. Otherwise any change of behaviour goes down the line.
const WhenAsked Use = "when_asked"

// Run holds the limits of gd run.
type Run struct {
	BudgetUSD float64 `json:"budget_usd,omitzero"`
	MaxTurns  int     `json:"max_turns,omitzero"`
	// Allow lists more commands that an unattended agent may run. A last word of * stands for any further words.
	Allow []string `json:"allow,omitempty"`
	// Sandbox turns the host's sandbox off, if it is false.
	Sandbox *bool `json:"sandbox,omitempty"`
	// Posts names the model for each post of a staged task.
	Posts map[string]string `json:"posts,omitempty"`
}

// Budget is the most that gd run spends, in USD, unless it is told otherwise.
func (r Run) Budget() float64 { return cmp.Or(r.BudgetUSD, 5) }

// Turns is how many requests one agent may make.
func (r Run) Turns() int { return cmp.Or(r.MaxTurns, 60) }

// CI says how the CI station gets its result.
type CI struct {
	Command string `json:"command,omitempty"`
	Remote  string `json:"remote,omitempty"`
}

// A Project is the GitHub Project that mirrors staged tasks.
type Project struct {
	Owner  string `json:"owner"`
	Number int    `json:"number"`
}

// A Check is one of the project's own commands, which every change must leave green.
type Check struct {
	Name string `json:"name"`
	Run  string `json:"run"`
	// Cwd is a folder from the repository's root.
	Cwd string `json:"cwd,omitempty"`
	// Paths are globs from the repository's root. If there are any, only a change to a matching file runs the check.
	Paths []string `json:"paths,omitempty"`
}

// Checks are sorted by name. In JSON they are an object whose values are a command or {run, cwd, paths}.
type Checks []Check

type checkBody struct {
	Run   string   `json:"run"`
	Cwd   string   `json:"cwd,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

// UnmarshalJSON reads the object form.
func (c *Checks) UnmarshalJSON(data []byte) error {
	var byName map[string]jsontext.Value
	if err := json.Unmarshal(data, &byName); err != nil {
		return err
	}
	*c = nil
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		var body checkBody
		var into any = &body
		if byName[name].Kind() == '"' {
			into = &body.Run
		}
		if err := json.Unmarshal(byName[name], into); err != nil {
			return err
		}
		*c = append(*c, Check{Name: name, Run: body.Run, Cwd: body.Cwd, Paths: body.Paths})
	}
	return nil
}

// MarshalJSON writes the object form, with only the command for a check that has no cwd and no paths.
func (c Checks) MarshalJSON() ([]byte, error) {
	byName := make(map[string]any, len(c))
	for _, check := range c {
		byName[check.Name] = check.Run
		if check.Cwd != "" || len(check.Paths) > 0 {
			byName[check.Name] = checkBody{Run: check.Run, Cwd: check.Cwd, Paths: check.Paths}
		}
	}
	return json.Marshal(byName, json.Deterministic(true))
}
