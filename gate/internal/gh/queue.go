package gh

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

// A queueState says whether GitHub will merge a pull request by itself.
type queueState struct {
	ID             string
	State          PRState
	IsInMergeQueue bool
	// AutoMergeRequest is set while the pull request waits to enter the queue, or to be merged without one.
	AutoMergeRequest *struct{}
}

func (q queueState) willMerge() bool {
	return q.State == Open && (q.IsInMergeQueue || q.AutoMergeRequest != nil)
}

func (c Client) queueState(ctx context.Context, number int) (queueState, error) {
	const query = `query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
  pullRequest(number: $number) { id state isInMergeQueue autoMergeRequest { enabledAt } }
} }`
	answer, err := runJSON[struct {
		Data struct {
			Repository struct{ PullRequest queueState }
		}
	}](ctx, c, c.graphQL(query, "--field=number="+strconv.Itoa(number))...)
	return answer.Data.Repository.PullRequest, err
}

// Dequeue keeps GitHub from merging a pull request by itself, and reports whether it was going to. gh has no command
// for this: `gh pr merge --disable-auto` exits 0 and leaves a queued one in the queue.
func (c Client) Dequeue(ctx context.Context, pr PR) (wasQueued bool, err error) {
	was, err := c.queueState(ctx, pr.Number)
	if err != nil || !was.willMerge() {
		return false, err
	}
	var refused error
	change := func(mutation string) {
		_, err := c.run(ctx, "", "api", "graphql", "--hostname="+c.repo.Host, "--raw-field=id="+was.ID,
			"--raw-field=query=mutation($id: ID!) { "+mutation+" { clientMutationId } }")
		refused = errors.Join(refused, err)
	}
	if was.AutoMergeRequest != nil {
		change("disablePullRequestAutoMerge(input: {pullRequestId: $id})")
	}
	if was.IsInMergeQueue {
		change("dequeuePullRequest(input: {id: $id})")
	}
	now, err := c.queueState(ctx, pr.Number)
	switch name := fmt.Sprintf("pull request #%d", pr.Number); {
	case err != nil:
		return true, err
	case now.State == Merged:
		return true, &Error{Mismatch, name + " was merged meanwhile", "revert it: " + pr.URL}
	case now.willMerge():
		return true, errors.Join(&Error{Queued, name + " is still queued", "take it out at " + pr.URL}, refused)
	}
	return true, nil
}
