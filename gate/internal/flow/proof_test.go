package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/draft"
	. "github.com/gated-downshift/gd/gate/internal/flow/flowtest"
)

// secondCriterion adds one whose failing test is in a file.
func secondCriterion(file string) Act {
	return Amend(func(p *doc.Plan) {
		p.Criteria = append(p.Criteria, doc.Criterion{ID: "A2", VerifyCommand: "go test -run Two", FailingTest: &doc.FailingTest{Files: []string{file}}})
	})
}

func TestWhichVersionOfATestIsLocked(t *testing.T) {
	table{
		{"it was proven RED", nil, "map[cart_test.go:{cart_test.go  edit-0}]"},
		{"it was corrected and replayed", After{Edited, Replayed}, "map[cart_test.go:{cart_test.go  edit-1}]"},
		{"it was added to", After{relocked}, "map[cart_test.go:{cart_test.go  longer}]"},
		{"it was replayed after that", After{relocked, Edited, Replayed}, "map[cart_test.go:{cart_test.go  edit-1}]"},
		{"a new criterion needs the file", After{secondCriterion("cart_test.go")}, "map[]"},
		{"a new criterion needs another", After{secondCriterion("pay_test.go")}, "map[cart_test.go:{cart_test.go  edit-0}]"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.It.Locks()) }, UpToVerify)

	table{
		{"it was replayed as it was", After{Replayed}, "false"},
		{"it was changed first", After{Edited, Replayed}, "true"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(l.It.Relocked()) }, UpToVerify)
}

func TestWhichSnapshotsAProofRestsOn(t *testing.T) {
	table{
		{"the first executor is at work", nil, "tree-1 tree-1"},
		{"it has proven RED", After{Red}, "tree-1 before"},
		{"a second one follows", After{Red, finished, executor}, "tree-1 before"},
		{"it works on an amended plan", After{Red, finished, Amended, Executing}, "tree-2 before"},
		{"the plan was rebased", After{Red, finished, rebased}, "rebased rebased"},
		{"a second one follows the rebase", After{Red, finished, rebased, executor}, "rebased rebased"},
		{"an amended plan starts right after it", After{finished, Amended, UpToExecutor, rebased, executor, Red}, "tree-2 before"},
	}.ask(t, func(l *Line) string {
		return fmt.Sprint(l.It.StartTree(), " ", l.It.Against(l.It.Plan.Value.Criteria[0]))
	}, Executing)
}

func TestWhichFilesAreTheTests(t *testing.T) {
	for path, want := range map[string]string{"cart.go": "false false", "cart_test.go": "true false", "tests/helper.go": "true false"} {
		it := Play().It
		same(t, path, fmt.Sprint(it.IsTestSide(path), it.IsInline(path)), want)
	}
	same(t, "inline", Play(Inline).It.IsInline("cart.go"), true)
	same(t, "a refactor's", Play(Refactor).It.IsInline("cart.go"), false)
	table{
		{"a test is to fail", nil, "[cart_test.go]"},
		{"it has", After{UpToVerify}, "[]"},
		{"a refactor adds a test, and edits one", After{Refactor, Touches("old_test.go")}, "[cart_test.go]"},
	}.ask(t, func(l *Line) string { return fmt.Sprint(draft.TestsToWrite(l.It)) })
}

func TestHowFarAnExecutorHasCome(t *testing.T) {
	for want, after := range map[string]After{
		"writing tests": {Executing}, "RED proven": {Executing, Red}, "green before": {Refactor, Executing, Red}, "at work": {spike, executor},
	} {
		l := Play(after...)
		same(t, want, strings.HasSuffix(l.Locate(l.It).Summary, want), true)
	}
	l := Play(Executing, finished, Later(time.Hour), executor)
	same(t, "since when", l.Now.Sub(l.It.BeganAt()), time.Hour)
}
