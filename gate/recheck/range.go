package recheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/evidence"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// resolve finds the commits of the range.
func (j *Job) resolve(ctx context.Context) ([]git.Edit, error) {
	bad := func(message, fix string) ([]git.Edit, error) {
		return nil, refuse(rule.RangeInvalid.At("", message, fix))
	}
	const unshallow = "fetch all of history: `git fetch --unshallow`, or `fetch-depth: 0` in a workflow"
	base, head, isRange := strings.Cut(j.options.Range, "..")
	if !isRange || base == "" || strings.HasPrefix(head, ".") {
		return bad(doc.Quote(j.options.Range)+" is no range", "write BASE..HEAD with two dots, such as origin/main..HEAD")
	}
	shallow, err := j.repo.IsShallow(ctx)
	if err != nil {
		return nil, err
	}
	for i, name := range []string{base, cmp.Or(head, "HEAD")} {
		commit, err := j.repo.Resolve(ctx, name)
		if err == nil {
			commit, err = j.repo.Resolve(ctx, string(commit)+"^{commit}")
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, git.ErrUnknownRevision) && shallow:
			return bad("this shallow clone has no commit "+doc.Quote(name), unshallow)
		case err != nil:
			return bad(doc.Quote(name)+" names no commit here", "check its spelling, or fetch it")
		}
		*[]*git.OID{&j.base, &j.head}[i] = commit
	}
	if many, err := j.repo.Octopuses(ctx, j.base, j.head); err != nil {
		return nil, err
	} else if len(many) > 0 {
		return bad(many[0].ID.Short()+" merges more than two branches, so git cannot show what it changes by itself", "merge one branch at a time, or rebase")
	}
	shared, errShared := j.repo.MergeBase(ctx, j.base, j.head)
	edits, err := j.repo.Edits(ctx, j.base, j.head)
	switch {
	case errShared != nil || err != nil:
		return nil, cmp.Or(errShared, err)
	case shallow && (shared == "" || slices.ContainsFunc(edits, func(e git.Edit) bool { return len(e.Parents) == 0 })):
		return bad("this shallow clone lacks part of "+j.options.Range, unshallow)
	case shared == "":
		return bad("the two ends of "+j.options.Range+" share no history", "name a base that the branch was made from")
	case len(edits) == 0:
		return bad(j.options.Range+" holds no commit", "put the older end first, such as origin/main..HEAD")
	}
	return edits, nil
}

// divide sorts the commits into changes and commits with no plan, and keeps this shard's part.
func (j *Job) divide(ctx context.Context, edits []git.Edit) error {
	if err := j.readAdded(ctx); err != nil {
		return err
	}
	var planned []git.Edit
	var plans [][]doc.ID
	last := map[doc.ID]git.OID{}
	for _, edit := range edits {
		ids := lists.Filter(lists.Map(edit.Changes, func(c git.Change) doc.ID { return receipt.IDOf(c.Path()) }), func(id doc.ID) bool { return j.added[id] != nil })
		if len(ids) == 0 {
			j.unplanned(ctx, edit, last)
			continue
		}
		for _, id := range ids {
			last[id] = edit.ID
			clear(j.added[id].changedLater)
		}
		planned, plans = append(planned, edit), append(plans, lists.Filter(ids, func(id doc.ID) bool { return j.added[id].Kind != view.Feature }))
	}
	all := slices.SortedFunc(maps.Values(j.added), func(a, b *entry) int { return cmp.Or(a.at().Compare(b.at()), cmp.Compare(a.ID, b.ID)) })
	for i, places := range receipt.Group(plans) {
		if i%max(j.options.Shards, 1) != max(j.options.Shard-1, 0) {
			continue
		}
		c := &change{edits: lists.Map(places, func(place int) git.Edit { return planned[place] })}
		c.entries = lists.Filter(all, func(e *entry) bool {
			return slices.ContainsFunc(c.edits, func(edit git.Edit) bool { return edit.ID == last[e.ID] })
		})
		if err := j.read(ctx, c); err != nil {
			return err
		}
		j.changes = append(j.changes, c)
	}
	if j.options.Shards > 1 {
		j.report.Notes = append(j.report.Notes, fmt.Sprintf("this is shard %d of %d; the first lists the commits with no plan", j.options.Shard, j.options.Shards))
	}
	if j.options.Shard > 1 {
		j.report.Unplanned = []Unplanned{}
	}
	return nil
}

// readAdded reads the receipts that the head has and that the base lacks.
func (j *Job) readAdded(ctx context.Context) error {
	shared, errShared := j.repo.MergeBase(ctx, j.base, j.head)
	before, errBefore := j.repo.List(ctx, shared, receipt.Folder)
	after, errAfter := j.repo.List(ctx, j.head, receipt.Folder)
	if err := errors.Join(errShared, errBefore, errAfter); err != nil {
		return err
	}
	j.earlier, j.added = map[string]bool{}, map[doc.ID]*entry{}
	for _, f := range before {
		j.earlier[f.Path] = true
	}
	after = lists.Filter(after, func(f git.File) bool { return !j.earlier[f.Path] && receipt.IDOf(f.Path) != "" })
	return j.repo.ReadBlobs(ctx, lists.Map(after, func(f git.File) git.OID { return f.Blob }), func(i int, data []byte) {
		id := receipt.IDOf(after[i].Path)
		j.added[id] = newEntry(id, data)
	})
}

// unplanned lists a commit that adds no receipt, unless it only tells of incidents or ticks boxes. If it changes what
// an earlier commit of the range had verified, that change is doubted.
func (j *Job) unplanned(ctx context.Context, edit git.Edit, earlier map[doc.ID]git.OID) {
	if !slices.ContainsFunc(edit.Changes, func(c git.Change) bool {
		return (c.Old.Blob != "" || !receipt.IsRecord(c.Path())) && !j.onlyTicked(ctx, c)
	}) {
		return
	}
	listed := Unplanned{Commit: string(edit.ID), Subject: edit.Subject}
	switch {
	case len(edit.Parents) > 1:
		listed.Why = "a merge with changes of its own"
	case slices.ContainsFunc(edit.Changes, func(c git.Change) bool { return receipt.IDOf(c.Path()) != "" && c.Old.Blob != "" }):
		listed.Why = "it changes or removes an earlier receipt"
	case len(evidence.Refs(edit.Message)) > 0:
		listed.Why = "it has gd's trailers, which anybody can type, and no receipt"
	}
	j.report.Unplanned = append(j.report.Unplanned, listed)
	for id := range earlier {
		for _, c := range edit.Changes {
			if e := j.added[id]; e.file(c.Path()) != nil {
				e.changedLater[c.Path()] = edit.ID
			}
		}
	}
}

// onlyTicked reports whether a change only ticks boxes in a file that one of the range's items was imported from.
func (j *Job) onlyTicked(ctx context.Context, c git.Change) bool {
	return evidence.IsTicking(ctx, j.repo, c) && slices.ContainsFunc(slices.Collect(maps.Keys(j.added)), func(id doc.ID) bool {
		plan, errPlan := document[doc.Plan](ctx, j.repo, j.head, flow.PlanFile(id))
		spec, errSpec := document[doc.Spec](ctx, j.repo, j.head, flow.FeatureFile(id, rule.Spec))
		return errPlan == nil && errSpec == nil && doc.IsSource(doc.ImportOf(plan.Value, spec.Value), c.Path())
	})
}
