package evidence

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// conclude binds a plan's result to its files. Generated ones are taken as the commands left them; a change to
// any other means that nobody knows which content was tested.
func (w Work) conclude(ctx context.Context, t *trial) (Result, error) {
	it, tested := t.it, t.own
	paths := slices.Concat(lists.Map(t.own, git.Change.Path), slices.Collect(maps.Keys(it.Locks())))
	if len(t.Failures) > 0 {
		paths = slices.Concat(paths, lists.Map(t.all, git.Change.Path), lists.Filter(it.Plan.Value.Paths(), func(p string) bool { return !doc.IsGlob(p) }))
	}
	var err error
	if t.Watched, err = watch(t.repo.Dir, paths); err != nil {
		return Result{}, err
	}
	now, err := t.repo.Snapshot(ctx)
	after := t.survey
	if err == nil && now != t.now {
		after, err = w.survey(ctx, it, now)
	}
	if err != nil {
		return Result{}, err
	}
	byHand := func(c git.Change) bool { return !w.generated(c.Path()) }
	if t.edited || !slices.Equal(lists.Filter(tested, byHand), lists.Filter(after.own, byHand)) {
		result := refused(rule.NotReady.At("", "the files of "+string(it.ID)+" changed while they were being verified",
			"verify again; a command that rewrites files belongs in gd.json's `format`, and what it writes in `generated`"))
		result.Notes = t.notes
		return result, nil
	}
	made, err := t.repo.Diff(ctx, t.now, after.now)
	if err == nil && len(made) > 0 {
		err = w.excuseMade(ctx, append(w.Neighbours(it), it), after.now, "verify", made)
	}
	undone, errUndone := w.keepUndone(ctx, it, after)
	if t.notes = append(t.notes, undone...); errUndone != nil {
		return Result{}, errUndone
	}
	if err = cmp.Or(err, w.pinWork(ctx, it, after.now, len(t.added) > 0), w.keepOverwritten(ctx, it)); err != nil {
		return Result{}, err
	}
	// A file that gd has committed before lands as it is now, even if that is as the base had it.
	paths = slices.Concat(lists.Map(after.own, git.Change.Path), it.CommittedPaths())
	slices.Sort(paths)
	paths = slices.Compact(paths)
	files, err := t.repo.Lookup(ctx, after.now, paths)
	if err != nil {
		return Result{}, err
	}
	late, err := watch(t.repo.Dir, lists.Filter(paths, func(path string) bool { _, ok := t.Watched[path]; return !ok }))
	if err != nil {
		return Result{}, err
	}
	maps.Copy(t.Watched, late)
	t.Head, t.Files = event.OID(after.head), lists.Map(files, stored)
	t.Large = lists.Filter(paths, func(path string) bool {
		info, missing := os.Lstat(filepath.Join(t.repo.Dir, path))
		return missing == nil && info.Size() > git.HugeSize
	})
	if t.passing() {
		t.Relocked, t.Probe.Left = t.added, t.left
		t.notes = append(t.notes, present.ProbeWords(t.Probe)...)
	}
	base := git.OID(it.Base().Tree)
	if it.IsTask() { // whose earlier commits are part of its change
		return w.report(ctx, t, base, base)
	}
	return w.report(ctx, t, after.head, base)
}

// report keeps a trial's diffs and makes its event. The change is shown against head, and drift against base.
func (w Work) report(ctx context.Context, t *trial, head, base git.OID) (Result, error) {
	var err error
	if t.Patch, err = w.keepPatch(ctx, t, head, lists.Map(t.Files, inGit)); err != nil {
		return Result{}, err
	}
	t.From, t.Since = event.OID(head), w.keepSince(ctx, t, head)
	drift, err := t.repo.Lookup(ctx, t.now, t.Drift)
	if err != nil {
		return Result{}, err
	}
	if t.DriftPatch, err = w.keepPatch(ctx, t, base, drift); err != nil {
		return Result{}, err
	}
	rule.Sort(t.Failures)
	return Result{Failures: t.Failures, Notes: t.notes, Runs: t.Runs, Doubts: t.Doubts, Writes: []flow.Write{{ID: t.it.ID, Data: t.Verified}}}, nil
}
