package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// MakeBranch gives an item a branch and a worktree, or brings a lost worktree back, and runs the project's setup there.
// Work that is under way moves there.
func (w Work) MakeBranch(ctx context.Context, it *flow.Item) (Result, error) {
	from := w.Dir(it)
	b := event.Branched{Dir: ".planning/worktrees/" + string(it.ID), Branch: flow.BranchName(it.ID)}
	switch old := it.Branched(); {
	case old != nil && w.IsCheckout(old.Dir):
		return w.setUp(ctx, it, *old)
	case old != nil:
		b, from = *old, flow.Main
	default:
		b.Target = w.Branch(from)
	}
	repo := w.repo(from)
	head, err := repo.Head(ctx)
	if err != nil {
		return Result{}, err
	}
	if head == "" || b.Target == "" {
		return refused(rule.WrongTree.At("", "a branch needs a commit to start from and a branch to land on", "make a first commit, or switch to a branch")), nil
	}
	moving := it.Branched() == nil && it.Base() != nil
	var s survey
	if moving {
		if s, err = w.surveyNow(ctx, it); err != nil || len(s.overtaken(it)) > 0 {
			return refused(s.overtaken(it)...), err
		}
	}

	w.Say("making its worktree")
	if err := repo.AddWorktree(ctx, w.Abs(b.Dir), b.Branch, head); err != nil {
		return refusalOf(rule.WrongTree, err)
	}
	result, err := w.setUp(ctx, it, b)
	if err != nil || len(result.Failures) > 0 {
		return result, err
	}
	if !moving {
		return result, w.write(it, b)
	}
	notes, err := w.move(ctx, it, s, b)
	result.Notes = append(result.Notes, notes...)
	return result, err
}

// setUp runs the project's setup in a worktree.
func (w Work) setUp(ctx context.Context, it *flow.Item, b event.Branched) (Result, error) {
	result := noted(fmt.Sprintf("it lives in %s, on branch %s", w.Abs(b.Dir), b.Branch))
	if w.Settings.Setup == "" {
		return result, nil
	}
	r, ran, err := w.shell(ctx, w.Abs(b.Dir), "setup", w.Settings.Setup)
	if err == nil && !ran.OK {
		result = refused(rule.WrongTree.At("setup", "`"+ran.Command+"` "+failure(r), "mend it, or have a person mend `setup` in gd.json, then run `gd branch "+string(it.ID)+"` again"))
	}
	result.Runs = []event.Ran{ran}
	return result, err
}

// move copies a plan's change into its new worktree before it takes the change out of the old checkout.
func (w Work) move(ctx context.Context, it *flow.Item, s survey, b event.Branched) ([]string, error) {
	there, from, granted := w.repo(b.Dir), w.Dir(it), w.granted(it, s)
	// What the person took in is copied, and stays theirs.
	s.own = only(s.all, func(c git.Change) bool {
		return slices.Contains(granted, c) || slices.Contains(it.Excusals().Included, c.Path())
	})
	if err := there.Restore(ctx, each(s.own, news)); err != nil {
		return nil, err
	}
	tree, err := there.Snapshot(ctx)
	if err == nil {
		tree, err = there.Overlay(ctx, tree, each(s.own, olds))
	}
	if err == nil {
		err = Pin(ctx, w.World, it.ID, event.OID(tree))
	}
	if err != nil {
		return nil, err
	}
	intent, err := w.takeOut(ctx, it, s, from, "moved")
	if err != nil {
		return nil, err
	}
	writes := w.Vacate(it, intent.Restore.Want)
	for _, data := range []event.Data{b, event.Rebased{Base: event.Base{Dir: b.Dir, Tree: event.OID(tree), Head: event.OID(s.head)}}, intent} {
		writes = append(writes, flow.Write{ID: it.ID, Data: data})
	}
	if err := w.Write(writes...); err != nil {
		return nil, err
	}
	return w.Finish(ctx, it)
}

// takeOut makes the intent to put a plan's files back as it found them, or as a commit has left them since.
func (w Work) takeOut(ctx context.Context, it *flow.Item, s survey, dir, why string) (event.Intent, error) {
	granted := w.granted(it, s)
	back := event.Restore{From: each(each(granted, news), stored), Ref: string(it.ID) + "/" + why}
	for _, c := range granted {
		want, committed := s.moved[c.Path()]
		if !committed {
			want = c.Old
		}
		back.Want = append(back.Want, stored(want))
	}
	return event.Intent{Dir: dir, Restore: &back}, s.repo.Pin(ctx, back.Ref, s.now)
}

// Leave gives the events that go with canceling a plan: what it leaves to the others in its checkout and, if its
// files are to go back, the intent that Finish carries out.
func (w Work) Leave(ctx context.Context, it *flow.Item, restore bool) ([]flow.Write, error) {
	dir := w.Dir(it)
	if it.Branched() != nil || it.Base() == nil || !w.IsCheckout(dir) || !restore && len(w.Neighbours(it)) == 0 {
		if restore { // there is only tidying to do
			return []flow.Write{{ID: it.ID, Data: event.Intent{Dir: flow.Main}}}, nil
		}
		return nil, nil
	}
	s, err := w.surveyNow(ctx, it)
	if err != nil || !restore {
		return w.Vacate(it, each(each(w.granted(it, s), news), stored)), err
	}
	intent, err := w.takeOut(ctx, it, s, dir, "canceled")
	return append(w.Vacate(it, intent.Restore.Want), flow.Write{ID: it.ID, Data: intent}), err
}

// discard removes a canceled item's worktree and branch, after pinning what they hold.
func (w Work) discard(ctx context.Context, it *flow.Item) error {
	b, repo := it.Branched(), w.repo(flow.Main)
	// A second try must not pin a worktree that the first has half removed.
	if pinned, _ := repo.Resolve(ctx, "refs/gd/"+string(it.ID)+"/canceled"); pinned == "" && w.IsCheckout(b.Dir) {
		tree, err := w.repo(b.Dir).Snapshot(ctx)
		if err == nil {
			err = repo.Pin(ctx, string(it.ID)+"/canceled", tree)
		}
		if err != nil {
			return err
		}
	}
	head, err := repo.BranchHead(ctx, b.Branch)
	if err == nil && head != "" {
		err = repo.Pin(ctx, string(it.ID)+"/canceled-branch", head)
	}
	if err == nil {
		err = repo.DiscardWorktree(ctx, w.Abs(b.Dir))
	}
	if err != nil {
		return err
	}
	return repo.DeleteBranch(ctx, b.Branch)
}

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
		tree, err := repo.Overlay(ctx, git.OID(base.Tree), only(slices.Collect(maps.Values(s.moved)), func(f git.File) bool { return !s.isOwnCommit(it, f) }))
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
	_, err = repo.Rebase(ctx, onto)
	return onto, err
}

// isOwnCommit reports whether a committed file is the plan's own work, which its base must stay without.
func (s survey) isOwnCommit(it *flow.Item, f git.File) bool {
	created := slices.ContainsFunc(s.own, func(c git.Change) bool { return c.New == f && c.Old.Blob == "" }) &&
		slices.ContainsFunc(it.Plan.Value.Manifest, func(e doc.Entry) bool { return e.Action == doc.Create && e.Matches(f.Path) })
	return created || it.IsTask() && slices.Contains(it.CommittedPaths(), f.Path)
}
