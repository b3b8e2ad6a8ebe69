package gh

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
)

var request = PRRequest{Head: "gd/tax", Base: "main", Title: "--web $(x) é", Body: "@file `y`\n\n# text"}

// openPR pushes main and a branch one commit ahead, and opens its pull request.
func openPR(t *testing.T, hub *mockhub.Hub, c Client) PR {
	sh(t, c.Dir, "git remote add origin "+hub.Remote+`; git commit -q --allow-empty -m base
		git checkout -qb gd/tax; echo tax >tax; git add tax; git commit -qm tax; git push -q --all origin`)
	return must(c.OpenPR(t.Context(), request))
}

func TestOpenAndMergeAreSafeTwice(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		fails(t, errOf(c.ViewPR(t.Context(), "gd/tax")), NoPR)
		fails(t, errOf(c.ViewPR(t.Context(), "1")), NoPR)
		pr := openPR(t, hub, c)
		equal(t, pr, PR{1, "http://github.localhost/o/r/pull/1", Open, "main", sh(t, c.Dir, "git rev-parse HEAD"), ""})
		equal(t, must(c.OpenPR(t.Context(), request)), pr)
		stored := hub.PRs()
		equal(t, len(stored), 1)
		equal(t, PRRequest{stored[0].Head, stored[0].Base, stored[0].Title, stored[0].Body}, request)

		for range 2 {
			merged := must(c.MergePR(t.Context(), 1, pr.Head))
			equal(t, merged.State, Merged)
			equal(t, sh(t, hub.Remote, "git rev-parse main main^2; git show main:tax"), merged.MergeCommit+"\n"+pr.Head+"\ntax")
		}
	})
}

func TestQueuedIsNotMerged(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		pr := openPR(t, hub, c)
		hub.SetFaults(mockhub.Faults{MergeQueue: true})
		fails(t, errOf(c.MergePR(t.Context(), 1, pr.Head)), Queued)
		equal(t, hub.Merge(1), nil)
		equal(t, must(c.MergePR(t.Context(), 1, pr.Head)).State, Merged)
	})
}

func TestAnotherHeadIsNotMerged(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		pr := openPR(t, hub, c)
		sh(t, c.Dir, "git commit -q --allow-empty -m unverified; git push -q origin HEAD")
		fails(t, errOf(c.MergePR(t.Context(), 1, pr.Head)), HeadMoved)
		equal(t, hub.PRs()[0].State, "OPEN")
		equal(t, hub.Merge(1), nil)
		fails(t, errOf(c.MergePR(t.Context(), 1, pr.Head)), MergedElsewhere)
	})
}

func TestBlockedThenClosedThenOpenedAgain(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		pr := openPR(t, hub, c)
		hub.SetFaults(mockhub.Faults{MergeBlocked: true})
		_, err := c.MergePR(t.Context(), 1, pr.Head)
		fails(t, err, NotMerged)
		if !strings.Contains(err.Error(), "policy") || strings.Contains(err.Error(), "--admin") {
			t.Errorf("want GitHub's reason without gh's ways around it: %v", err)
		}
		hub.Close(1)
		fails(t, errOf(c.MergePR(t.Context(), 1, pr.Head)), NotMerged)
		equal(t, must(c.OpenPR(t.Context(), request)).Number, 2)
	})
}

func TestSquashOnlyWithALostAnswer(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		pr := openPR(t, hub, c)
		hub.SetFaults(mockhub.Faults{MergeMethod: "SQUASH", MergeAnswerLost: true})
		merged := must(c.MergePR(t.Context(), 1, pr.Head))
		equal(t, sh(t, hub.Remote, "git rev-parse main; git rev-list --count main"), merged.MergeCommit+"\n2")
	})
}

func TestDequeueIsReadBack(t *testing.T) {
	withHub(t, func(hub *mockhub.Hub, c Client) {
		pr := openPR(t, hub, c)
		equal(t, must(c.Dequeue(t.Context(), pr)), false)
		for _, waits := range []bool{true, false} {
			hub.SetFaults(mockhub.Faults{MergeQueue: true, QueueWaits: waits, QueueStuck: true})
			fails(t, errOf(c.MergePR(t.Context(), 1, pr.Head)), Queued)
			if !waits {
				fails(t, errOf(c.Dequeue(t.Context(), pr)), Queued)
				hub.SetFaults(mockhub.Faults{MergeQueue: true})
			}
			equal(t, must(c.Dequeue(t.Context(), pr)), true)
			equal(t, hub.PRs()[0].Queued || hub.PRs()[0].AutoMerge, false)
		}
	})
}
