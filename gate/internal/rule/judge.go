package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/route"
)

// A Result is what the rules say of one document. Both lists are sorted.
type Result struct {
	Failures, Shadow []Finding
}

// Pass reports whether nothing blocks.
func (r Result) Pass() bool { return len(r.Failures) == 0 }

// Approved is what a person's go on an item has covered. A check that is newer than the first release skips it,
// so that an upgrade strands no work.
type Approved struct {
	Commands []string
	Designs  []doc.Hash
}

// PlanInput is everything that a plan is judged on.
type PlanInput struct {
	// ID is the id that the file's name gives.
	ID       doc.ID
	File     doc.File[doc.Plan]
	Route    route.Route
	Routing  doc.Routing
	Settings doc.Settings
	Tree     Tree
	Approved Approved
	// Duplicate is set if a feature has this id.
	Duplicate bool
	// Decompose is that of the plan's feature; nil if there is none that can be read.
	Decompose *doc.Decompose
	// DoneTasks reports whether a task of that feature is finished. Nil means that none is.
	DoneTasks func(taskID string) bool
}

// JudgePlan applies every plan rule.
func JudgePlan(in PlanInput) Result {
	p := pass{
		id: in.ID, duplicate: in.Duplicate, routing: in.Routing, settings: in.Settings, tree: in.Tree, approved: in.Approved,
		plan: in.File.Value, route: in.Route, decompose: in.Decompose, done: in.DoneTasks,
	}
	return judge(p, Plan, in.File, planRules)
}

// FeatureInput is everything that a feature is judged on.
type FeatureInput struct {
	// ID is the id that the folder's name gives.
	ID        doc.ID
	Spec      doc.File[doc.Spec]
	Decompose doc.File[doc.Decompose]
	Design    doc.File[doc.Design]
	Routing   doc.Routing
	Settings  doc.Settings
	Tree      Tree
	Approved  Approved
	// Duplicate is set if a plan has this id.
	Duplicate bool
}

// A FeatureResult holds one Result for each of a feature's stations.
type FeatureResult struct {
	Spec, Decompose, Design Result
}

// Pass reports whether nothing blocks at any of the three.
func (r FeatureResult) Pass() bool { return r.Spec.Pass() && r.Decompose.Pass() && r.Design.Pass() }

// Stations gives the station of each failure, in order.
func (r FeatureResult) Stations() []Station {
	of := func(s Station, at Result) []Station { return slices.Repeat([]Station{s}, len(at.Failures)) }
	return slices.Concat(of(Spec, r.Spec), of(Decompose, r.Decompose), of(Design, r.Design))
}

// JudgeFeature applies the rules of the first three stations, in time linear in the task graph. Rules that compare
// with the spec are silent while the spec is invalid.
func JudgeFeature(in FeatureInput) FeatureResult {
	p := pass{
		id: in.ID, duplicate: in.Duplicate, routing: in.Routing, settings: in.Settings, tree: in.Tree, approved: in.Approved,
		decompose: &in.Decompose.Value, design: in.Design.Value,
	}
	if in.Spec.OK() {
		p.spec = &in.Spec.Value
	}
	return FeatureResult{
		Spec:      judge(p, Spec, in.Spec, specRules),
		Decompose: judge(p, Decompose, in.Decompose, decomposeRules),
		Design:    judge(p, Design, in.Design, designRules),
	}
}

// Findings gives a file's problems as DOC_UNREADABLE and SCHEMA_INVALID.
func Findings[T any](file doc.File[T]) []Finding {
	var findings []Finding
	for _, problem := range file.Problems {
		r := SchemaInvalid
		if problem.Unreadable {
			r = DocUnreadable
		}
		findings = append(findings, r.At(cmp.Or(problem.Path, file.Name), problem.Message, problem.Fix))
	}
	Sort(findings)
	return findings
}

// A pass is one run of the rules over one valid document.
type pass struct {
	station   Station
	file      string
	canonical []byte
	hash      doc.Hash

	id        doc.ID
	duplicate bool
	routing   doc.Routing
	settings  doc.Settings
	tree      Tree
	approved  Approved

	plan      doc.Plan
	route     route.Route
	done      func(taskID string) bool
	spec      *doc.Spec
	decompose *doc.Decompose
	design    doc.Design

	// inspected remembers the tree's answers, each of which may cost a process.
	inspected map[string]place
	found     []Finding
}

// maxFindings bounds what one rule says of one document.
const maxFindings = 50

func (p *pass) report(path, message, fix string) {
	if len(p.found) < maxFindings {
		p.found = append(p.found, Finding{Path: path, Message: message, Fix: fix})
	}
}

func judge[T any](p pass, station Station, file doc.File[T], rules []Rule) Result {
	if !file.OK() {
		return Result{Failures: Findings(file)}
	}
	p.station, p.file, p.canonical, p.hash, p.inspected = station, file.Name, file.Canonical, file.Hash, map[string]place{}
	var result Result
	// A placeholder gets no finding from any other rule.
	unwritten := map[string]bool{}
	for _, r := range slices.Concat(anyDocumentRules, rules) {
		p.found = nil
		r.check(&p)
		for _, f := range p.found {
			switch f.Rule = r.Name; {
			case unwritten[f.Path]:
			case r.Mode(p.settings) == Shadow:
				result.Shadow = append(result.Shadow, f)
			default:
				result.Failures = append(result.Failures, f)
				unwritten[f.Path] = r.Name == placeholder.Name
			}
		}
	}
	Sort(result.Failures)
	Sort(result.Shadow)
	return result
}

// at builds a JSON pointer from names and indexes that need no escaping.
func at(tokens ...any) string {
	var pointer strings.Builder
	for _, token := range tokens {
		fmt.Fprint(&pointer, "/", token)
	}
	return pointer.String()
}

// IsAboutCode reports whether a finding depends on the repository's files, and not on the document alone.
func IsAboutCode(f Finding) bool {
	return slices.Contains([]Name{"CITATION_NOT_FOUND", "PATH_NOT_FOUND", "PATH_EXISTS", "ADR_MISSING", "TERM_NOT_IN_GLOSSARY"}, f.Rule)
}
