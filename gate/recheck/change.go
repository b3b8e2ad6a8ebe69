package recheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/route"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/internal/view"
	"github.com/gated-downshift/gd/gate/plain"
)

// A change is the commits that landed some receipts: one commit as a rule, or several that share a plan. A squash is
// one commit with several receipts.
type change struct {
	edits   []git.Edit
	entries []*entry
	// items has the entries' items, and their features.
	items map[doc.ID]*flow.Item
	// files holds each path that the commits touch or a receipt names, from before the first that touches it to the last commit.
	files map[string]git.Change
}

func (c *change) last() git.OID { return c.edits[len(c.edits)-1].ID }

// An entry is one receipt, with what has been found of it so far.
type entry struct {
	Change
	// receipt is nil if it cannot be read.
	receipt *receipt.Receipt
	item    *flow.Item
	// shares says that another plan of the same change has changed one of its files too, and followed that it came later.
	shares, followed bool
	// changedLater names a later commit with no plan for each of its files that has one.
	changedLater map[string]git.OID
}

func newEntry(id doc.ID, data []byte) *entry {
	e := &entry{changedLater: map[string]git.OID{}, Change: Change{
		ID: id, Failures: []rule.Finding{}, Proved: []string{}, NotProved: []string{}, Differs: []string{},
		Doubts: []view.Doubt{}, Evidence: []view.Evidence{}, Reported: []view.Row{},
	}}
	var err error
	if e.receipt, err = receipt.Parse(id, data); err != nil {
		e.fail(present.Unreadable(receipt.Path(id), err))
		return e
	}
	e.Kind, e.Reported = e.receipt.Kind, present.Reported(e.receipt)
	return e
}

func (e *entry) fail(findings ...rule.Finding) { e.Failures = append(e.Failures, findings...) }

func (e *entry) at() time.Time {
	if e.receipt == nil {
		return time.Time{}
	}
	return e.receipt.At
}

// file is what the receipt says of a path, or nil.
func (e *entry) file(path string) *receipt.File {
	if e.receipt == nil {
		return nil
	}
	if i := slices.IndexFunc(e.receipt.Files, func(f receipt.File) bool { return f.Path == path }); i >= 0 {
		return &e.receipt.Files[i]
	}
	return nil
}

// isRunnable is false for what has failed already, so that no command is run for it.
func (e *entry) isRunnable() bool { return e.Kind == view.Plan && len(e.Failures) == 0 }

const landAgain = "take the change down the line again, and land it with `gd merge`"

// read loads a change's documents and files, and judges all that needs no command.
func (j *Job) read(ctx context.Context, c *change) error {
	c.items = map[doc.ID]*flow.Item{}
	for _, e := range c.entries {
		e.Commits = lists.Map(c.edits, func(edit git.Edit) string { return string(edit.ID) })
		if e.receipt == nil {
			continue
		}
		var err error
		if e.item, err = j.item(ctx, c, e.ID, e.Kind); err != nil {
			return err
		}
		e.Claim = e.item.Plan.Value.Claim + e.item.Spec.Value.Goal
		e.fail(slices.Concat(rule.Findings(e.item.Plan), rule.Findings(e.item.Spec), rule.Findings(e.item.Decompose), rule.Findings(e.item.Design))...)
		if len(e.Failures) == 0 && e.item.Hash() != e.receipt.Hash {
			e.fail(rule.ReceiptFalse.At(receipt.Path(e.ID), fmt.Sprintf("the receipt is for the %s %s, and %s holds %s",
				e.Kind, doc.Quote(e.receipt.Hash.Short()), c.last().Short(), e.item.Hash().Short()), "put the document back as it was verified, or "+landAgain))
		}
	}
	if err := j.survey(ctx, c); err != nil {
		return err
	}
	j.judgePaths(ctx, c)
	for _, e := range lists.Filter(c.entries, (*entry).isRunnable) {
		e.judgeContent(c)
	}
	return nil
}

func (j *Job) item(ctx context.Context, c *change, id doc.ID, kind view.Kind) (it *flow.Item, err error) {
	if known := c.items[id]; known != nil && known.Kind == kind {
		return known, nil
	}
	it = &flow.Item{ID: id, Kind: kind}
	if c.items[id] == nil {
		c.items[id] = it
	}
	if kind == view.Feature {
		var errs [3]error
		it.Spec, errs[0] = document[doc.Spec](ctx, j.repo, c.last(), flow.FeatureFile(id, rule.Spec))
		it.Decompose, errs[1] = document[doc.Decompose](ctx, j.repo, c.last(), flow.FeatureFile(id, rule.Decompose))
		it.Design, errs[2] = document[doc.Design](ctx, j.repo, c.last(), flow.FeatureFile(id, rule.Design))
		return it, errors.Join(errs[:]...)
	}
	it.Plan, err = document[doc.Plan](ctx, j.repo, c.last(), flow.PlanFile(id))
	it.Route = route.For(it.Plan.Value, j.routing, j.settings)
	if feature, _ := it.Feature(); err == nil && feature != "" {
		_, err = j.item(ctx, c, feature, view.Feature)
	}
	return it, err
}

func (j *Job) survey(ctx context.Context, c *change) error {
	c.files = map[string]git.Change{}
	look := func(commit git.OID, paths []string) error {
		old, err := j.repo.Lookup(ctx, commit, lists.Filter(paths, func(path string) bool { _, seen := c.files[path]; return !seen }))
		for _, f := range old {
			c.files[f.Path] = git.Change{Old: f}
		}
		return err
	}
	var errs []error
	for _, edit := range c.edits {
		errs = append(errs, look(append(edit.Parents, "")[0], lists.Map(edit.Changes, git.Change.Path)))
	}
	for _, e := range lists.Filter(c.entries, (*entry).isRunnable) {
		errs = append(errs, look(c.last(), lists.Map(e.receipt.Files, func(f receipt.File) string { return f.Path })))
	}
	now, err := j.repo.Lookup(ctx, c.last(), slices.Collect(maps.Keys(c.files)))
	for _, f := range now {
		c.files[f.Path] = git.Change{Old: asFile(c.files[f.Path].Old), New: asFile(f)}
	}
	return errors.Join(append(errs, err)...)
}

// asFile takes a folder for no file, as where a change has put one in a file's place.
func asFile(f git.File) git.File {
	if f.Mode == git.ModeDir {
		return git.File{Path: f.Path}
	}
	return f
}

// judgePaths fails the change's plans for each changed file that none of them accounts for.
func (j *Job) judgePaths(ctx context.Context, c *change) {
	const mostNamed = 20
	if slices.ContainsFunc(c.entries, func(e *entry) bool { return len(e.Failures) > 0 }) && len(c.entries) == 1 {
		return
	}
	plans := lists.Filter(c.entries, func(e *entry) bool { return e.Kind == view.Plan })
	var findings []rule.Finding
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		covers := func(e *entry) bool {
			return !doc.Protected(name) && (e.item.Plan.Value.Covers(name) || doc.MatchAny(j.settings.Generated, name))
		}
		lands := func(e *entry) bool {
			return e.file(name) != nil && (covers(e) || e.file(name).Included && !doc.Protected(name))
		}
		switch f := c.files[name]; {
		case f.Old == f.New, j.isOwnRecord(c, f), slices.ContainsFunc(plans, lands), j.onlyTicked(ctx, f):
		case slices.ContainsFunc(plans, covers):
			findings = append(findings, rule.ReceiptFalse.At(name, name+" is changed, and the receipt does not list it as verified", outOfIt))
		default:
			findings = append(findings, rule.Drift.At(name, name+" is changed, and is outside the plan", outOfIt))
		}
	}
	if len(plans) == 0 {
		plans = c.entries
	}
	for _, e := range plans {
		e.fail(findings[:min(len(findings), mostNamed)]...)
	}
	if len(plans) == 0 && len(findings) > 0 { // it rewrites a feature's receipt that a later commit has the last word on
		j.report.Failures = append(j.report.Failures, findings[0])
	}
}

const outOfIt = "put that edit in a commit of its own, which is then listed as having no plan, or " + landAgain

// isOwnRecord reports whether a file under .planning is one that gd commits with the change's items.
func (j *Job) isOwnRecord(c *change, f git.Change) bool {
	name := f.Path()
	if f.Old.Blob == "" && (receipt.IsRecord(name) || path.Dir(name) == string(store.Plans) && path.Ext(name) == ".json") {
		return true
	}
	// A feature's documents and receipt are rewritten by each of its tasks. A receipt that is gone again was a canceled task's.
	id := cmp.Or(receipt.IDOf(name), doc.ID(path.Base(path.Dir(name))))
	if j.added[id] != nil && j.added[id].Kind == view.Feature || c.items[id] != nil && c.items[id].Kind == view.Feature {
		return name == receipt.Path(id) || slices.Contains(flow.DocumentsOf(id)[1:], name)
	}
	return slices.ContainsFunc(c.entries, func(e *entry) bool { return name == receipt.Path(e.ID) || name == flow.PlanFile(e.ID) }) ||
		receipt.IDOf(name) != "" && !j.earlier[name]
}

// judgeContent holds each file of a plan's receipt against git.
func (e *entry) judgeContent(c *change) {
	by := map[receipt.Fit][]string{}
	for _, own := range e.receipt.Files {
		var all []receipt.File
		for _, other := range lists.Filter(c.entries, func(other *entry) bool { return other.file(own.Path) != nil }) {
			all = append(all, *other.file(own.Path))
		}
		f := c.files[own.Path]
		e.shares = e.shares || len(all) > 1
		fit := receipt.FitOf(own, all, event.OID(f.Old.Blob), event.OID(f.New.Blob))
		if by[fit] = append(by[fit], own.Path); fit != receipt.Same {
			e.Differs = append(e.Differs, own.Path)
		}
		if own.Included && !e.item.Plan.Value.Covers(own.Path) {
			e.Doubts = append(e.Doubts, view.Doubt{Kind: view.OutsidePlan, Path: own.Path, Message: "it is outside the plan, and only the receipt says that a person took it in"})
		}
	}
	for _, name := range by[receipt.Altered] {
		e.fail(rule.ReceiptFalse.At(name, name+" differs from what was verified, and no rebase explains that", outOfIt))
	}
	if len(e.Doubts) == 0 {
		e.Proved = append(e.Proved, "it changes nothing outside the plan")
	}
	if len(e.Differs) == 0 {
		e.Proved = append(e.Proved, "its "+plain.Count(len(e.receipt.Files), "file")+" landed as the receipt lists")
	}
	differs := func(fit receipt.Fit, why string) {
		if len(by[fit]) > 0 {
			e.NotProved = append(e.NotProved, "the content differs from what was verified, "+why+": "+plain.Join(by[fit], ", "))
		}
	}
	differs(receipt.Rebased, "since it stands on other versions of these files, as after a rebase")
	differs(receipt.Followed, "since a later plan of the same commit has changed these files again")
	e.followed = len(by[receipt.Followed]) > 0
	for _, name := range slices.Sorted(maps.Keys(e.changedLater)) {
		e.Differs = lists.AppendNew(e.Differs, name)
		e.Doubts = append(e.Doubts, view.Doubt{Kind: view.OutsidePlan, Path: name, Message: e.changedLater[name].Short() + ", which has no plan, has changed it since; what is proved here is the earlier version"})
	}
}
