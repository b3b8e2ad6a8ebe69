package evidence

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// receiptsOf makes the receipts that go into an item's commit: a plan's own, and its feature's.
func (w Work) receiptsOf(it *flow.Item) (all []receipt.Receipt) {
	owner := w.Owner(it)
	if it.Kind == view.Plan {
		all = append(all, receipt.ForPlan(w.World, it, w.Prices()))
	}
	if owner.Kind == view.Feature {
		plans := lists.Filter(w.Plans(owner), func(p *flow.Item) bool { return p.ID != it.ID && !isCanceled(p) })
		if it != owner {
			plans = append(plans, it)
		}
		all = append(all, receipt.ForFeature(w.World, owner, plans, w.Prices()))
	}
	return all
}

func isCanceled(it *flow.Item) bool { return event.Last[event.Canceled](it.Log) != nil }

// receipts gives what a commit on head tells other clones. They are never the reason for a commit, since a feature's
// merge go binds to its branch's head.
func (w Work) receipts(ctx context.Context, it *flow.Item, head git.OID) (all []document, err error) {
	if !receipt.Lands(w.World, it) {
		return nil, nil
	}
	repo := w.repo(w.Dir(it))
	for _, r := range w.receiptsOf(it) {
		before, err := repo.Lookup(ctx, cmp.Or(git.OID(it.LastVerified().From), head), lists.Map(r.Files, func(f receipt.File) string { return f.Path }))
		if err != nil {
			return nil, err
		}
		for i, f := range before {
			r.Files[i].Before = event.OID(f.Blob)
		}
		text, err := receipt.Encode(r)
		if err != nil {
			return nil, err
		}
		all = append(all, document{receipt.Path(r.ID), text})
	}
	if record := receipt.Fixed(w.World, it); record != nil {
		text, err := receipt.Encode(*record)
		if err != nil {
			return nil, err
		}
		all = append(all, document{record.Path(), text})
	}
	for i, d := range all { // a commit hook may have laid it out anew
		if text, _ := os.ReadFile(filepath.Join(repo.Dir, d.name)); bytes.Equal(doc.Pretty(text), doc.Pretty(d.text)) {
			all[i].text = text
		}
	}
	return all, nil
}

// writeReceipts stores them, and puts them on the disk, where commit hooks look for them.
func (w Work) writeReceipts(ctx context.Context, it *flow.Item, head git.OID) ([]git.File, error) {
	repo := w.repo(w.Dir(it))
	all, err := w.receipts(ctx, it, head)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	files, errFiles := w.store(ctx, repo, all)
	gone, errGone := w.withdrawn(ctx, it, head)
	if err := cmp.Or(errFiles, errGone); err != nil {
		return nil, err
	}
	files = append(files, gone...)
	return files, copyOut(ctx, repo, head, files)
}

// withdrawn lists the receipts that a canceled task's checkpoints have left on its feature's branch, as absent files.
func (w Work) withdrawn(ctx context.Context, it *flow.Item, head git.OID) (gone []git.File, err error) {
	feature := w.Owner(it)
	if feature.Kind != view.Feature {
		return nil, nil
	}
	err = w.repo(w.Dir(it)).ReadBlobs(ctx, []git.OID{head + ":" + git.OID(receipt.Path(feature.ID))}, func(_ int, data []byte) {
		if r, unreadable := receipt.Parse(feature.ID, data); unreadable == nil {
			for _, task := range lists.Filter(r.Tasks, func(t receipt.Task) bool { return isCanceled(w.Item(t.Plan)) }) {
				gone = append(gone, git.File{Path: receipt.Path(task.Plan)})
			}
		}
	})
	return gone, err
}

// fetchPatience is how long a landing waits for the remote to say what has landed there.
const fetchPatience = 10 * time.Second

// idIsFree refuses an item whose id somebody else has landed or pushed. It asks the remote about the target first,
// since a landing that is not pushed would else meet the other only in a conflict. Work goes on without a network.
func (w Work) idIsFree(ctx context.Context, it *flow.Item) (Result, error) {
	repo, target := w.repo(flow.Main), w.Target(it)
	branches, err := repo.RemoteBranches(ctx)
	if err != nil || !w.Settings.WritesReceipts() {
		return Result{}, err
	}
	var result Result
	if slices.Contains(branches, w.Remote()+"/"+target) && !it.IsTask() {
		patience, cancel := context.WithTimeout(ctx, fetchPatience)
		defer cancel()
		if _, err := repo.Fetch(patience, w.Remote(), target); err != nil {
			result.Notes = []string{fmt.Sprintf("%s could not be reached, so somebody else may have taken the id %s there", w.Remote(), it.ID)}
		}
	}
	for _, own := range slices.Compact([]*flow.Item{w.Owner(it), it}) {
		where, err := TakenOn(ctx, repo, own, append(branches, cmp.Or(target, "HEAD")))
		if err != nil || where != "" {
			return refused(rule.IDDuplicate.At("", fmt.Sprintf("%s has the receipt of another change called %s", where, own.ID),
				fmt.Sprintf("a person runs `gd cancel %s --restore`, which keeps its work under refs/gd; then rename its documents and their \"id\", as to %s, and run `gd next`",
					own.ID, w.FreeID(string(own.ID), "b")))), err
		}
	}
	return result, nil
}

// TakenOn names one of some branches that holds the receipt of another item with this one's id, or is empty.
func TakenOn(ctx context.Context, repo git.Repo, it *flow.Item, branches []string) (where string, err error) {
	names := lists.Map(branches, func(branch string) git.OID { return git.OID(branch + ":" + receipt.Path(it.ID)) })
	err = repo.ReadBlobs(ctx, names, func(i int, data []byte) {
		if r, unreadable := receipt.Parse(it.ID, data); unreadable != nil || !r.IsOf(it) {
			where = branches[i]
		}
	})
	return where, err
}

// mergedByOthers finds the commit that brought the receipt on an item's branch to its target, or is empty. That shows a
// landing whose files a rebase or a merge has changed.
func mergedByOthers(ctx context.Context, repo git.Repo, it *flow.Item, target git.OID) (git.OID, error) {
	paths := []string{receipt.Path(it.ID)}
	own := git.OID(verifiedCommit(it))
	if own == "" || it.Branched() == nil {
		return "", nil
	}
	theirs, err := repo.Lookup(ctx, target, paths)
	if err != nil || theirs[0].Blob == "" {
		return "", err
	}
	if same, err := holds(ctx, repo, own, theirs); err != nil || !same {
		return "", err
	}
	commits, err := repo.Log(ctx, "", target, paths...)
	if len(commits) == 0 {
		return "", err
	}
	return commits[0].ID, err
}
