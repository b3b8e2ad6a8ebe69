package evidence

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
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
		// Git cannot have both a branch gd and a branch gd/ID.
		if taken, err := w.repo(from).HasBranch(ctx, path.Dir(b.Branch)); err != nil {
			return Result{}, err
		} else if taken {
			b.Branch = strings.Replace(b.Branch, "/", "-", 1)
		}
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
	var put []string
	if it.Branched() != nil {
		if put, err = w.refill(ctx, it, b.Dir); err != nil {
			return refusalOf(rule.WrongTree, err)
		}
	}
	result, err := w.setUp(ctx, it, b)
	if result.Notes = append(result.Notes, put...); err != nil || len(result.Failures) > 0 {
		return result, err
	}
	if !moving {
		return result, w.write(it, b)
	}
	notes, err := w.move(ctx, it, s, b)
	result.Notes = append(result.Notes, notes...)
	return result, err
}

// setUp checks out a worktree's submodules, and runs the project's setup there.
func (w Work) setUp(ctx context.Context, it *flow.Item, b event.Branched) (Result, error) {
	result := noted(fmt.Sprintf("it lives in %s, on branch %s", w.Abs(b.Dir), b.Branch))
	if err := w.repo(b.Dir).FillSubmodules(ctx); err != nil {
		return refusalOf(rule.WrongTree, err)
	}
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

// SetUp runs the project's setup in a scratch checkout.
func (w Work) SetUp(ctx context.Context, it *flow.Item) (Result, error) {
	return w.setUp(ctx, it, event.Branched{Dir: flow.Main})
}

// move copies a plan's change into its new worktree before it takes the change out of the old checkout.
func (w Work) move(ctx context.Context, it *flow.Item, s survey, b event.Branched) ([]string, error) {
	there, from, granted := w.repo(b.Dir), w.Dir(it), w.granted(it, s)
	// What the person took in is copied, and stays theirs.
	s.own = lists.Filter(s.all, func(c git.Change) bool {
		return slices.Contains(granted, c) || slices.Contains(it.Excusals().Included, c.Path())
	})
	committed, err := there.Lookup(ctx, "HEAD", lists.Map(s.own, git.Change.Path))
	if err == nil {
		err = there.Restore(ctx, lists.Map(s.own, news), committed, git.Originals(s.repo.Dir))
	}
	if err != nil {
		return nil, err
	}
	tree, err := there.Snapshot(ctx)
	if err == nil {
		tree, err = there.Overlay(ctx, tree, lists.Map(s.own, olds))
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
	writes := w.LeaveCheckout(it, intent.Restore.Want)
	for _, data := range []event.Data{b, event.Rebased{Base: event.Base{Dir: b.Dir, Tree: event.OID(tree), Head: event.OID(s.head)}}, intent} {
		writes = append(writes, flow.Write{ID: it.ID, Data: data})
	}
	if err := w.Write(writes...); err != nil {
		return nil, err
	}
	return w.Finish(ctx, it)
}
