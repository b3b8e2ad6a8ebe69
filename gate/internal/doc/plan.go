package doc

import (
	"slices"
	"strings"
)

// A Tier is a size of work. It picks the models and the budgets.
type Tier string

// The tiers, smallest first. Explore is a prototype, which can never merge.
const (
	Explore       Tier = "explore"
	Trivial       Tier = "trivial"
	Medium        Tier = "medium"
	Complex       Tier = "complex"
	Architectural Tier = "architectural"
)

// Tiers lists the tiers, smallest first.
func Tiers() []Tier { return []Tier{Explore, Trivial, Medium, Complex, Architectural} }

// AtLeast reports whether t is floor or a larger tier.
func AtLeast(t, floor Tier) bool {
	return slices.Index(Tiers(), t) >= slices.Index(Tiers(), floor)
}

// Strength says whether a warrant rests on a cited line.
type Strength string

// A weak warrant costs a stronger executor and a model verifier.
const (
	Strong Strength = "strong"
	Weak   Strength = "weak"
)

// A Plan argues that one change is right, and says how to tell that it was made.
type Plan struct {
	ID                      ID          `json:"plan_id"`
	Feature                 ID          `json:"feature,omitempty"`
	TaskID                  string      `json:"task_id,omitempty"`
	Request                 string      `json:"request"`
	Title                   string      `json:"title,omitempty"`
	Complexity              Tier        `json:"complexity"`
	Claim                   string      `json:"claim"`
	Grounds                 []Ground    `json:"grounds,omitempty"`
	Warrant                 string      `json:"warrant,omitempty"`
	WarrantStrength         Strength    `json:"warrant_strength,omitempty"`
	WarrantEvidence         string      `json:"warrant_evidence,omitempty"`
	Rebuttal                string      `json:"rebuttal,omitempty"`
	FailurePath             string      `json:"failure_path,omitempty"`
	Surfaces                []string    `json:"surfaces,omitempty"`
	Contract                string      `json:"contract,omitempty"`
	DesignPatterns          []string    `json:"design_patterns,omitempty"`
	BreakPaths              []string    `json:"break_paths,omitempty"`
	PreservesBehavior       bool        `json:"preserves_behavior,omitzero"`
	Manifest                []Entry     `json:"file_manifest"`
	Criteria                []Criterion `json:"acceptance_criteria,omitempty"`
	UISurface               *UISurface  `json:"ui_surface,omitempty"`
	Questions               []Question  `json:"open_questions,omitempty"`
	Constraints             []string    `json:"constraints,omitempty"`
	OutOfScope              []string    `json:"out_of_scope,omitempty"`
	SimplicityJustification string      `json:"simplicity_justification,omitempty"`
	GroundedBy              string      `json:"grounded_by,omitempty"`
	Imported                Imported    `json:"imported,omitzero"`
}

func (Plan) kind() Kind { return KindPlan }

// A Ground is a fact about the code as it is, with a path:line source unless it is inferred.
type Ground struct {
	Fact     string `json:"fact"`
	Source   string `json:"source,omitempty"`
	Inferred bool   `json:"inferred,omitzero"`
}

// A Criterion is something observable that holds once the plan is carried out.
type Criterion struct {
	ID            string       `json:"id"`
	Statement     string       `json:"statement"`
	Covers        []string     `json:"covers,omitempty"`
	VerifyCommand string       `json:"verify_command,omitempty"`
	Expected      string       `json:"expected,omitempty"`
	AfterOnly     bool         `json:"after_only,omitzero"`
	FailingTest   *FailingTest `json:"failing_test,omitempty"`
}

// A FailingTest predicts how a criterion's command fails before the change.
type FailingTest struct {
	// Files may hold globs, like the manifest.
	Files []string `json:"files"`
	// FailsWith may be empty only if Hangs is set.
	FailsWith string `json:"fails_with,omitempty"`
	Hangs     bool   `json:"hangs,omitzero"`
	Inline    bool   `json:"inline,omitzero"`
}

// A UISurface is a page for the visual verifier to look at.
type UISurface struct {
	Start  string `json:"start"`
	URL    string `json:"url"`
	Expect string `json:"expect"`
}

// A Question is a decision that the author leaves to a person.
type Question struct {
	ID          string   `json:"id"`
	Question    string   `json:"question"`
	Options     []string `json:"options,omitempty"`
	Recommended string   `json:"recommended,omitempty"`
}

// Commands lists what a go on this plan allows to be run, in order and each once. A prototype runs none.
func (p Plan) Commands() []string {
	if p.Complexity == Explore {
		return nil
	}
	var commands []string
	for _, c := range p.Criteria {
		commands = append(commands, c.VerifyCommand)
	}
	if p.UISurface != nil {
		commands = append(commands, p.UISurface.Start)
	}
	return distinct(commands)
}

// trimDotSlash spells ./a.go as git does, so that everything downstream compares paths as they are.
func (p *Plan) trimDotSlash() {
	for i, e := range p.Manifest {
		p.Manifest[i].Path, p.Manifest[i].To = noDotSlash(e.Path), noDotSlash(e.To)
	}
	for _, c := range p.Criteria {
		if c.FailingTest != nil {
			for i, file := range c.FailingTest.Files {
				c.FailingTest.Files[i] = noDotSlash(file)
			}
		}
	}
}

func noDotSlash(path string) string {
	if rest, ok := strings.CutPrefix(path, "./"); ok && rest != "" {
		return rest
	}
	return path
}

// distinct drops empty and repeated strings.
func distinct(items []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
