package mockhub

import (
	"cmp"
	"strings"
)

// A Check is what a job or another service has reported on a commit.
type Check struct {
	Name string
	// Result is a check run's conclusion or a status's state, in GitHub's capitals. It is "" until there is one.
	Result string
	// Status makes it a commit status, and Workflow a job of GitHub Actions.
	Status   bool
	Workflow string
	Says     string
}

type checks struct {
	bySHA map[string][]Check
	// Main requires these, by branch protection and by a ruleset.
	protected, ruled []string
}

// SetChecks gives a commit its checks, oldest first.
func (h *Hub) SetChecks(sha string, list ...Check) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.checks.bySHA == nil {
		h.checks.bySHA = map[string][]Check{}
	}
	h.checks.bySHA[sha] = list
}

// Require names the checks that main requires, by branch protection and by a ruleset.
func (h *Hub) Require(protected, ruled []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.checks.protected, h.checks.ruled = protected, ruled
}

func (h *Hub) commit(args object) any {
	var nodes []object
	for i, c := range h.checks.bySHA[args.text("oid")] {
		nodes = append(nodes, c.describe(i+1))
	}
	if nodes == nil {
		return object{"__typename": "Commit"}
	}
	return object{"__typename": "Commit", "statusCheckRollup": object{"contexts": connection(nodes, 0)}}
}

func (c Check) describe(id int) object {
	link := "http://ci.localhost/" + strings.ToLower(c.Name)
	if c.Status {
		return object{"__typename": "StatusContext", "context": c.Name, "state": cmp.Or(c.Result, "PENDING"), "description": c.Says, "targetUrl": link}
	}
	suite := object{"app": object{"slug": "other-ci"}}
	if c.Workflow != "" {
		suite = object{"app": object{"slug": "github-actions"}, "workflowRun": object{"event": "push", "workflow": object{"name": c.Workflow}}}
	}
	node := object{"__typename": "CheckRun", "databaseId": id, "name": c.Name, "status": "IN_PROGRESS", "title": c.Says, "detailsUrl": link, "checkSuite": suite}
	if c.Result != "" {
		node["status"], node["conclusion"] = "COMPLETED", c.Result
	}
	return node
}

func (h *Hub) ref(args object) any {
	if args.text("qualifiedName") != "refs/heads/main" {
		return nil
	}
	var rules []object
	for _, name := range h.checks.ruled {
		rules = append(rules, object{"parameters": object{"__typename": "RequiredStatusChecksParameters", "requiredStatusChecks": []object{{"context": name}}}})
	}
	return object{"refUpdateRule": object{"requiredStatusCheckContexts": h.checks.protected}, "rules": connection(rules, 0)}
}
