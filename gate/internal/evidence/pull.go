package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/git"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/present"
	"github.com/gated-downshift/gd/gate/internal/receipt"
	"github.com/gated-downshift/gd/gate/internal/rule"
	"github.com/gated-downshift/gd/gate/internal/view"
)

// publish pushes the item's verified commit and opens its pull request. Both can be done twice.
func (w Work) publish(ctx context.Context, it *flow.Item) (gh.PR, error) {
	b, repo := it.Branched(), w.repo(flow.Main)
	head := git.OID(verifiedCommit(it))
	target, err := targetHead(ctx, repo, b.Target)
	if err != nil {
		return gh.PR{}, err
	}
	fork, err := repo.MergeBase(ctx, head, target)
	if err != nil {
		return gh.PR{}, err
	}
	remote, err := repo.Fetch(ctx, w.Remote(), b.Target)
	if err != nil {
		return gh.PR{}, err
	}
	if public, err := repo.IsAncestor(ctx, fork, remote); err != nil || !public {
		return gh.PR{}, cmp.Or[error](err, &git.Refusal{
			Reason: fmt.Sprintf("%s has commits that %s lacks, and pushing %s would publish them", b.Target, w.Remote(), b.Branch),
			Fix:    fmt.Sprintf("push %s first", b.Target),
		})
	}
	hub, err := w.hub(ctx, w.Remote())
	if err != nil {
		return gh.PR{}, err
	}
	w.Say("pushing " + b.Branch + " to " + w.Remote())
	if err := repo.Push(ctx, w.Remote(), head, b.Branch); err != nil {
		return gh.PR{}, err
	}
	return hub.OpenPR(ctx, gh.PRRequest{Head: b.Branch, Base: b.Target, Title: w.subject(it), Body: w.pullRequestBody(it)})
}

// pullRequestBody is what `gd recheck --markdown` will say, before it has proved anything.
func (w Work) pullRequestBody(it *flow.Item) string {
	const most = 60_000 // GitHub takes 65,536 characters
	all := w.receiptsOf(it)
	for _, plan := range lists.Filter(w.Plans(it), func(p *flow.Item) bool { return p != it && !isCanceled(p) }) {
		all = append(all, receipt.ForPlan(w.World, plan, w.Prices()))
	}
	changes := lists.Map(all, func(r receipt.Receipt) view.Rechecked { return present.Unchecked(&r) })
	changes[0].Claim = it.Plan.Value.Claim + it.Spec.Value.Goal
	for len(present.PullRequest(changes, len(all))) > most && len(changes) > 1 {
		changes = changes[:len(changes)-1]
	}
	return present.PullRequest(changes, len(all)) + "\n" + refsTrailer + string(it.ID) + "\n" + issueLine(it)
}

func (w Work) mergePullRequest(ctx context.Context, it *flow.Item) (Result, error) {
	b, repo, head := it.Branched(), w.repo(flow.Main), string(verifiedCommit(it))
	hub, err := w.hub(ctx, w.Remote())
	if err != nil {
		return hubRefusal(err)
	}
	pr, err := hub.ViewBranchPR(ctx, b.Branch)
	if err != nil && !errors.Is(err, gh.NoPR) {
		return hubRefusal(err)
	}
	if pr.State != gh.Merged || pr.Head != head {
		from, err := repo.Fetch(ctx, w.Remote(), b.Target)
		if err != nil {
			return hubRefusal(err)
		}
		if findings, err := w.exact(ctx, repo, it, from); err != nil || len(findings) > 0 {
			return refused(findings...), err
		}
		if pr, err = w.publish(ctx, it); err != nil {
			return hubRefusal(err)
		}
		if result, err := w.askAgain(ctx, it); err != nil || len(result.Failures) > 0 {
			return result, err
		}
		// GitHub keeps the record of this step, so the intent only marks the last moment at which the go is checked.
		if findings, err := w.Intend(it, event.Intent{Dir: flow.Main}); err != nil || len(findings) > 0 {
			return refused(findings...), err
		}
		w.Say(fmt.Sprintf("merging pull request #%d", pr.Number))
		pr, err = hub.MergePR(ctx, pr.Number, head)
		if err := cmp.Or(w.write(it, event.Settled{}), err); err != nil {
			return hubRefusal(err)
		}
	}
	notes, err := w.Arrived(ctx, it, event.Landed{Commit: event.OID(pr.MergeCommit), Target: b.Target, URL: pr.URL})
	if err != nil {
		return Result{}, err
	}
	if err := w.catchUp(ctx, b.Target); err != nil {
		notes = append(notes, fmt.Sprintf("%s is not up to date here, so pull it: %v", b.Target, err))
	}
	return noted(append([]string{"merged " + pr.URL}, notes...)...), nil
}

// catchUp fast-forwards a local branch to the remote's, unless it is there or ahead already.
func (w Work) catchUp(ctx context.Context, branch string) error {
	repo := w.repo(flow.Main)
	remote, err := repo.Fetch(ctx, w.Remote(), branch)
	if err != nil {
		return err
	}
	local, err := targetHead(ctx, repo, branch)
	if err != nil {
		return err
	}
	if has, err := repo.IsAncestor(ctx, remote, local); err != nil || has {
		return err
	}
	return repo.FastForward(ctx, branch, local, remote)
}

func hubRefusal(err error) (Result, error) {
	if no, ok := errors.AsType[*gh.Error](err); ok {
		return refused(rule.LandRefused.At("", no.Reason, no.Fix)), nil
	}
	return refusalOf(rule.LandRefused, err)
}
