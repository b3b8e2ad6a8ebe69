package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/plain"
)

// The functions in this file deal with a plan's work that has gone from the disk since gd last saw it.

// pinnedWork gives one of a plan's snapshots, if there is one, and the plan's change in it.
func (w Work) pinnedWork(ctx context.Context, it *flow.Item, base git.OID, pin string) (git.OID, []git.Change, error) {
	repo := w.repo(flow.Main)
	work, _ := repo.Resolve(ctx, "refs/gd/"+string(it.ID)+"/"+pin)
	if work == "" {
		return "", nil, nil
	}
	changes, err := repo.Diff(ctx, base, work)
	return work, covered(it.Plan.Value, changes), err
}

// putBackLost makes a plan's change again in those of its files that are back as its base had them.
func (w Work) putBackLost(ctx context.Context, it *flow.Item, dir string, base git.OID) (notes []string, err error) {
	_, changes, err := w.pinnedWork(ctx, it, base, workPin)
	if err != nil {
		return nil, err
	}
	repo := w.repo(dir)
	changed, err := repo.Differing(ctx, lists.Map(changes, olds))
	lost := lists.Filter(changes, func(c git.Change) bool {
		return !slices.ContainsFunc(changed, func(f git.File) bool { return f.Path == c.Path() })
	})
	if err != nil || len(lost) == 0 {
		return nil, err
	}
	if err := repo.Restore(ctx, lists.Map(lost, news), lists.Map(lost, olds), ""); err != nil {
		return nil, err
	}
	return []string{"put back " + plain.Join(lists.Map(lost, git.Change.Path), ", ")}, nil
}

// refill puts back the work of the plans that lived in a worktree which has had to be made again.
func (w Work) refill(ctx context.Context, it *flow.Item, dir string) (notes []string, err error) {
	for _, plan := range append(w.Neighbours(it), it) {
		if base := plan.Base(); base != nil && base.Dir == dir {
			put, err := w.putBackLost(ctx, plan, dir, git.OID(base.Tree))
			if notes = append(notes, put...); err != nil {
				return notes, err
			}
		}
	}
	return notes, nil
}

// keepUndone comes before a survey's snapshot takes the place of the last. If the plan's whole change has gone in
// between, as after `git reset --hard`, that last one is kept until the item ends.
func (w Work) keepUndone(ctx context.Context, it *flow.Item, s survey) (notes []string, err error) {
	if len(s.own) > 0 {
		return nil, nil
	}
	for _, pin := range []string{workPin, undonePin} {
		work, changes, err := w.pinnedWork(ctx, it, git.OID(it.Base().Tree), pin)
		if err != nil {
			return nil, err
		}
		if len(changes) > 0 {
			name, paths := string(it.ID)+"/"+undonePin, lists.Map(lists.Map(changes, git.Change.Path), flow.Quoted)
			return []string{fmt.Sprintf("its work has gone since gd last saw it; to have it back, run `git -C %s --literal-pathspecs restore --source refs/gd/%s -- %s`",
				flow.Quoted(s.repo.Dir), name, strings.Join(paths, " "))}, s.repo.Pin(ctx, name, work)
		}
	}
	return nil, nil
}
