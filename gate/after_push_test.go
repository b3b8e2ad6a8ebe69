package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/spc"
	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

func TestWorkThatLandedUnpushedIsReadOnceItIsPushed(t *testing.T) {
	if t.Parallel(); !netns.Enter(t) {
		return
	}
	s, hub := hubStory(t)
	s.settings("")
	s.git("commit", "-qam", "land by commit")
	s.git("push", "-q", "origin", "main")
	for _, id := range []ID{"a", "b"} {
		s.verified(id)
		s.say(VerbGo, CardMerge, id)
		s.has(s.item(id).Summary, "CI not seen yet")
	}
	s.has(s.job(JobCI, "a").Failures[0].Message, "is not pushed")

	// Both get new commits, and go out in one push, whose tip alone is tested.
	s.git("push", "-q", "origin", s.git("commit-tree", "-p", "origin/main", "-m", "a colleague's", "origin/main^{tree}")+":main")
	s.git("pull", "-q", "--rebase", "origin", "main")
	s.git("push", "-q", "origin", "main")
	tip := s.git("rev-parse", "main")
	s.git("commit", "-q", "--allow-empty", "-m", "later")
	s.git("push", "-q", "origin", "main")

	hub.SetFaults(mockhub.Faults{HTTPStatus: 401})
	s.has(s.job(JobCI, "a").Failures[0].Message, "token")
	s.has(s.item("a").Summary, "CI not seen yet")
	hub.SetFaults(mockhub.Faults{})
	quick := mockhub.Run{Workflow: "Labeler", Conclusion: "success"}
	hub.SetRuns(tip, quick)
	s.later = -time.Hour // however slow this machine is, the push is recent
	s.has(s.job(JobCI, "a").Failures[0].Message, "more may start")
	s.has(s.item("b").Summary, "CI pending")

	s.later = time.Hour
	hub.SetRuns(tip, quick, mockhub.Run{Workflow: "Tests", Conclusion: "failure", Log: "src/a.sh: wrong"})
	stop := s.FollowCI(t.Context())
	for deadline := time.Now().Add(time.Minute); s.item("b").AwaitsCI && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	stop()
	s.gives(s.job(JobCI, "a"), "CI_NOT_GREEN")
	s.at("a", "oncall blocked")
	s.has(s.git("status", "--porcelain", "--untracked-files=all"), ".planning/incidents/a") // for other clones
	s.at("b", "oncall done")
	s.has(s.item("b").Summary, "CI red")
	snapshot, err := s.Snapshot(t.Context())
	s.ok(err)
	for _, u := range snapshot.Units() {
		if escaped := u.Stations["oncall"] == spc.Fail; escaped != (u.ID == "a") {
			t.Errorf("%s: %v", u.ID, u.Stations)
		}
	}

	// What was red before a push is no escape of that push.
	s.verified("c")
	s.say(VerbGo, CardMerge, "c")
	s.git("push", "-q", "origin", "main")
	hub.ScriptRuns(func(string) []mockhub.Run { return []mockhub.Run{{Workflow: "Tests", Conclusion: "failure"}} })
	s.has(s.job(JobCI, "c").Failures[0].Message, "as it did before the push")
	s.at("c", "oncall done")
}

func TestInitAndDoctorOfferPullRequests(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	offers := func(want int) {
		t.Helper()
		notes, err := Init(t.Context(), s.Root())
		s.ok(err)
		said := fmt.Sprint(notes, diagnoseCI(s.load.Read(t.Context())))
		if got := strings.Count(said, `set "land": "pr"`); got != want {
			t.Errorf("offered %d times, want %d: %s", got, want, said)
		}
	}
	s.put(".github/workflows/ci.yaml", "on: push\n")
	offers(0)
	s.git("remote", "add", "origin", s.Root())
	offers(2)
	s.settings(`"land":"commit"`)
	offers(0)
}
