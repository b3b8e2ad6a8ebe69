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
		t.Setenv(name, value)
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
