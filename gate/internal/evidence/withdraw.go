package evidence

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gated-downshift/gd/gate/internal/event"
	"github.com/gated-downshift/gd/gate/internal/flow"
	"github.com/gated-downshift/gd/gate/internal/gh"
	"github.com/gated-downshift/gd/gate/internal/pushed"
)

// Withdraw keeps GitHub from merging the pull request of an item that must not land, and says where that stands.
// It leaves the pull request open. If GitHub cannot be asked, the note says what the person has to do.
func (w Work) Withdraw(ctx context.Context, it *flow.Item) []string {
	if !pushed.MayHavePullRequest(w.World, it) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var pr gh.PR
	queued := false
	hub, err := w.hub(ctx, w.Remote())
	if err == nil {
		pr, err = hub.ViewBranchPR(ctx, it.BranchName())
	}
	if err == nil && pr.State == gh.Open {
		queued, err = hub.Dequeue(ctx, pr)
	}
	switch {
	case errors.Is(err, gh.NoPR):
	case err != nil:
		return []string{fmt.Sprintf("GitHub may still merge %s, so close its pull request there: %v", it.BranchName(), err)}
	case queued:
		return []string{"took " + pr.URL + " out of the merge queue; it is still open"}
	case pr.State == gh.Open:
		return []string{pr.URL + " is still open, and is in no merge queue"}
	case pr.State == gh.Merged && event.OID(pr.Head) == verifiedCommit(it):
		return []string{fmt.Sprintf("%s has been merged already, as %s: revert it there if it must not stay", pr.URL, event.OID(pr.MergeCommit).Short())}
	}
	return nil
}
