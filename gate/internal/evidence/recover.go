package evidence

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/store"
	"github.com/gated-downshift/gd/gate/plain"
)

// Orphans lists the items that have a base under refs/gd, and a ledger in no checkout.
func Orphans(ctx context.Context, root string) ([]doc.ID, error) {
	repo := git.Repo{Dir: root}
	pins, err := repo.Pins(ctx, "")
	if err != nil {
		return nil, err
	}
	checkouts, err := repo.Checkouts(ctx)
	var ids []doc.ID
	for _, name := range lists.Filter(pins, isBasePin) {
		id, malformed := doc.ParseID(path.Dir(name))
		recorded := func(checkout string) bool { return store.Store{Root: checkout}.Has(store.LedgerFile(id)) }
		if malformed == nil && !recorded(root) && !slices.ContainsFunc(checkouts, recorded) {
			ids = lists.AppendNew(ids, id)
		}
	}
	return ids, err
}

// Recover finds in git what a repair has cut from an item's ledger: its worktree, its base, and files of its change
// that are gone. It brings back no proof, verdict or go.
func (w Work) Recover(ctx context.Context, it *flow.Item) (notes []string, err error) {
	if dir := string(store.Worktrees.In(string(it.ID))); it.Branched() == nil && w.IsCheckout(dir) && w.Branch(dir) != "" {
		b := event.Branched{Dir: dir, Branch: w.Branch(dir), Target: w.Branch(flow.Main)}
		if err := w.write(it, b); err != nil {
			return nil, err
		}
		notes = append(notes, fmt.Sprintf("found its worktree, to land on %s", b.Target))
	}
	dir := w.Dir(it)
	if base := it.Base(); base != nil && base.Dir == dir || !it.Plan.OK() || !w.IsCheckout(dir) {
		return notes, nil
	}
	repo, plan := w.repo(dir), it.Plan.Value
	head, err := startCommit(ctx, repo, it)
	if err != nil {
		return notes, err
	}
	pinned, err := w.earliestBase(ctx, it, head)
	if err != nil || pinned == "" {
		return notes, err
	}
	put, err := w.putBackLost(ctx, it, pinned)
	if len(put) > 0 {
		notes = append(notes, "put back "+plain.Join(put, ", "))
	}
	if err != nil {
		return notes, err
	}
	// Which commit the snapshot stood on is lost, so only the plan's own files are taken from it.
	now, err := repo.Snapshot(ctx)
	if err != nil {
		return notes, err
	}
	changes, err := repo.Diff(ctx, pinned, now)
	if err != nil {
		return notes, err
	}
	tree, err := repo.Overlay(ctx, now, lists.Map(covered(plan, changes), olds))
	if err == nil {
		err = Pin(ctx, w.World, it.ID, event.OID(tree))
	}
	if err != nil {
		return notes, err
	}
	base := event.Base{Dir: dir, Tree: event.OID(tree), Head: event.OID(head)}
	var found event.Data = event.Inherited{From: it.ID, Base: base, Manifest: plan.Manifest}
	if it.Base() != nil {
		found = event.Rebased{Base: base}
	}
	return append(notes, "found its base under refs/gd, so its work so far counts"), w.write(it, found)
}

func covered(plan doc.Plan, changes []git.Change) []git.Change {
	return lists.Filter(changes, func(c git.Change) bool { return plan.Covers(c.Path()) })
}

// earliestBase picks, of the snapshots that a plan's executors started from, the one with the least of its work. A
// task's work may be committed, so its snapshots are compared with where its feature began.
func (w Work) earliestBase(ctx context.Context, it *flow.Item, head git.OID) (base git.OID, err error) {
	repo := w.repo(w.Dir(it))
	if it.IsTask() {
		if head, err = startCommit(ctx, repo, w.Owner(it)); err != nil {
			return "", err
		}
	}
	pins, err := repo.Pins(ctx, string(it.ID))
	least := 0
	for _, name := range lists.Filter(pins, isBasePin) {
		changes, err := repo.Diff(ctx, head, git.OID("refs/gd/"+name))
		if err != nil {
			return "", err
		}
		if n := len(covered(it.Plan.Value, changes)); base == "" || n < least {
			base, least = git.OID("refs/gd/"+name), n
		}
	}
	return base, err
}

// putBackLost writes the files that the plan had made when gd last saw them, and that are gone.
func (w Work) putBackLost(ctx context.Context, it *flow.Item, base git.OID) ([]string, error) {
	repo := w.repo(w.Dir(it))
	work, _ := repo.Resolve(ctx, strings.Join([]string{"refs/gd", string(it.ID), workPin}, "/"))
	if work == "" {
		return nil, nil
	}
	changes, err := repo.Diff(ctx, base, work)
	lost := lists.Filter(covered(it.Plan.Value, changes), func(c git.Change) bool {
		_, missing := os.Lstat(filepath.Join(repo.Dir, c.Path()))
		return c.Old.Blob == "" && missing != nil
	})
	if err != nil {
		return nil, err
	}
	return lists.Map(lost, git.Change.Path), repo.Restore(ctx, lists.Map(lost, news), nil, "")
}
