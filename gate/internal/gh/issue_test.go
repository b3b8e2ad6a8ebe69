package gh

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

func TestParseIssue(t *testing.T) {
	for text, want := range map[string]IssueRef{
		"7": {issue: "7"}, "#7": {issue: "7"}, "o/r#7": {"7", "o/r"},
		"https://example.com/o/r/issues/7#issuecomment-1": {issue: "https://example.com/o/r/issues/7"},
		"specs/007": {}, "7.md": {}, "--web": {}, "https://example.com/o/r": {},
	} {
		got, ok := ParseIssue(text)
		equal(t, got, want)
		equal(t, ok, want != IssueRef{})
	}
}

func TestIssue(t *testing.T) {
	withHub(t, func(_ *mockhub.Hub, c Client) {
		issue := must(c.Issue(t.Context(), IssueRef{issue: "7"}))
		equal(t, issue, Issue{URL: issue.URL, Title: "Gift cards", Body: "Sell them.\r\nSoon.", State: "OPEN"})
		for _, ref := range []IssueRef{{issue: issue.URL}, {"7", "o/r"}} {
			equal(t, must(c.Issue(t.Context(), ref)), issue)
		}
		for number, want := range map[string]string{"8": "is a pull request", "9": "check the number"} {
			if err := errOf(c.Issue(t.Context(), IssueRef{issue: number})); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", number, err)
			}
		}
	})
}
