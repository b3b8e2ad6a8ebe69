package doc

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gated-downshift/gd/assets"
)

// A Kind is a sort of document, as `gd schema` names it.
type Kind string

// The kinds of document.
const (
	KindPlan         Kind = "plan"
	KindSpec         Kind = "spec"
	KindDecompose    Kind = "decompose"
	KindDesign       Kind = "design"
	KindSettings     Kind = "settings"
	KindRouting      Kind = "routing"
	KindPricing      Kind = "pricing"
	KindTargets      Kind = "targets"
	KindReview       Kind = "review"
	KindVerification Kind = "verification"
	KindReceipt      Kind = "receipt"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{
		KindPlan, KindSpec, KindDecompose, KindDesign,
		KindSettings, KindRouting, KindPricing, KindTargets, KindReview, KindVerification, KindReceipt,
	}
}

// Schema returns a kind's JSON Schema, or false if there is no such kind.
func Schema(k Kind) ([]byte, bool) {
	data, err := assets.Schemas.ReadFile("schemas/" + string(k) + ".json")
	return data, err == nil
}

func (k Kind) seeSchema() string { return fmt.Sprintf("compare it with `gd schema %s`", k) }

func (k Kind) howToStart() string {
	switch k {
	case KindPlan:
		return "restore it, or start it with `gd new plan ID`"
	case KindSettings:
		return "run `gd init`"
	default:
		return fmt.Sprintf("restore it, or write it as `gd schema %s` describes", k)
	}
}

// compiled maps a Kind to its *jsonschema.Resolved, from its first use on.
var compiled sync.Map

func (k Kind) validator() *jsonschema.Resolved {
	if schema, ok := compiled.Load(k); ok {
		return schema.(*jsonschema.Resolved)
	}
	data, _ := Schema(k)
	schema := mustCompile(data)
	compiled.Store(k, schema)
	return schema
}

// mustCompile is for gd's built-in schemas and their parts, where an error is a bug in gd.
func mustCompile(data []byte) *jsonschema.Resolved {
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	err := schema.UnmarshalJSON(data)
	if err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		panic(fmt.Sprintf("a built-in schema is broken: %v", err))
	}
	return resolved
}

// maxProblems keeps the answer to a document that is wrong throughout short enough to read.
const maxProblems = 50

func (s source) validate(k Kind) []Problem {
	var instance map[string]any
	if err := json.Unmarshal(s.canonical, &instance); err != nil {
		return s.syntax(err)
	}
	if version, _ := instance["version"].(float64); k == KindSettings && version > settingsVersion {
		// A newer format may hold fields that this gd would misreport as misspelt.
		return s.locate([]Problem{{
			Path:    "/version",
			Message: fmt.Sprintf("version %v is newer than this gd, which reads version %d", version, settingsVersion),
			Fix:     "upgrade gd",
		}})
	}
	err := k.validator().Validate(instance)
	if err == nil {
		return nil
	}
	problems := explain(k, instance, err)
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	problems = slices.Compact(problems)
	return s.locate(problems[:min(len(problems), maxProblems)])
}

// locate puts the file and line before each message. A missing field gets the line of the object that lacks it.
func (s source) locate(problems []Problem) []Problem {
	parent := func(p Problem) string { return string(jsontext.Pointer(p.Path).Parent()) }
	wanted := slices.Clone(problems)
	for _, p := range problems {
		wanted = append(wanted, Problem{Path: parent(p)})
	}
	offsets := s.offsets(wanted)
	for i, p := range problems {
		problems[i].Message = s.at(cmp.Or(offsets[p.Path], offsets[parent(p)])) + ": " + p.Message
	}
	return problems
}
