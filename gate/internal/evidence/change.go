package evidence

import (
	"cmp"
	"context"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/diff"
	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// A Change is the files of an item's change, and the commit or tree that they are set against.
type Change struct {
	Repo  git.Repo
	From  git.OID
	Files []event.File
	// Verified says that it is what gd last verified.
	Verified bool
}

// Change gives what gd last verified of an item, or if work has gone on since, the work as it is now.
func (w Work) Change(ctx context.Context, it *flow.Item) (Change, error) {
	v := event.Last[event.Verified](it.Log)
	worked := max(event.Last(it.Log, func(s event.Spawned) bool { return s.Grant != nil }).Order(), event.Last[event.TaskDone](it.Log).Order())
	isThere := !flow.Ended(it.Log) && w.IsCheckout(w.Dir(it)) && (it.Base() != nil || it.Kind == view.Feature && it.Branched() != nil)
	if isThere && (v.Order() < max(worked, 1) || !w.Intact(it, v.Data)) {
		return w.unverified(ctx, it)
	}
	c := Change{Repo: w.repo(flow.Main), Verified: true}
	if v == nil {
		return c, nil
	}
	c.Files, c.From = v.Data.Files, git.OID(v.Data.From)
	var err error
	switch { // for what an earlier gd verified
	case c.From != "":
	case it.IsTask():
		c.From = git.OID(it.Base().Tree)
	case it.Kind == view.Plan:
		c.From = git.OID(v.Data.Head)
	case isThere:
		c.From, err = startCommit(ctx, w.repo(w.Dir(it)), it)
	}
	return c, err
}

func (w Work) unverified(ctx context.Context, it *flow.Item) (c Change, err error) {
	c.Repo = w.repo(w.Dir(it))
	var changes []git.Change
	if it.Kind == view.Feature {
		var head git.OID
		if head, err = c.Repo.Head(ctx); err == nil {
			c.From, err = startCommit(ctx, c.Repo, it)
		}
		if err == nil {
			changes, err = c.Repo.Diff(ctx, c.From, head)
		}
	} else {
		var s survey
		s, err = w.surveyNow(ctx, it)
		c.From, changes = git.OID(it.Base().Tree), s.own
	}
	c.Files = lists.Map(lists.Map(changes, news), stored)
	return c, err
}

// Only is the change to one file.
func (c Change) Only(path string) Change {
	c.Files = lists.Filter(c.Files, func(f event.File) bool { return f.Path == path })
	return c
}

// Tree is the tree that has the change.
func (c Change) Tree(ctx context.Context) (git.OID, error) {
	return c.Repo.Overlay(ctx, c.From, lists.Map(c.Files, inGit))
}

// Patch is the whole change as text.
func (c Change) Patch(ctx context.Context, flags ...string) (string, error) {
	if len(c.Files) == 0 {
		return "", nil
	}
	to, err := c.Tree(ctx)
	if err != nil {
		return "", err
	}
	return c.Repo.Patch(ctx, c.From, to, flags...)
}

// ShortPatch is an item's change in the order in which to read it, without the lines of its biggest files.
func (w Work) ShortPatch(ctx context.Context, it *flow.Item, c Change) (string, error) {
	patch, err := c.Patch(ctx)
	return diff.Shorten(patch, review.Rank(w.World, it)), err
}

func (w Work) keepPatch(ctx context.Context, t *trial, from git.OID, files []git.File) (doc.Hash, error) {
	patch, err := w.ShortPatch(ctx, t.it, Change{Repo: t.repo, From: from, Files: lists.Map(files, stored)})
	if err != nil || len(files) == 0 {
		return "", err
	}
	return w.Keep([]byte(patch))
}

// keepSince keeps the diff from the version that a person last decided on. There is none if git has dropped that.
func (w Work) keepSince(ctx context.Context, t *trial, head git.OID) doc.Hash {
	was := review.LastDecided(t.it)
	if was == nil || was.Data.Patch == t.Patch {
		return ""
	}
	paths := slices.Compact(slices.Sorted(slices.Values(flow.Paths(slices.Concat(was.Data.Files, t.Files)))))
	from, errFrom := Change{Repo: t.repo, From: head, Files: was.Data.Files}.Tree(ctx)
	to, errTo := Change{Repo: t.repo, From: head, Files: t.Files}.Tree(ctx)
	files, err := t.repo.Lookup(ctx, to, paths)
	if cmp.Or(errFrom, errTo, err) != nil {
		return ""
	}
	kept, _ := w.keepPatch(ctx, t, from, files)
	return kept
}
