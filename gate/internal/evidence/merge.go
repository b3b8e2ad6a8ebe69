package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
)

// Merge lands what the item's go bound, and nothing else.
func (w Work) Merge(ctx context.Context, it *flow.Item) (Result, error) {
	free, err := w.idIsFree(ctx, it)
	if err != nil || len(free.Failures) > 0 {
		return unlanded(it, free), err
	}
	result, err := w.merge(ctx, it)
	result.Notes = append(result.Notes, free.Notes...)
	return unlanded(it, result), err
}

// unlanded records a refusal by git or GitHub, so that the next step is its remedy and not the same try again.
func unlanded(it *flow.Item, result Result) Result {
	if len(result.Failures) > 0 && slices.Contains([]rule.Name{rule.LandRefused.Name, rule.BaseMoved.Name, rule.Drift.Name, rule.IDDuplicate.Name}, result.Failures[0].Rule) {
		result.Writes = append(result.Writes, flow.Write{ID: it.ID, Data: event.Unlanded{Failure: result.Failures[0]}})
	}
	return result
}

func (w Work) merge(ctx context.Context, it *flow.Item) (Result, error) {
	if it.Branched() == nil {
		return w.commit(ctx, it)
	}
	if result, err := w.onBranch(ctx, it); err != nil || len(result.Failures) > 0 {
		return result, err
	}
	if w.Landing(it) == doc.LandPR {
		return w.mergePullRequest(ctx, it)
	}
	repo, target, head := w.repo(flow.Main), it.Branched().Target, git.OID(verifiedCommit(it))
	from, err := targetHead(ctx, repo, target)
	if err != nil {
		return refusalOf(rule.LandRefused, err)
	}
	if findings, err := w.exact(ctx, repo, it, from); err != nil || len(findings) > 0 {
		return refused(findings...), err
	}
	if result, err := w.askAgain(ctx, it); err != nil || len(result.Failures) > 0 {
		return result, err
	}
	if w.Landing(it) == doc.LandCommit {
		if head, err = repo.Squash(ctx, head, from, w.message(it)); err != nil {
			return refusalOf(rule.LandRefused, err)
		}
	}
	if findings, err := w.Intend(it, event.Intent{Dir: flow.Main, Land: &event.Landed{Commit: event.OID(head), Target: target}}); err != nil || len(findings) > 0 {
		return refused(findings...), err
	}
	w.Say("fast-forwarding " + target)
	moved := repo.FastForward(ctx, target, from, head)
	notes, err := w.Finish(context.WithoutCancel(ctx), it)
	if err != nil || flow.Landed(it.Log) == nil {
		return refusalOf(rule.LandRefused, cmp.Or(err, moved, errors.New(target+" did not move")))
	}
	return noted(append([]string{fmt.Sprintf("%s is now %s", target, head.Short())}, notes...)...), nil
}

// onBranch makes sure that the item's verified content is a commit on its own branch.
func (w Work) onBranch(ctx context.Context, it *flow.Item) (Result, error) {
	if verifiedCommit(it) != "" {
		return Result{}, nil
	}
	return w.commit(ctx, it)
}

// exact checks that moving the target from a commit to the item's would change the verified files and no others.
func (w Work) exact(ctx context.Context, repo git.Repo, it *flow.Item, from git.OID) ([]rule.Finding, error) {
	b, head := it.Branched(), git.OID(verifiedCommit(it))
	if follows, err := repo.IsAncestor(ctx, from, head); err != nil || !follows {
		return []rule.Finding{baseMoved(it, "", b.Target+" has moved since "+b.Branch+" left it")}, err
	}
	files := lists.Map(it.LastVerified().Files, inGit)
	unverified := func(path string) []rule.Finding {
		return []rule.Finding{rule.LandRefused.At(path, b.Branch+" holds a change to "+path+" that was not verified",
			"revert that commit on the branch, and run `gd verify "+string(it.ID)+"`")}
	}
	changes, err := repo.Diff(ctx, from, head)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(changes, func(c git.Change) bool { return !slices.Contains(files, c.New) }); i >= 0 {
		return unverified(changes[i].Path()), nil
	}
	// No diff lists .planning, so the trees are compared: only the documents and receipts of the branch's own items may
	// differ, and the ticks in a source that lies there.
	commits, err := repo.Log(ctx, from, head)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range commits {
		for _, id := range Refs(c.Message) {
			if documents := flow.DocumentsOf(id); documents != nil {
				names = slices.Concat(names, documents, []string{receipt.Path(id), receipt.FixPath(id)})
			}
		}
	}
	documents, err := repo.Lookup(ctx, head, names)
	if err != nil {
		return nil, err
	}
	all, err := repo.DiffAll(ctx, from, head)
	if err != nil {
		return nil, err
	}
	ticked := lists.Filter(all, func(c git.Change) bool { return !slices.Contains(changes, c) && w.onlyTicked(ctx, repo, it, c) })
	want, err := repo.Overlay(ctx, from, append(lists.Map(slices.Concat(changes, ticked), news), documents...))
	if err != nil {
		return nil, err
	}
	if tree, err := repo.TreeOf(ctx, head); err != nil || tree == want {
		return nil, err
	}
	return unverified(".planning"), nil
}
