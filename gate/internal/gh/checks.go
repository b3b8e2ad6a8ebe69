package gh

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

// Checks judges a commit by all that GitHub has on it: the newest run of each workflow and event, and the checks and
// statuses of other services. If the commit is to be merged into a branch, target names that, and each check that it
// requires must have reported. It asks by SHA because `gh pr checks` names none and may describe the previous push.
func (c Client) Checks(ctx context.Context, sha, target string) (Status, error) {
	return c.status(ctx, sha, target, func(listedRun) bool { return true })
}

// ChecksOfPush is Checks for a commit that is on its target already. It leaves out the runs that only found the commit
// at the head of the branch, such as a nightly one.
func (c Client) ChecksOfPush(ctx context.Context, sha string) (Status, error) {
	return c.status(ctx, sha, "", func(run listedRun) bool {
		return slices.Contains([]string{"push", "pull_request", "merge_group"}, run.Event)
	})
}

func (c Client) status(ctx context.Context, sha, target string, counts func(listedRun) bool) (Status, error) {
	if err := checkSHA(sha); err != nil {
		return Status{}, err
	}
	listed, err := c.listRuns(ctx, sha)
	if err != nil {
		return Status{}, err
	}
	reported, required, err := c.listChecks(ctx, sha, target)
	if err != nil {
		return Status{}, err
	}
	status := judge(append(newest(lists.Filter(listed, counts), sha), besideRuns(reported, required)...), len(listed) >= runLimit)
	status.Summary = "GitHub on " + short(sha) + ": " + status.Summary
	return status, nil
}

// checksQuery has one pageInfo, because gh pages by the first that it finds. refUpdateRule is the part of branch
// protection that GitHub shows to those who are not administrators.
const checksQuery = `query($owner: String!, $name: String!, $sha: GitObjectID!, $target: String!, $endCursor: String) {
  repository(owner: $owner, name: $name) {
    object(oid: $sha) { ... on Commit { statusCheckRollup { contexts(first: 100, after: $endCursor) {
      nodes {
        ... on CheckRun {
          databaseId name status conclusion title detailsUrl
          checkSuite { app { slug } workflowRun { event workflow { name } } }
        }
        ... on StatusContext { context state description targetUrl }
      }
      pageInfo { hasNextPage endCursor }
    } } } }
    ref(qualifiedName: $target) {
      refUpdateRule { requiredStatusCheckContexts }
      rules(first: 100) {
        totalCount
        nodes { parameters { ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } }
      }
    }
  }
}`

type checksPage struct {
	Data struct {
		Repository struct {
			Object struct {
				StatusCheckRollup struct{ Contexts struct{ Nodes []check } }
			}
			Ref struct {
				RefUpdateRule struct{ RequiredStatusCheckContexts []string }
				Rules         struct {
					TotalCount int
					Nodes      []struct {
						Parameters struct{ RequiredStatusChecks []struct{ Context string } }
					}
				}
			}
		}
	}
}

// A check is a check run, which has a Name, or a commit status, which has a Context.
type check struct {
	DatabaseID                                  int64
	Name, Status, Conclusion, Title, DetailsURL string
	CheckSuite                                  suite

	Context, State, Description, TargetURL string
}

type suite struct {
	App         struct{ Slug string }
	WorkflowRun struct {
		Event    string
		Workflow struct{ Name string }
	}
}

func (c Client) listChecks(ctx context.Context, sha, target string) (reported []check, required []string, err error) {
	pages, err := runJSON[[]checksPage](ctx, c, c.graphQL(checksQuery,
		"--raw-field=sha="+sha, "--raw-field=target=refs/heads/"+target, "--paginate", "--slurp")...)
	for _, page := range pages {
		repo := page.Data.Repository
		reported = append(reported, repo.Object.StatusCheckRollup.Contexts.Nodes...)
		if rules := repo.Ref.Rules; len(rules.Nodes) < rules.TotalCount {
			return nil, nil, &Error{Truncated, fmt.Sprintf("only %d of the %d rules on %s were read", len(rules.Nodes), rules.TotalCount, target), "see on GitHub that its required checks have passed"}
		}
		required = lists.AppendNew(required, repo.Ref.RefUpdateRule.RequiredStatusCheckContexts...)
		for _, rule := range repo.Ref.Rules.Nodes {
			for _, check := range rule.Parameters.RequiredStatusChecks {
				required = lists.AppendNew(required, check.Context)
			}
		}
	}
	return reported, required, err
}

// besideRuns gives the checks that count beside the workflows' runs, with an unfinished one for each that is required
// and missing. A job counts only if it is required: its run speaks for it, and may allow it to fail.
func besideRuns(reported []check, required []string) (runs []Run) {
	slices.SortStableFunc(reported, func(a, b check) int { return cmp.Compare(b.DatabaseID, a.DatabaseID) })
	type series struct {
		name  string
		suite suite
	}
	seen := map[series]bool{}
	for _, c := range reported {
		run := c.asRun()
		key := series{run.Name, c.CheckSuite}
		if isJob := c.CheckSuite.WorkflowRun.Event != ""; !seen[key] && (!isJob || slices.Contains(required, run.Name)) {
			runs = append(runs, run)
		}
		seen[key] = true
	}
	for _, name := range required {
		if !slices.ContainsFunc(runs, func(run Run) bool { return run.Name == name }) {
			runs = append(runs, Run{Name: name + " (required, and not started)"})
		}
	}
	return runs
}

func (c check) asRun() Run {
	run := Run{Name: cmp.Or(c.Name, c.Context), URL: cmp.Or(c.DetailsURL, c.TargetURL), Says: cmp.Or(c.Title, c.Description)}
	switch {
	case c.Status == "COMPLETED":
		run.Conclusion = strings.ToLower(c.Conclusion)
	case c.State == "ERROR":
		run.Conclusion = "failure"
	case c.State != "PENDING" && c.State != "EXPECTED":
		run.Conclusion = strings.ToLower(c.State)
	}
	return run
}
