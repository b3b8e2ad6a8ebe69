package gate

import (
	"os"
	"testing"
)

func TestACommitHookMayLayAReceiptOutAnew(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.gitHook("pre-commit", `r=.planning/receipts/a.json; tr -d '\n' <$r >$r.new; cmp -s $r $r.new; same=$?; mv $r.new $r; exit $same`)
	s.verified("a")
	s.say(VerbGo, CardMerge, "a")
	s.has(s.git("show", "HEAD:.planning/receipts/a.json"), `{  "version": 1,  "id": "a",`)
	s.equal(s.git("status", "--porcelain", ".planning/receipts"), "")
}

func TestNoReceiptIsLeftOfACommitThatWasRefused(t *testing.T) {
	t.Parallel()
	for name, hook := range map[string]string{
		"the hook fails":          "test -f .planning/receipts/a.json && exit 1",
		"it changes what is said": `r=.planning/receipts/a.json; sed s/haiku/opus/ $r >$r.new; mv $r.new $r; git add $r`,
	} {
		s := newStory(t, "")
		s.gitHook("pre-commit", hook)
		s.verified("a")
		s.gives(s.answer(s.card(CardMerge, "a"), VerbGo))
		s.gives(s.job(JobMerge, "a"), "LAND_REFUSED")
		if _, err := os.Stat(s.Planning() + "/receipts/a.json"); err == nil {
			t.Errorf("%s: the receipt is still there", name)
		}
	}
}

func TestAReceiptThatNobodyCommittedSaysNothing(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	s.put(".planning/receipts/a.json", `{"version":1,"id":"a","kind":"plan","sha256":"00"}`)
	s.at("a", "review ready")
}

func TestACanceledTasksReceiptDoesNotLand(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.code("a")
	s.has(s.git("ls-tree", "-r", "gd/f"), "receipts/a.json")
	s.follow(s.answer(s.card(CardCancel, "a"), VerbRestore))
	s.put(".planning/plans/c.json", planText("c", "a", asTask("a")...))
	s.review("c", approval)
	s.say(VerbGo, CardSpend, "c")
	s.move(claimOf("c", "coder", coder), "Coding")
	s.put(s.dir("c")+"/test/a.sh", testText("a"))
	s.gives(s.job(JobRed, "c"))
	s.put(s.dir("c")+"/src/a.sh", "echo new\n")
	s.move(doneOf("c", coder), "Debugger Ready")
	s.equal(s.git("ls-tree", "--name-only", "gd/f:.planning/receipts"), "c.json\nf.json")
}
