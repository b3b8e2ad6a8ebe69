package gh

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A PRState is GitHub's word for where a pull request stands.
type PRState string

// The states of a pull request.
const (
	Open   PRState = "OPEN"
	Closed PRState = "CLOSED"
	Merged PRState = "MERGED"
)

// A PR is a pull request.
type PR struct {
	Number int
	URL    string
	State  PRState
	// Base is the target branch.
	Base string
	// Head and MergeCommit are full SHAs. MergeCommit is "" until the merge.
	Head, MergeCommit string
}

// A PRRequest asks to merge the pushed branch Head into Base.
type PRRequest struct{ Head, Base, Title, Body string }

// OpenPR opens a pull request, or gives the one that is already open for these branches.
func (c Client) OpenPR(ctx context.Context, req PRRequest) (PR, error) {
	if req.Head == "" || req.Base == "" {
		return PR{}, errors.New("a pull request needs both its branches") // gh would guess them
	}
	pr, err := c.ViewBranchPR(ctx, req.Head)
	if err == nil && pr.State == Open && pr.Base == req.Base {
		return pr, nil
	}
	if err != nil && !errors.Is(err, NoPR) {
		return PR{}, err
	}
	url, err := c.run(ctx, req.Body, "pr", "create", c.repo.flag(), "--head="+c.head(req.Head), "--base="+req.Base, "--title="+req.Title, "--body-file=-")
	if err != nil {
		return PR{}, err
	}
	return c.ViewPR(ctx, strings.TrimSpace(string(url)))
}

// ViewBranchPR reads the pull request of a pushed branch. Of several, it takes the open one, else the newest.
func (c Client) ViewBranchPR(ctx context.Context, branch string) (PR, error) {
	return c.ViewPR(ctx, c.head(branch))
}

// ViewPR reads a pull request by number or URL.
func (c Client) ViewPR(ctx context.Context, which string) (PR, error) {
	if which == "" {
		return PR{}, errors.New("no pull request was named") // gh would take the current branch's
	}
	view, err := runJSON[struct {
		Number                       int
		State                        PRState
		URL, BaseRefName, HeadRefOID string
		MergeCommit                  struct{ OID string }
	}](ctx, c, "pr", "view", c.repo.flag(), "--json=number,url,state,baseRefName,headRefOid,mergeCommit", "--", which)
	return PR{view.Number, view.URL, view.State, view.BaseRefName, view.HeadRefOID, view.MergeCommit.OID}, err
}

// MergePR merges a pull request only if its head is this commit, by the method that GitHub's own button would offer the
// user. It succeeds only on reading back that this head is merged, so it is safe to run twice. With the error Queued,
// HeadMoved, MergedElsewhere or NotMerged, it returns the pull request as it stands.
func (c Client) MergePR(ctx context.Context, number int, head string) (PR, error) {
	if err := checkSHA(head); err != nil {
		return PR{}, err
	}
	which := strconv.Itoa(number)
	pr, err := c.ViewPR(ctx, which)
	if err != nil {
		return pr, err
	}
	var mergeErr error
	if pr.State == Open && pr.Head == head {
		repo, err := runJSON[struct{ ViewerDefaultMergeMethod string }](ctx, c, "repo", "view", c.repo.String(), "--json=viewerDefaultMergeMethod")
		if err != nil {
			return pr, err
		}
		_, mergeErr = c.run(ctx, "", "pr", "merge", which, c.repo.flag(), "--"+strings.ToLower(repo.ViewerDefaultMergeMethod), "--match-head-commit="+head)
		if pr, err = c.ViewPR(ctx, which); err != nil {
			return pr, errors.Join(mergeErr, err)
		}
	}
	return pr, mergeOutcome(pr, head, mergeErr)
}

// mergeOutcome trusts the state that was read back more than gh's error, because a merge can succeed while its reply is
// lost.
func mergeOutcome(pr PR, head string, mergeErr error) error {
	name := fmt.Sprintf("pull request #%d", pr.Number)
	_, explained := errors.AsType[*Error](mergeErr)
	switch {
	case pr.State == Merged && pr.Head == head:
		return nil
	case pr.State == Merged:
		return &Error{MergedElsewhere, name + " was merged at " + short(pr.Head) + ", not " + short(head), "review what landed: " + pr.URL}
	case pr.Head != head:
		return &Error{HeadMoved, name + " is at " + short(pr.Head) + ", not " + short(head), "take in the new commits and verify again"}
	case pr.State == Closed:
		return &Error{NotMerged, name + " is closed", "reopen it: " + pr.URL}
	case explained:
		return mergeErr
	case mergeErr != nil:
		// The lines after the first suggest --admin, which an agent must not be told to use.
		reason, _, _ := strings.Cut(mergeErr.Error(), "\n")
		return &Error{NotMerged, reason, "clear that at " + pr.URL + " and merge again"}
	}
	return &Error{Queued, name + " is queued and not merged yet", "merge again once the queue has taken it: " + pr.URL}
}
