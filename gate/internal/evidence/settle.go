package evidence

import (
	"context"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// Finish carries out the item's pending intent, or drops it if nothing had happened yet. The step that wrote the
// intent ends through here too, so recovery from a crash is the path that is always taken.
func (w Work) Finish(ctx context.Context, it *flow.Item) (notes []string, err error) {
	events := len(it.Log)
	notes, err = w.finish(ctx, it)
	return lists.AppendNew(notes, KeptSince(it, events)...), err
}

func (w Work) finish(ctx context.Context, it *flow.Item) (notes []string, err error) {
	w.About = it
	pending := flow.Pending(it.Log)
	if pending == nil {
		return nil, nil
	}
	var writes []flow.Write
	switch intent := pending.Data; {
	case !w.IsCheckout(intent.Dir):
	case intent.Mutate:
		notes, err = w.RemoveMutant(ctx, intent.Dir)
	case intent.Restore != nil:
		notes, err = w.restore(ctx, intent.Dir, *intent.Restore, flow.Ended(it.Log))
	case flow.Ended(it.Log): // only the tidying is left
	case intent.Commit != nil:
		writes, err = w.finishCommit(ctx, it, intent.Dir, *intent.Commit)
	case intent.Land != nil:
		writes, err = w.finishLanding(ctx, it, intent.Dir, *intent.Land)
	}
	var unseen []string
	if err == nil {
		unseen, err = w.writeLanding(ctx, it, writes)
	}
	if err != nil {
		return nil, err
	}
	if flow.Ended(it.Log) {
		notes = slices.Concat(notes, unseen, w.Tidy(ctx, it))
	}
	return notes, w.write(it, event.Settled{})
}

// Arrived records a landing that has happened elsewhere, with the intent to tidy up after it.
func (w Work) Arrived(ctx context.Context, it *flow.Item, landed event.Landed) ([]string, error) {
	unseen, err := w.writeLanding(ctx, it, append(w.Land(it, landed), flow.Write{ID: it.ID, Data: event.Intent{Dir: flow.Main}}))
	if err != nil {
		return nil, err
	}
	notes, err := w.Finish(ctx, it)
	return append(unseen, notes...), err
}

func (w Work) finishCommit(ctx context.Context, it *flow.Item, dir string, c event.Commit) ([]flow.Write, error) {
	repo := w.repo(dir)
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if moved, err := repo.IsAncestor(ctx, git.OID(c.Commit), head); err != nil || !moved {
		return nil, err
	}
	if head == git.OID(c.Commit) && !w.advanced {
		if err := repo.Advance(ctx, head, git.OID(c.Parent), slices.Concat(c.Paths, c.Extra)); err != nil {
			return nil, err
		}
	}
	return w.committed(it, dir, c.Committed), nil
}

func (w Work) finishLanding(ctx context.Context, it *flow.Item, dir string, landed event.Landed) ([]flow.Write, error) {
	repo := w.repo(dir)
	head, err := targetHead(ctx, repo, landed.Target)
	if err != nil {
		return nil, err
	}
	if moved, err := repo.IsAncestor(ctx, git.OID(landed.Commit), head); err != nil || !moved {
		return nil, err
	}
	return w.Land(it, landed), nil
}

// Tidy clears away what an ended item no longer needs. What it cannot clear harms nothing, and is only mentioned.
func (w Work) Tidy(ctx context.Context, it *flow.Item) (notes []string) {
	w.About = it
	err := w.keepOverwritten(ctx, it)
	if err == nil {
		err = Unpin(ctx, w.World, it)
	}
	if err != nil {
		notes = append(notes, fmt.Sprintf("snapshots are left under refs/gd/%s: %v", it.ID, err))
	}
	b := it.Branched()
	if c := event.Last[event.Canceled](it.Log); b != nil && c != nil && c.Data.Restored {
		if notes, err = w.discard(ctx, it, notes); err != nil {
			notes = append(notes, fmt.Sprintf("%s is kept: %v", b.Dir, err))
		}
	}
	if b == nil || flow.Landed(it.Log) == nil {
		return notes
	}
	repo := w.repo(flow.Main)
	head, err := repo.BranchHead(ctx, b.Branch)
	if err == nil && head != "" && event.OID(head) != verifiedCommit(it) {
		return append(notes, fmt.Sprintf("branch %s and %s are kept", b.Branch, b.Dir))
	}
	if err == nil {
		err = repo.RemoveWorktree(ctx, w.Abs(b.Dir))
	}
	if err == nil {
		err = repo.DeleteBranch(ctx, b.Branch)
	}
	if err != nil {
		notes = append(notes, fmt.Sprintf("%s is kept: %v", b.Dir, err))
	}
	return notes
}

// ByHand finds the commit in which somebody has put an item's verified content on its target, or gives nil.
func ByHand(ctx context.Context, w flow.World, it *flow.Item) (*event.Landed, error) {
	const mostPaths, mostCommits = 100, 50
	dir, v := w.Dir(it), it.LastVerified()
	if !w.IsVerified(it) || len(v.Files) == 0 || !w.IsCheckout(dir) {
		return nil, nil
	}
	repo := git.Repo{Dir: w.Abs(dir)}
	head, err := repo.Head(ctx)
	if b := it.Branched(); b != nil {
		head, err = repo.BranchHead(ctx, b.Target)
	}
	if err != nil || head == "" {
		return nil, err
	}
	paths, from := flow.Paths(v.Files), git.OID(v.Head)
	commits, err := repo.Log(ctx, from, head, paths[:min(len(paths), mostPaths)]...)
	if err != nil && !repo.Lost(ctx, from) {
		return nil, err
	}
	candidates := lists.Map(commits[:min(len(commits), mostCommits)], func(c git.Commit) git.OID { return c.ID })
	slices.Reverse(candidates)
	if it.Kind == view.Feature {
		if merged, _ := repo.IsAncestor(ctx, from, head); merged {
			candidates = []git.OID{from}
		}
	}
	for _, commit := range append(candidates, head) {
		files, err := repo.Lookup(ctx, commit, paths)
		if err != nil {
			return nil, err
		}
		if slices.Equal(lists.Map(files, stored), v.Files) {
			// A reopened task that needed no change is back where gd itself had committed it.
			byGD := it.IsTask() && len(commits) == 0 && len(it.CommittedPaths()) > 0
			return &event.Landed{Commit: event.OID(commit), Target: w.Target(it), ByHand: !byGD}, nil
		}
	}
	commit, err := mergedByOthers(ctx, repo, it, head)
	if commit == "" {
		return nil, err
	}
	return &event.Landed{Commit: event.OID(commit), Target: w.Target(it), ByHand: true}, err
}
