package doc

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Profile is a way of running a feature down the line.
type Profile string

// Staged gives each stage of a task to a separate session.
const Staged Profile = "staged"

// A Spec says what a feature must achieve.
type Spec struct {
	Feature    ID              `json:"feature"`
	Request    string          `json:"request"`
	Complexity Tier            `json:"complexity"`
	Profile    Profile         `json:"profile,omitempty"`
	Goal       string          `json:"goal"`
	Criteria   []SpecCriterion `json:"criteria"`
	Invariants []Invariant     `json:"invariants,omitempty"`
	OutOfScope []string        `json:"out_of_scope,omitempty"`
	Questions  []Question      `json:"open_questions,omitempty"`
	Imported   Imported        `json:"imported,omitzero"`
}

func (Spec) kind() Kind { return KindSpec }

// UnmarshalJSON also takes a bare string, which is all that a spec's question needs to be.
func (q *Question) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		return json.Unmarshal(data, &q.Question)
	}
	type fields Question
	return json.Unmarshal(data, (*fields)(q))
}

// A SpecCriterion is something observable that holds once the feature is built.
type SpecCriterion struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
}

// An Invariant is something that stays true, within a limit that can be measured.
type Invariant struct {
	Statement string `json:"statement"`
	Limit     string `json:"limit"`
}

// A Decompose splits a feature into tasks.
type Decompose struct {
	Feature ID `json:"feature"`
	// SpecCriteria copies the spec's criteria, so that a later change to them is noticed.
	SpecCriteria []SpecCriterion `json:"spec_criteria"`
	Tasks        []Task          `json:"tasks"`
}

func (Decompose) kind() Kind { return KindDecompose }

// Task finds a task by its id.
func (d Decompose) Task(id string) (Task, bool) {
	i := slices.IndexFunc(d.Tasks, func(t Task) bool { return t.ID == id })
	if i < 0 {
		return Task{}, false
	}
	return d.Tasks[i], true
}

// A Task is the part of a feature that one plan delivers.
type Task struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Covers    []string `json:"covers"`
	DependsOn []string `json:"depends_on"`
	// Priority orders tasks that are ready together: the lowest goes first.
	Priority      int    `json:"priority"`
	VerifyCommand string `json:"verify_command,omitempty"`
	// Steps are advice for whoever plans the task. No agent that writes is given them.
	Steps []string `json:"steps,omitempty"`
}

// Terms gives what a review and a go hold a task to, which is all but its steps.
func Terms(t Task) Task {
	t.Steps = nil
	return t
}

// A Design ties a feature to the project's decisions and words.
type Design struct {
	Feature              ID       `json:"feature"`
	ArchitecturalSurface bool     `json:"architectural_surface"`
	ADRs                 []string `json:"adrs"`
	DomainTerms          []string `json:"domain_terms"`
}

func (Design) kind() Kind { return KindDesign }
