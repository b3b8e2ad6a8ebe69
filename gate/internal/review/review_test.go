package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/event"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
	"github.com/gated-downshift/gd/gate/internal/review"
	"github.com/gated-downshift/gd/gate/internal/view"
)

const patch = "--- cart.go\n+++ cart.go\n@@ -1,3 +1,5 @@\n+}\n same\n-gone\n+new\n+}\n end\n"

func TestWhatAFileIsFor(t *testing.T) {
	l := Play(Set(doc.Settings{Generated: []string{"*.pb.go"}}))
	for path, want := range map[string]view.FileClass{
		"cart.go": view.CodeFile, "lock.go": view.CodeFile, "cart_test.go": view.TestFile,
		"cart.pb.go": view.GeneratedFile, "web/package-lock.json": view.GeneratedFile, "uv.lock": view.GeneratedFile,
	} {
		if got := review.Class(l.World, l.It, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestADiffThatAnEarlierGdCutStillListsEveryFile(t *testing.T) {
	l := Play()
	files := review.Files(l.World, l.It, patch+"[the diff is cut here, at 1 MiB]\n", []event.File{{Path: "cart.go"}, {Path: "pay.go"}})
	if len(files) != 2 || !files[0].Unloaded || !files[1].Unloaded {
		t.Errorf("got %+v", files)
	}
}

func TestARemarkFollowsItsLine(t *testing.T) {
	l := Play()
	files := review.Files(l.World, l.It, patch, nil)
	for _, c := range []struct {
		quote      string
		line, want int
	}{{"+new", 9, 3}, {" new", 2, 3}, {" }", 9, 9}, {"+}", 1, 1}, {"+}", 3, 4}, {"-gone", 9, 3}, {"+gone", 9, 9}} {
		if got := review.Find(view.Remark{Path: "cart.go", Line: c.line, Quote: []string{c.quote}}, files); got != c.want {
			t.Errorf("%q from line %d: got %d, want %d", c.quote, c.line, got, c.want)
		}
	}
}

func TestEvidenceStandsAtItsLine(t *testing.T) {
	l := Play(UpToVerify, Verify(event.Verified{Doubts: []view.Doubt{{Kind: view.MutantSurvived, Path: "cart.go", Line: 3}, {Kind: view.MissingName}}}))
	findings := []doc.Remark{{Source: "./cart.go:4-5", Blocking: true}, {Source: "pay.go:7"}}
	l.Then(Logged(event.Judged{Content: l.It.LastVerified().Content(), Verification: doc.Verification{Verdict: doc.Fail, Findings: findings}}))
	r := view.Review{Verified: true, Files: review.Files(l.World, l.It, patch, nil)}
	review.Annotate(l.World, l.It, &r)
	var got []string
	for _, note := range append(r.Files[0].Notes, r.Notes...) {
		got = append(got, fmt.Sprint(note.Line, " ", note.Label))
	}
	if want := "3 surviving mutant; 4 verifier, blocking; 0 doubt; 0 verifier · pay.go:7"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavingARemarkTwiceKeepsOne(t *testing.T) {
	one, two := view.Remark{Path: "a", Line: 1, Text: "x"}, view.Remark{Path: "a", Line: 2, Text: "x"}
	all := review.Replace(review.Replace(review.Replace(nil, view.Remark{}, one), view.Remark{}, two), view.Remark{}, two)
	if left := review.Replace(all, two, view.Remark{}); len(all) != 2 || len(left) != 1 || left[0].Line != 1 {
		t.Errorf("got %v, and then %v", all, left)
	}
}

// Each ledger is appended to on its own, so a reader or a crash can come between two.
func TestAFeatureThatIsHalfSentBackAsksForNoNewTask(t *testing.T) {
	l := Play(TasksDone, Verified, CI(event.CISkipped))
	d := l.Decision(view.MergeCard, view.Reject)
	writes, findings := l.Decide(d, d.Subjects[0])
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	writes = review.SendBack(l.World, l.It, writes, nil)
	var got []string
	for i, w := range writes {
		if l.Append(w); i == len(writes)-1 || writes[i+1].ID != w.ID {
			got = append(got, string(w.ID)+": "+l.Locate(l.It).Summary)
		}
	}
	if want := "t3: 2/3 tasks done; shop: 2/3 tasks done"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
