// Package recheck proves the changes in a range of commits again, with no ledger, model or key. It works in a scratch
// repository, and takes the settings from the range's base.
package recheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

type (
	// A Report is what a recheck found.
	Report = view.Recheck
	// A Change is one receipt of a Report.
	Change = view.Rechecked
	// Unplanned is a commit of a Report that has no plan.
	Unplanned = view.Unplanned
)

// Options say what to recheck.
type Options struct {
	// Range is BASE..HEAD.
	Range string
	// Require fails the commits that have no plan.
	Require bool
	// Shard counts from 1, and takes every Shards-th change. With no Shards, all are taken.
	Shard, Shards int
	// Progress, if set, hears what is being done now.
	Progress func(doing string)
}

// A Job is a recheck that has read its range, and has run nothing yet.
type Job struct {
	options    Options
	repo       git.Repo
	base, head git.OID
	settings   doc.Settings
	routing    doc.Routing
	// earlier has the paths of the receipts that were there before the range, and added the others.
	earlier map[string]bool
	added   map[doc.ID]*entry
	changes []*change
	report  Report
}

// Prepare reads a range of the repository that holds dir. If the range is bad, or the base's settings are, the error is
// a *gate.Refusal.
func Prepare(ctx context.Context, dir string, o Options) (*Job, error) {
	s, err := store.Find(dir)
	if err != nil {
		return nil, err
	}
	j := &Job{options: o, repo: git.Repo{Dir: s.Checkout}}
	j.report = Report{Changes: []Change{}, Unplanned: []Unplanned{}, Failures: []rule.Finding{}}
	edits, err := j.resolve(ctx)
	if err != nil {
		return nil, err
	}
	j.report.Base, j.report.Head = string(j.base), string(j.head)
	if err := j.configure(ctx); err != nil {
		return nil, err
	}
	return j, j.divide(ctx, edits)
}

func refuse(findings ...rule.Finding) error { return &gate.Refusal{Findings: findings} }

// configure reads the settings of the base, so that a pull request cannot change which checks run.
func (j *Job) configure(ctx context.Context) error {
	settings, errSettings := document[doc.Settings](ctx, j.repo, j.base, string(store.Settings))
	routing, errRouting := document[doc.Routing](ctx, j.repo, j.base, string(store.Routing))
	if err := errors.Join(errSettings, errRouting); err != nil {
		return err
	}
	routing = doc.RoutingOf(routing)
	findings := rule.Findings(routing)
	if settings.Missing {
		j.report.Notes = append(j.report.Notes, "the base has no "+string(store.Settings)+", so no setup and no check of the project's was run")
	} else {
		findings = append(findings, rule.JudgeSettings(settings)...)
	}
	if len(findings) > 0 {
		findings[0].Fix = "mend it in " + j.base.Short() + ", the base: " + findings[0].Fix
		return refuse(findings[0])
	}
	j.settings, j.routing = settings.Value, routing.Value
	j.settings.Format, j.settings.CI, j.settings.Land = "", doc.CI{}, "" // the committed content is what is judged
	return nil
}

// document reads one from a commit.
func document[T doc.Document](ctx context.Context, repo git.Repo, commit git.OID, name string) (doc.File[T], error) {
	file := doc.File[T]{Name: name, Missing: true, Problems: []doc.Problem{{
		Unreadable: true, Message: name + " is not in " + commit.Short(), Fix: "commit it with its receipt, as `gd merge` does",
	}}}
	err := repo.ReadBlobs(ctx, []git.OID{commit + ":" + git.OID(name)}, func(_ int, data []byte) { file = doc.Parse[T](name, data) })
	return file, err
}

// Commands lists every command that Run may run. They come from the range's plans and the base's settings, and never
// from a receipt.
func (j *Job) Commands() (commands []string) {
	for _, c := range j.changes {
		w := flow.World{Source: &scene{items: c.items}, Settings: j.settings}
		for _, e := range lists.Filter(c.entries, (*entry).isRunnable) {
			commands = lists.AppendNew(commands, append([]string{j.settings.Setup}, w.Commands(e.item)...)...)
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" })
}

// Run proves each change again. It leaves the repository as it was.
func (j *Job) Run(ctx context.Context) (Report, error) {
	if err := j.inScratch(ctx, j.prove); err != nil {
		return Report{}, err
	}
	report := j.report
	if n := len(report.Unplanned); j.options.Require && n > 0 {
		report.Failures = append(report.Failures, rule.ReceiptMissing.At("", fmt.Sprintf("no plan accounts for %s", plain.Count(n, "commit")),
			"take that work down the line; for a merge that resolved a conflict, rebase instead; or leave out --require"))
	}
	report.Pass = len(report.Failures) == 0
	for _, c := range j.changes {
		for _, e := range c.entries {
			e.Pass = len(e.Failures) == 0
			report.Changes, report.Pass = append(report.Changes, e.Change), report.Pass && e.Pass
		}
	}
	return report, nil
}

// Found words what gd has seen for itself of one change.
func Found(c Change) []gate.Row { return present.Found(c) }

// Rest words what a report says beside its changes.
func Rest(r Report) []gate.Row { return present.Rest(r) }

// Tally sums a report up in one line.
func Tally(r Report) string { return present.Tally(r) }

// Markdown is a report as a job's summary, in which users' text stays text.
func Markdown(r Report) string { return present.Markdown(r) }
