package gh

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// An IssueRef is a number, or a URL, that gh takes for an issue.
type IssueRef struct{ issue, repo string }

// ParseIssue takes 12, #12, owner/repo#12 and a URL.
func ParseIssue(text string) (IssueRef, bool) {
	issueRef := regexp.MustCompile(`^(?:(?:([\w.-]+/[\w.-]+)#|#)?(\d+)|(https?://[^/\s]+/[^/\s]+/[^/\s]+/(?:issues|pull)/\d+)(?:[/?#]\S*)?)$`)
	m := issueRef.FindStringSubmatch(text)
	if m == nil {
		return IssueRef{}, false
	}
	return IssueRef{issue: m[2] + m[3], repo: m[1]}, true
}

// An Issue is one without its comments. Its State is OPEN or CLOSED.
type Issue struct{ URL, Title, Body, State string }

// Issue reads an issue. gh would give a pull request for one, which is refused.
func (c Client) Issue(ctx context.Context, ref IssueRef) (Issue, error) {
	args := []string{"issue", "view", ref.issue, "--json", "url,title,body,state"}
	if ref.repo != "" {
		args = append(args, "--repo", ref.repo)
	}
	issue, err := runJSON[Issue](ctx, c, args...)
	switch {
	case err != nil && strings.Contains(err.Error(), "Could not resolve to"):
		return Issue{}, fmt.Errorf("%w\nhint: check the number, or give the issue's URL", err)
	case err == nil && !strings.Contains(issue.URL, "/issues/"):
		return Issue{}, fmt.Errorf("%s is a pull request\nhint: name an issue", issue.URL)
	}
	return issue, err
}
