package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/lists"
	_ "github.com/gated-downshift/gd/gate/lexer"
	"github.com/gated-downshift/gd/spc"
)

// The code is read as Python and run as a shell script. Its test looks only at the word, so a wrong LIMIT survives.
const (
	oldLimit  = "WORD='old'\n"
	newLimit  = "WORD='new'\nLIMIT=5000\n"
	wordTest  = ". ./src/a.py\n[ $WORD = new ] || { echo not new; exit 1; }\necho passed\n"
	limitTest = "[ $LIMIT = 5000 ] || { echo wrong limit; exit 1; }\n"
)

// limited takes the plan a up to its verification. The test starts with some shell of the caller's.
func limited(t *testing.T, settings, first string) *story {
	s := newStory(t, settings)
	s.put("src/a.py", oldLimit)
	s.git("add", "-A")
	s.git("commit", "-qm", "limit")
	s.approved("a", `"path":"src/a.sh"`, `"path":"src/a.py"`)
	call := s.start(RoleExecutor, "a")
	s.put("test/a.sh", first+wordTest)
	s.gives(s.job(JobRed, "a"))
	s.put("src/a.py", newLimit)
	s.report(call, "done")
	return s
}

func (s *story) doubts(o Outcome, want string) {
	s.Helper()
	s.gives(o)
	s.equal(fmt.Sprint(lists.Map(o.Doubts, func(d Doubt) string { return fmt.Sprint(d.Kind, " ", d.Path, ":", d.Line) })), want)
}

func TestADoubtLeadsToATestThatIsLockedAgain(t *testing.T) {
	slow(t)
	s := limited(t, "", "")
	s.doubts(s.job(JobVerify, "a"), "[mutant_survived src/a.py:2]")
	s.equal(s.get("src/a.py"), newLimit)
	s.equal(s.card(CardMerge, "a").Rows[0].Label, "Doubts")
	call, verifier := s.spawn(RoleVerifier, "a")
	s.has(verifier.Brief, "src/a.py:2: no test fails with")
	s.report(call, failing)

	call = s.start(RoleExecutor, "a")
	s.put("test/a.sh", strings.Replace(wordTest, "exit 1", "exit 0", 1)+limitTest)
	s.report(call, "done")
	s.gives(s.job(JobVerify, "a"), "TEST_CHANGED")
	s.put("test/a.sh", wordTest+limitTest)
	s.doubts(s.job(JobVerify, "a"), "[]")
	s.has(s.card(CardMerge, "a").String(), "an executor has written test code here since RED")
	snapshot, err := s.Snapshot(s.Context())
	s.ok(err)
	s.equal(fmt.Sprint(snapshot.Board(spc.Options{}).Doubts), "[{mutant_survived 1 1}]")

	s.put("test/a.sh", wordTest+limitTest+"true\n")
	s.gives(s.job(JobVerify, "a"), "TEST_CHANGED")
}

func TestMutationCanBeTurnedOffAndSaysSo(t *testing.T) {
	slow(t)
	s := limited(t, `"mutation":{"max_mutants":0}`, "")
	s.doubts(s.job(JobVerify, "a"), "[]")
	s.has(s.card(CardMerge, "a").String(), "not probed: mutants: gd.json turns them off")
}

func TestAnEditDuringMutationIsKeptAndTheMutantIsNot(t *testing.T) {
	slow(t)
	const person = "if grep -q 5001 src/a.py && mkdir .git/edited; then { echo '# mine'; cat src/a.py; } >.git/saved; cp .git/saved src/a.py; fi\n"
	s := limited(t, "", person)
	s.gives(s.job(JobVerify, "a"), "NOT_READY")
	s.equal(s.get("src/a.py"), "# mine\n"+newLimit)
}

func TestAnEditToTheMutantsOwnLineIsNamedAndEndsInNoPass(t *testing.T) {
	slow(t)
	const person = "if grep -q 5001 src/a.py && mkdir .git/edited; then printf \"WORD='new'\\nLIMIT=5001 # mine\\n\" >src/a.py; fi\n"
	s := limited(t, "", person)
	o := s.job(JobVerify, "a")
	s.gives(o, "NOT_READY")
	s.equal(s.get("src/a.py"), newLimit)
	_, kept, _ := strings.Cut(strings.Join(o.Notes, ""), "the edited version is ")
	s.has(s.get(kept), "# mine")
}

func TestARunThatBreaksOnTheOldCodeProvesNothing(t *testing.T) {
	slow(t)
	s := limited(t, `"mutation":{"max_mutants":0}`, "[ -e .git/later ] && grep -q old src/a.py && exit 127\n")
	s.put(".git/later", "")
	s.doubts(s.job(JobVerify, "a"), "[code_unproven :0]")
	if card := s.card(CardMerge, "a").String(); strings.Contains(card, "still RED on the old code") {
		t.Errorf("the run counts as evidence:\n%s", card)
	}
}

func TestTheCardNamesATestThatWasNotRead(t *testing.T) {
	slow(t)
	for why, c := range map[string]struct{ settings, first string }{
		"it is a link, or too large": {`"mutation":{"max_mutants":0}`, "#" + strings.Repeat("x", 1<<20) + "\n"},
		"gd.json calls it generated": {`"mutation":{"max_mutants":0},"generated":["test/b.py"]`, "echo pass >test/b.py\n"},
	} {
		s := limited(t, c.settings, c.first)
		s.doubts(s.job(JobVerify, "a"), "[]")
		s.has(strings.Join(strings.Fields(s.card(CardMerge, "a").String()), " "), "for weakened tests: "+why)
	}
}

func TestATestFileThatBecomesALinkHasLostItsTests(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.put("test/test_b.py", "def test_b():\n    assert b() == 1\n")
	s.git("add", "-A")
	s.git("commit", "-qm", "b")
	s.approved("a", `"file_manifest":[`, `"file_manifest":[{"path":"test/test_b.py","action":"modify","change":"Tidy it."},`)
	call := s.start(RoleExecutor, "a")
	s.put("test/a.sh", testText("a"))
	s.gives(s.job(JobRed, "a"))
	s.put("src/a.sh", "echo new\n")
	s.git("rm", "-q", "test/test_b.py")
	if err := os.Symlink("a.sh", filepath.Join(s.dir("a"), "test/test_b.py")); err != nil {
		t.Skip(err)
	}
	s.report(call, "done")
	s.doubts(s.job(JobVerify, "a"), "[test_deleted test/test_b.py:0]")
}

func TestAWorktreeWhoseTestsLoadTheMainCheckoutIsDoubted(t *testing.T) {
	slow(t)
	const editable = `cd "$(git rev-parse --git-common-dir)/.."; grep -q new src/a.py || printf 'Ran 1 test in 0.001s\n\nFAILED (failures=1)\n'`
	s := limited(t, "", editable+"\n")
	s.gives(s.job(JobBranch, "a"))
	o := s.job(JobVerify, "a")
	s.gives(o, "CRITERION_FAILED")
	s.has(fmt.Sprint(o.Doubts), "src/a.py: the plan's tests do not load this file")
}

func TestARedThatIsOnlyAMissingNameIsReadFromTheOutput(t *testing.T) {
	slow(t)
	s := newStory(t, "")
	s.approved("a", `"not new"`, `"FAIL"`)
	call := s.start(RoleExecutor, "a")
	s.put("test/a.sh", strings.Replace(testText("a"), "echo not new", `printf '# shop\n./a_test.go:4:2: undefined: A\nFAIL\tshop [build failed]\n'`, 1))
	s.gives(s.job(JobRed, "a"))
	s.put("src/a.sh", "echo new\n")
	s.report(call, "done")
	s.doubts(s.job(JobVerify, "a"), "[missing_name test/a.sh:0]")
	s.has(s.card(CardMerge, "a").String(), "no verifier has read this yet")
	s.report(s.start(RoleVerifier, "a"), passing)
	s.has(s.card(CardMerge, "a").String(), "a verifier has read this, and says PASS")
}

func TestWhatTheRunnerSaysDecidesGreen(t *testing.T) {
	slow(t)
	const pass = `printf '=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \tshop\t0.1s\n'`
	for prints, refused := range map[string][]string{
		`printf 'Ran 1 test in 0.001s\n\nOK (skipped=1)\n'`:                              {"CRITERION_FAILED"},
		`seq 40000; ` + pass + `; seq 40000; printf '?   \tshop/cmd\t[no test files]\n'`: nil,
	} {
		s := newStory(t, "")
		s.approved("a")
		call := s.start(RoleExecutor, "a")
		s.put("test/a.sh", testText("a")+prints+"\n")
		s.gives(s.job(JobRed, "a"))
		s.put("src/a.sh", "echo new\n")
		s.report(call, "done")
		s.gives(s.job(JobVerify, "a"), refused...)
	}
}
