package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/load"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/specs"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/tree"
	"github.com/gated-downshift/gd/gate/plain"
)

// A feature is what a spec's folder states.
type feature struct {
	specs.Feature
	folder string
}

func (f feature) id(flow.World) doc.ID {
	slug := cmp.Or(doc.Slug(f.folder), doc.Slug(f.Request), "feature")
	return doc.ID(strings.TrimRight(slug[:min(len(slug), 64)], "-"))
}

func (f feature) spec() doc.Spec {
	spec := doc.Spec{Request: cmp.Or(f.Request, f.folder), Goal: f.Goal, Criteria: f.Criteria, OutOfScope: f.OutOfScope}
	for i, question := range f.Questions {
		spec.Questions = append(spec.Questions, doc.Question{ID: fmt.Sprintf("Q%d", i+1), Question: question})
	}
	return spec
}

func (f feature) outline() string { return outline(f.spec(), f.Tasks) }

// outline starts each line with what it belongs to, so that a diff of two needs no context.
func outline(spec doc.Spec, tasks []doc.Task) string {
	var b strings.Builder
	say := func(label string, texts ...string) {
		for line := range strings.Lines(strings.Join(texts, "\n")) {
			fmt.Fprintf(&b, "%s: %s\n", label, strings.TrimSuffix(line, "\n"))
		}
	}
	say("request", spec.Request)
	say("goal", spec.Goal)
	for _, c := range spec.Criteria {
		say(c.ID, c.Statement)
	}
	say("out of scope", spec.OutOfScope...)
	say("question", lists.Map(spec.Questions, func(q doc.Question) string { return q.Question })...)
	for _, t := range tasks {
		say("task "+t.ID, t.Title)
		say("task "+t.ID+" covers", strings.Join(t.Covers, ", "))
		say("task "+t.ID+" depends on", strings.Join(t.DependsOn, ", "))
		say("task "+t.ID+" runs", t.VerifyCommand)
		say("task "+t.ID+" step", t.Steps...)
	}
	return b.String()
}

func (f feature) item(c *load.Change, from doc.Imported, result *Result) ([]file, []flow.Write, error) {
	id, spec := result.ID, f.spec()
	tier, tasks := fit(f.Tasks, c.Routing)
	spec.Feature, spec.Complexity, spec.Imported = id, tier, from
	specText, decomposeText := doc.Seeded(spec, tasks)
	files := []file{
		{store.FeatureFile(id, doc.KindSpec), specText},
		{store.FeatureFile(id, doc.KindDecompose), decomposeText},
		{store.FeatureFile(id, doc.KindDesign), doc.DesignSkeleton(id)},
	}
	in := rule.FeatureInput{
		ID: id, Routing: c.Routing, Settings: c.World.Settings, Tree: tree.Disk(c.Store.Root),
		Spec:      doc.Parse[doc.Spec](string(files[0].name), files[0].text),
		Decompose: doc.Parse[doc.Decompose](string(files[1].name), files[1].text),
		Design:    doc.Parse[doc.Design](string(files[2].name), files[2].text),
	}
	result.Summary = fmt.Sprintf("%s, and %s in %s", criteria(len(f.Criteria)), plain.Count(f.Steps, "step"), plain.Count(len(tasks), "task"))
	result.Tasks, result.Left = lists.Map(tasks, taskLine), left(f.Feature, tasks, rule.JudgeFeature(in))
	result.Unread = f.Unread
	return files, nil, fits(slices.Concat(in.Spec.Problems, in.Decompose.Problems))
}

func taskLine(t doc.Task) string {
	line := fmt.Sprintf("%s %s · covers %d", t.ID, t.Title, len(t.Covers))
	if len(t.DependsOn) > 0 {
		line += " · after " + strings.Join(t.DependsOn, ", ")
	}
	return line
}
