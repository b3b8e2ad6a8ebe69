package gate

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

// useHub leaves this process, which netns has started for one test, with the hub's environment and no other.
func useHub(t *testing.T, hub *mockhub.Hub) {
	env := hub.Env()
	os.Clearenv()
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil { // t.Setenv would bar t.Parallel
			t.Fatal(err)
		}
	}
}

// hubStory is a line that lands by pull request, in a repository with a workflow.
func hubStory(t *testing.T) (*story, *mockhub.Hub) {
	hub := mockhub.Start(t)
	s := newStory(t, `"land":"pr"`)
	useHub(t, hub)
	s.put(".github/workflows/ci.yml", "on: push\n")
	s.git("add", ".github")
	s.git("commit", "-qm", "add CI")
	s.git("remote", "add", "origin", hub.Remote)
	s.git("push", "-qf", "origin", "main")
	return s, hub
}

func TestOnlyAGreenRunOnThisCommitIsGreen(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.plan("a")
	s.review("a", approval)
	s.has(s.card(CardSpend, "a").String(), "gd/a to origin")
	s.verified("b")
	s.equal(s.git("ls-remote", "--heads", "origin", "gd/b"), "")

	s.gives(s.job(JobCI, "b"), "CI_NOT_GREEN")
	s.has(s.item("b").Summary, "pending")
	head := s.git("rev-parse", "gd/b")
	hub.SetRuns(s.git("rev-parse", "main"), mockhub.Run{Conclusion: "success"})
	for _, conclusion := range []string{"", "cancelled", "skipped", "stale"} {
		hub.SetRuns(head, mockhub.Run{Conclusion: conclusion})
		s.gives(s.job(JobCI, "b"), "CI_NOT_GREEN")
	}
	hub.SetRuns(head, mockhub.Run{Conclusion: "success"})
	hub.SetFaults(mockhub.Faults{HTTPStatus: 401})
	s.gives(s.job(JobCI, "b"), "CI_NOT_GREEN")
	hub.SetFaults(mockhub.Faults{})
	hub.SetRuns(head, mockhub.Run{Conclusion: "failure", Log: "it fails on Tuesdays"})
	s.gives(s.job(JobCI, "b"), "CI_NOT_GREEN")
	s.gives(s.job(JobMerge, "b"), "CI_NOT_GREEN")
	_, executor := s.spawn(RoleExecutor, "b")
	s.has(executor.Brief, "it fails on Tuesdays")

	s.execute("b", "b", "echo new, on any day\n")
	s.gives(s.job(JobVerify, "b"))
	hub.ScriptRuns(func(string) []mockhub.Run { return []mockhub.Run{{Conclusion: "success"}} })
	s.gives(s.job(JobCI, "b"))
	s.gives(s.answer(s.card(CardMerge, "b"), VerbGo))
	hub.SetFaults(mockhub.Faults{MergeQueue: true})
	s.gives(s.job(JobMerge, "b"), "LAND_REFUSED")
	s.ok(hub.Merge(1))
	s.gives(s.job(JobMerge, "b"))
	s.at("b", "oncall done")
	s.equal(s.get("src/b.sh"), "echo new, on any day\n")
}

func TestAPullRequestLandsOnlyOnItsTargetAsItIs(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.put("notes.md", "private\n")
	s.git("commit", "-qm", "not pushed", "notes.md")
	s.built()
	s.gives(s.job(JobVerify, "f"))
	s.has(s.job(JobCI, "f").Failures[0].Message, "would publish them")
	s.equal(s.git("ls-remote", "--heads", "origin", "gd/f"), "")
	s.git("push", "-q", "origin", "main")

	s.gives(s.job(JobCI, "f"), "CI_NOT_GREEN")
	s.later = time.Hour
	s.gives(s.job(JobCI, "f"))
	s.has(s.card(CardMerge, "f").String(), "skipped: GitHub has started no run")
	s.gives(s.answer(s.card(CardMerge, "f"), VerbGo))
	s.git("push", "-q", "origin", s.git("commit-tree", "-p", "main", "-m", "a colleague's", "main^{tree}")+":main")
	s.gives(s.job(JobMerge, "f"), "BASE_MOVED")

	hub.ScriptRuns(func(string) []mockhub.Run { return []mockhub.Run{{Conclusion: "success"}} })
	for _, kind := range []JobKind{JobRebase, JobVerify, JobCI} {
		s.gives(s.job(kind, "f"))
	}
	s.say(VerbGo, CardMerge, "f")
	s.equal(hub.PRs()[0].State, "MERGED")
	s.equal(s.git("rev-parse", "main"), hub.PRs()[0].MergeCommit)
}

func TestWithoutGhEverythingLocalStillWorks(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	s, _ := hubStory(t)
	bin := t.TempDir()
	for _, program := range []string{"git", "sh", "grep"} {
		path, err := exec.LookPath(program)
		s.ok(err)
		s.ok(os.Symlink(path, bin+"/"+program))
	}
	t.Setenv("PATH", bin)
	s.verified("a")
	s.has(s.job(JobCI, "a").Failures[0].Message, "gh")
	s.say(VerbExcuse, CardExcuse, "a")
	s.settings(`"land":"branch"`)
	s.say(VerbGo, CardSpend, "a")
	s.has(s.card(CardMerge, "a").String(), "skipped by a person")
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.get("src/a.sh"), "echo new\n")
}

// readyToMerge takes a plan to its merge go, on the word of one quick workflow, and gives its commit.
func (s *story) readyToMerge(hub *mockhub.Hub, id ID) string {
	s.Helper()
	hub.ScriptRuns(func(string) []mockhub.Run { return []mockhub.Run{{Workflow: "Labeler", Conclusion: "success"}} })
	s.gives(s.job(JobVerify, id))
	s.gives(s.job(JobCI, id))
	s.gives(s.answer(s.card(CardMerge, id), VerbGo))
	return s.git("rev-parse", "gd/"+string(id))
}

func TestThePullRequestAndItsCommitNameAnImportedIssue(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	const url = "https://example.com/o/r/issues/7"
	s, hub := hubStory(t)
	s.approved("a", `"claim":`, `"imported":{"format":"issue","from":"`+url+`","sha256":"`+strings.Repeat("0", 64)+`"},"claim":`)
	s.execute("a", "a", "echo new\n")
	head := s.readyToMerge(hub, "a")
	s.has(hub.PRs()[0].Body, "\nRefs: a\nGD-Issue: "+url+"\n")
	s.equal(s.git("log", "-1", "--format=%(trailers:key=GD-Issue,valueonly)", head), url)
}

func TestMergeReadsCIAgain(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.approved("a")
	s.execute("a", "a", "echo new\n")
	head := s.readyToMerge(hub, "a")

	hub.Require([]string{"jenkins"}, nil)
	s.gives(s.job(JobMerge, "a"), "CI_NOT_GREEN")
	s.has(s.item("a").Next, "gd ci a --wait")
	hub.SetChecks(head, mockhub.Check{Name: "jenkins", Status: true, Result: "SUCCESS"})
	s.gives(s.job(JobCI, "a"))
	s.at("a", "merge ready") // the go stands

	hub.SetFaults(mockhub.Faults{MergeQueue: true})
	s.gives(s.job(JobMerge, "a"), "LAND_REFUSED")
	hub.SetRuns(head, mockhub.Run{Workflow: "Labeler", Conclusion: "success"}, mockhub.Run{Workflow: "Tests", Conclusion: "failure", Log: "want 3, got 4"})
	s.gives(s.job(JobMerge, "a"), "CI_NOT_GREEN")
	if pr := hub.PRs()[0]; pr.State != "OPEN" || pr.Queued {
		t.Errorf("red work is on its way in: %+v", pr)
	}
	_, executor := s.spawn(RoleExecutor, "a")
	s.has(executor.Brief, "want 3, got 4")
}

func TestABranchThatWasPushedByHandIsReadAgainToo(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.git("remote", "rename", "origin", "github")
	s.settings(`"land":"branch"`)
	hub.Require([]string{"only on pull requests"}, nil)
	s.verified("a")
	s.gives(s.job(JobCI, "a"))
	s.git("push", "-q", "github", "gd/a")
	s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
	hub.SetChecks(s.git("rev-parse", "gd/a"), mockhub.Check{Name: "coverage"})
	s.equal(s.job(JobMerge, "a").Failures[0].Message, "GitHub on "+s.git("rev-parse", "--short=7", "gd/a")+": waiting for coverage")
	s.at("a", "ci ready")
}

func TestInAForkGdAsksWhereItFetchesAndNamesWhereItPushes(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	os.Unsetenv("GH_REPO")
	s.git("remote", "set-url", "origin", mockhub.Address("o"))
	s.git("remote", "set-url", "--push", "origin", mockhub.Address("me"))
	s.git("remote", "add", "upstream", mockhub.Address("up"))
	s.verified("a")
	s.gives(s.job(JobCI, "a"), "CI_NOT_GREEN")

	// After a rebase, gd has to replace what it pushed to the fork.
	s.git("push", "-q", hub.Remote, s.git("commit-tree", "-p", "main", "-m", "a colleague's", "main^{tree}")+":main")
	s.gives(s.job(JobRebase, "a"))
	head := s.readyToMerge(hub, "a")
	s.gives(s.job(JobMerge, "a"))
	s.equal(s.git("-C", hub.Fork, "rev-parse", "gd/a"), head)
	if prs := hub.PRs(); len(prs) != 1 || prs[0].Head != "me:gd/a" || prs[0].State != "MERGED" {
		t.Errorf("pull requests: %+v", prs)
	}
}

func TestCancelTakesThePullRequestOutOfTheQueue(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	for i, c := range []struct {
		id     ID
		verb   Verb
		status int
		says   string
	}{
		{"a", VerbCancel, 0, "pull/1 out of the merge queue"},
		{"b", VerbRestore, 401, "GitHub may still merge gd/b, so close its pull request there"},
	} {
		hub.SetFaults(mockhub.Faults{MergeQueue: true})
		s.approved(c.id)
		s.execute(c.id, string(c.id), "echo new\n")
		s.readyToMerge(hub, c.id)
		s.gives(s.job(JobMerge, c.id), "LAND_REFUSED")
		hub.SetFaults(mockhub.Faults{MergeQueue: true, HTTPStatus: c.status})
		card := s.card(CardCancel, c.id)
		s.has(card.String(), "merge queue")
		outcome := s.answer(card, c.verb)
		s.gives(outcome)
		s.has(strings.Join(outcome.Notes, "\n"), c.says)
		if pr := hub.PRs()[i]; pr.State != "OPEN" || pr.Queued != (c.status != 0) {
			t.Errorf("%s: %+v", c.id, pr)
		}
	}
}

func TestAPullRequestsBodyKeepsThePlansWordsAsText(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.verified("a", "It says new", `Fine.\n`+"```"+`\nCloses #1, @ann <img src=x>\nRefs: b`)
	s.gives(s.job(JobCI, "a"), "CI_NOT_GREEN")

	var outside []string
	for i, part := range strings.Split(hub.PRs()[0].Body, "\n```") {
		if i%2 == 0 {
			outside = append(outside, strings.Fields(part)...)
		}
	}
	s.has(hub.PRs()[0].Body, "Closes #1, @ann <img src=x> Refs: b")
	s.equal(strings.Join(outside, " "), "Nothing here has been proved again yet: `gd recheck` does that. ### `a` Only reported, by the author's gd: Refs: a")
}
