package mockhub

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A PR is a pull request. Its number is its place in Hub.PRs, counted from 1.
type PR struct {
	// Head and Base are branches of Hub.Remote. A Head that starts with "me:" is one of Hub.Fork.
	Head, Base, Title, Body string
	// State is OPEN, CLOSED or MERGED.
	State       string
	MergeCommit string
	// Queued says that it is in the merge queue, and AutoMerge that it waits to enter it.
	Queued, AutoMerge bool

	number     int
	mergedHead string
}

// PRs lists the pull requests, oldest first.
func (h *Hub) PRs() []PR {
	h.mu.Lock()
	defer h.mu.Unlock()
	var all []PR
	for _, pr := range h.prs {
		all = append(all, *pr)
	}
	return all
}

// Merge merges a pull request at whatever its head is, as the merge queue or a colleague would.
func (h *Hub) Merge(number int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.merge(h.prs[number-1])
}

// Close closes a pull request unmerged.
func (h *Hub) Close(number int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.prs[number-1].State = "CLOSED"
}

func (h *Hub) tip(branch string) string {
	ref := "refs/heads/" + branch
	if name, forked := strings.CutPrefix(branch, "me:"); forked {
		ref = "refs/forks/" + name
		_, _ = h.git("fetch", h.Fork, "+refs/heads/"+name+":"+ref)
	}
	sha, _ := h.git("rev-parse", "--verify", ref)
	return sha
}

func (h *Hub) describePR(pr *PR) object {
	node := object{
		"id": strconv.Itoa(pr.number), "number": pr.number, "url": fmt.Sprint(repoURL, "/pull/", pr.number),
		"state": pr.State, "title": pr.Title, "body": pr.Body, "headRefName": pr.Head, "baseRefName": pr.Base,
		"headRefOid": h.tip(pr.Head), "headRepositoryOwner": object{"login": "o"},
		"mergeStateStatus": "CLEAN", "isMergeQueueEnabled": h.faults.MergeQueue, "isInMergeQueue": pr.Queued,
	}
	if name, forked := strings.CutPrefix(pr.Head, "me:"); forked {
		node["headRefName"], node["isCrossRepository"], node["headRepositoryOwner"] = name, true, object{"login": "me"}
	}
	if pr.AutoMerge {
		node["autoMergeRequest"] = object{"enabledAt": when}
	}
	if h.faults.MergeBlocked {
		node["mergeStateStatus"] = "BLOCKED"
	}
	if pr.State == "MERGED" {
		node["headRefOid"], node["mergeCommit"] = pr.mergedHead, object{"oid": pr.MergeCommit}
	}
	return node
}

func (h *Hub) pullRequest(args object) any {
	n := args.number("number")
	if n < 1 || n > len(h.prs) {
		return notFound(fmt.Sprint("a PullRequest with the number of ", n))
	}
	return h.describePR(h.prs[n-1])
}

func (h *Hub) pullRequests(args object) any {
	states, _ := args["states"].([]any)
	var nodes []object
	for _, pr := range slices.Backward(h.prs) {
		if strings.TrimPrefix(pr.Head, "me:") == args.text("headRefName") && (states == nil || slices.Contains(states, any(pr.State))) {
			nodes = append(nodes, h.describePR(pr))
		}
	}
	return connection(nodes, 0)
}

func (h *Hub) createPR(args object) any {
	in := args.input()
	pr := &PR{
		Head: in.text("headRefName"), Base: in.text("baseRefName"), Title: in.text("title"), Body: in.text("body"),
		State: "OPEN", number: len(h.prs) + 1,
	}
	if ahead, err := h.git("rev-list", h.tip(pr.Base)+".."+h.tip(pr.Head)); err != nil || ahead == "" {
		return unprocessable("No commits between " + pr.Base + " and " + pr.Head)
	}
	h.prs = append(h.prs, pr)
	return object{"pullRequest": h.describePR(pr)}
}

// inputPR is the pull request whose id a mutation's input has in a field.
func (h *Hub) inputPR(args object, field string) *PR {
	n, _ := strconv.Atoi(args.input().text(field))
	return h.prs[n-1]
}

func (h *Hub) enqueue(args object) any {
	pr := h.inputPR(args, "pullRequestId")
	pr.Queued, pr.AutoMerge = !h.faults.QueueWaits, h.faults.QueueWaits
	return object{}
}

func (h *Hub) disableAutoMerge(args object) any {
	h.inputPR(args, "pullRequestId").AutoMerge = false
	return object{}
}

func (h *Hub) dequeue(args object) any {
	h.inputPR(args, "id").Queued = h.faults.QueueStuck
	return object{}
}

func (h *Hub) mergePR(args object) any {
	in, pr := args.input(), h.inputPR(args, "pullRequestId")
	// Stricter than GitHub, which takes a merge that names no head: gd must never send one.
	if in.text("expectedHeadOid") != h.tip(pr.Head) {
		return unprocessable("The head branch is not at the expected commit")
	}
	if in.text("mergeMethod") != h.mergeMethod() {
		return unprocessable("That merge method is not allowed on this repository")
	}
	if err := h.merge(pr); err != nil {
		return unprocessable("Pull Request is not mergeable: " + err.Error())
	}
	if h.faults.MergeAnswerLost {
		return problem{Message: "Something went wrong while executing your query"}
	}
	return object{}
}

func (h *Hub) merge(pr *PR) error {
	base, head := h.tip(pr.Base), h.tip(pr.Head)
	tree, err := h.git("merge-tree", "--write-tree", base, head)
	if err != nil {
		return err
	}
	args := []string{"commit-tree", tree, "-m", fmt.Sprintf("%s (#%d)", pr.Title, pr.number), "-p", base}
	if h.mergeMethod() == "MERGE" {
		args = append(args, "-p", head)
	}
	commit, err := h.git(args...)
	if err != nil {
		return err
	}
	if _, err := h.git("update-ref", "refs/heads/"+pr.Base, commit, base); err != nil {
		return err
	}
	pr.State, pr.MergeCommit, pr.mergedHead = "MERGED", commit, head
	pr.Queued, pr.AutoMerge = false, false
	return nil
}
