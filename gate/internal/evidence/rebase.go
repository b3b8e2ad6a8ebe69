package evidence

import (
	"context"
	"maps"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// Rebase builds an item on what has landed since it was started. Only committed changes enter a plan's base, so
// drift stays drift.
func (w Work) Rebase(ctx context.Context, it *flow.Item) (Result, error) {
	dir := w.Dir(it)
	repo, rebased := w.repo(dir), event.Rebased{Base: event.Base{Dir: dir}}
	if it.Branched() == nil && it.Base() == nil {
		return noted("nothing to rebase: no work on it has started"), nil
	}
	if b := it.Branched(); b != nil {
		onto, err := w.rebaseBranch(ctx, it, *b)
		if err != nil {
			return refusalOf(rule.BaseMoved, err)
		}
		rebased.Head = event.OID(onto)
	}
	if base := it.Base(); base != nil {
		s, err := w.surveyNow(ctx, it)
		if err != nil {
			return Result{}, err
		}
		tree, err := repo.Overlay(ctx, git.OID(base.Tree), lists.Filter(slices.Collect(maps.Values(s.moved)), func(f git.File) bool { return !s.isOwnCommit(it, f) }))
		if err != nil {
			return Result{}, err
		}
		rebased.Tree, rebased.Head = event.OID(tree), event.OID(s.head)
		if err := Pin(ctx, w.World, it.ID, rebased.Tree); err != nil {
			return Result{}, err
		}
	}
	return noted("it stands on " + rebased.Head.Short() + " now"), w.write(it, rebased)
}

func (w Work) rebaseBranch(ctx context.Context, it *flow.Item, b event.Branched) (git.OID, error) {
	if w.Landing(it) == doc.LandPR {
		if err := w.catchUp(ctx, b.Target); err != nil {
			return "", err
		}
	}
	repo := w.repo(b.Dir)
	onto, err := targetHead(ctx, repo, b.Target)
	if err != nil {
		return "", err
	}
	w.Say("rebasing on " + b.Target)
	if _, err = repo.Rebase(ctx, onto); err != nil {
		return "", err
	}
	return onto, repo.FillSubmodules(ctx)
}

// isOwnCommit reports whether a committed file is the plan's own work, which its base must stay without.
func (s survey) isOwnCommit(it *flow.Item, f git.File) bool {
	created := slices.ContainsFunc(s.own, func(c git.Change) bool { return c.New == f && c.Old.Blob == "" }) &&
		slices.ContainsFunc(it.Plan.Value.Manifest, func(e doc.Entry) bool { return e.Action == doc.Create && e.Matches(f.Path) })
	return created || it.Checkpointed(f.Path)
}
