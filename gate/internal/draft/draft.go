// Package draft decides what a new item starts from: its id, its first values, its ties to other items and its first
// files. It is pure.
package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// Start gives what a new plan's skeleton begins with, and the events that tie it to other items.
func Start(w flow.World, d flow.Draft) (seed doc.Plan, writes []flow.Write, findings []rule.Finding) {
	no := func(message, fix string) []rule.Finding { return []rule.Finding{rule.NotReady.At("", message, fix)} }
	if it := w.Item(d.ID); it.Kind != "" {
		return seed, nil, []rule.Finding{rule.IDDuplicate.At("", fmt.Sprintf("there is a %s called %s already", it.Kind, d.ID),
			fmt.Sprintf("see where it stands with `%s`, or take another id, such as %s", flow.CommandLine("next", d.ID), w.FreeID(string(d.ID), "b")))}
	}
	if d.Tier != "" && !slices.Contains(doc.Tiers(), d.Tier) {
		return seed, nil, no(doc.Quote(string(d.Tier))+" is no tier", "choose one of "+plain.Join(doc.Tiers(), ", "))
	}
	seed = doc.Plan{ID: d.ID, Complexity: d.Tier, Request: d.Request}
	if broken := w.Item(d.Fixes); d.Feature == "" && broken.IsTask() && !flow.Ended(w.Owner(broken).Log) { // its code is only on the feature's branch
		d.Feature, d.Task = broken.Feature()
	}
	if d.Feature != "" || d.Task != "" {
		tasks := w.Item(d.Feature).Decompose.Value
		task, ok := tasks.Task(d.Task)
		if !ok {
			return seed, nil, no(fmt.Sprintf("no open feature %s has a task %s", doc.Quote(string(d.Feature)), doc.Quote(d.Task)), "see `gd next` for the tasks that are ready")
		}
		seed.Feature, seed.TaskID, seed.Request = d.Feature, d.Task, cmp.Or(d.Request, task.Title)
		seed.Criteria = []doc.Criterion{{Covers: task.Covers, VerifyCommand: task.VerifyCommand}}
	}
	if d.Fixes != "" {
		incidents := flow.Incidents(w.Item(d.Fixes).Log)
		if len(incidents) == 0 {
			return seed, nil, no("no incident is open against "+string(d.Fixes), "record it with `"+flow.CommandLine("incident", d.Fixes)+" NOTE`")
		}
		seed.Request = cmp.Or(d.Request, plain.Clip(fmt.Sprintf("fix %s: %s", d.Fixes, incidents[len(incidents)-1].Data.Note), 300))
		writes = append(writes, flow.Write{ID: d.ID, Data: event.Drafted{Fixes: d.Fixes}})
	}
	if d.From != "" {
		spike := w.Item(d.From)
		if !spike.Route.Prototype || spike.Base() == nil || spike.Damage != nil || d.Feature != "" {
			return seed, nil, no(string(d.From)+" is not a spike that has been run and can graduate here", "name a plan of the explore tier whose executor has finished, and no feature")
		}
		seed.Request, seed.Manifest = cmp.Or(seed.Request, spike.Plan.Value.Request), spike.Plan.Value.Manifest
		if b := spike.Branched(); b != nil {
			writes = append(writes, flow.Write{ID: d.ID, Data: *b})
		}
		writes = append(writes, flow.Write{ID: d.ID, Data: event.Inherited{From: d.From, Base: *spike.Base(), Manifest: spike.Held().Manifest}}, flow.Write{ID: d.From, Data: event.Graduated{To: d.ID}})
	}
	return seed, writes, nil
}

// IsDue reports whether a runner's draft is still wanted. A task's plan is wanted only while its feature asks for it.
func IsDue(w flow.World, d flow.Draft) bool {
	return d.Feature == "" || slices.ContainsFunc(w.Locate(w.Item(d.Feature)).Steps, func(s view.Step) bool { return s.Plan == d.ID })
}

// NameFor makes an id from the first words of a request: a free one, or that of a skeleton with this very request.
func NameFor(w flow.World, request string) doc.ID {
	words := strings.Split(doc.Slug(request), "-")
	stem := cmp.Or(strings.Join(words[:min(len(words), 4)], "-"), "task")
	stem = strings.TrimRight(stem[:min(len(stem), 40)], "-")
	for id, n := doc.ID(stem), 2; ; id, n = doc.ID(fmt.Sprintf("%s-%d", stem, n)), n+1 {
		if it := w.Item(id); it.Kind == "" || it.IsSkeleton() && it.Plan.Value.Request == request {
			return id
		}
	}
}

// TestsToWrite lists the files that come before gd red: the unproven failing tests, or a refactor's new tests.
func TestsToWrite(it *flow.Item) []string {
	var files []string
	for _, c := range it.Unproven() {
		if c.FailingTest != nil {
			files = lists.AppendNew(files, c.FailingTest.Files...)
			continue
		}
		for _, e := range it.Plan.Value.Manifest {
			if e.Action == doc.Create && it.IsTestSide(e.Path) {
				files = lists.AppendNew(files, e.Path)
			}
		}
	}
	return files
}
