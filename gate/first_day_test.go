package gate

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

func TestASkeletonIsNoFailureUntilItIsChecked(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	for id, kind := range map[ID]Kind{"a": KindPlan, "f": KindFeature} {
		_, err := s.New(t.Context(), Draft{Kind: kind, ID: id})
		s.ok(err)
		s.equal(s.item(id).Summary, "being written")
		s.refuses(RoleReviewer, id, "PLACEHOLDER")
		s.equal(s.item(id).Summary, "PLACEHOLDER")
	}
}

func TestARefactorCanShowItsOwnChange(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	bump := func(afterOnly string) []string {
		return []string{
			`"claim"`, `"title":"chore: bump a","preserves_behavior":true,"claim"`,
			`,{"path":"test/a.sh","action":"create","change":"Check it."}`, "",
			`"sh test/a.sh","expected":"passed",`, `"sh src/a.sh","expected":"old"},{"id":"A2","statement":"It is bumped.",`,
			`"failing_test":{"files":["test/a.sh"],"fails_with":"not new"}`, `"verify_command":"grep v2 src/a.sh"` + afterOnly,
		}
	}
	s.approved("a", bump("")...)
	call := s.start(RoleExecutor, "a")
	s.has(s.job(JobRed, "a").Failures[0].Fix, "after_only")
	s.report(call, "the plan is wrong")
	s.has(s.item("a").Next, "amend it")

	s.approved("a", bump(`,"after_only":true`)...)
	call = s.start(RoleExecutor, "a")
	s.gives(s.job(JobRed, "a"))
	s.put("src/a.sh", "echo old # v2\n")
	s.report(call, "done")
	s.gives(s.job(JobVerify, "a"))
	s.report(s.start(RoleVerifier, "a"), passing)
	s.has(s.card(CardMerge, "a").String(), `"chore: bump a"`)
	s.say(VerbGo, CardMerge, "a")
	s.equal(s.git("log", "-1", "--format=%s"), "chore: bump a")
}

func TestABrokenTaskHoldsItsFeatureAndIsFixedOnItsBranch(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.built()
	steps, err := s.Next(t.Context(), "a", "b")
	s.ok(err)
	s.equal(strings.Join(lists.Map(steps, func(step Step) string { return step.Command }), ";"), "gd verify f")
	_, err = s.Incident(t.Context(), "a", "it is a stub", ChannelAgent)
	s.ok(err)
	s.gives(s.job(JobVerify, "f"), "INCIDENT_OPEN")
	steps, err = s.Next(t.Context())
	s.ok(err)
	s.equal(strings.Join(lists.Map(steps, func(step Step) string { return step.Command }), ";"), "gd new plan a-fix --fixes a")
	_, err = s.New(t.Context(), Draft{Kind: KindPlan, ID: "a-fix", Fixes: "a"})
	s.ok(err)
	s.equal(s.dir("a-fix"), s.dir("f"))
}

func TestAReviewerIsToldOfTheOtherWork(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	s.plan("b")
	_, reviewer := s.spawn(RoleReviewer, "b")
	s.has(reviewer.Brief, "- a: It says new.")
}

func TestTheConductorCanCorrectALockedTestAfterAFail(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a", `"strong"`, `"weak"`)
	s.report(s.start(RoleVerifier, "a"), strings.Replace(failing, "src/a.sh", "test/a.sh", 1))
	s.has(s.item("a").Findings[0].Fix, "gd red a --replay")
	s.put("test/a.sh", "# stricter\n"+testText("a"))
	s.gives(s.do(Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true}))
	s.gives(s.job(JobVerify, "a"))
	s.report(s.start(RoleVerifier, "a"), passing)
	s.has(s.card(CardMerge, "a").String(), "a test was changed after it was first RED")
}

func TestAWorktreeThatLacksItsToolsNamesSetup(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.put(".git/info/exclude", "tools/\n")
	s.scoped()
	s.approved("a", append(asTask("a"), "sh test/a.sh", "tools/sh test/a.sh")...)
	s.start(RoleExecutor, "a")
	s.put(s.dir("a")+"/test/a.sh", testText("a"))
	s.has(s.job(JobRed, "a").Failures[0].Fix, "`setup`, then run `gd branch f`")
	s.settings(`"setup":"mkdir tools && ln -s /bin/sh tools/sh"`)
	s.gives(s.job(JobBranch, "f"))
	s.gives(s.job(JobRed, "a"))
}

func TestWhatIsLeftOutOfATaskIsNotAskedAgainForItsFeature(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.scoped()
	s.approved("a", asTask("a")...)
	s.execute("a", "a", "echo new\n")
	s.put(s.dir("a")+"/scratch", "mine\n")
	s.gives(s.job(JobVerify, "a"), "DRIFT")
	s.say(VerbLeaveOut, CardDrift, "a")
	s.gives(s.job(JobMerge, "a"))
	s.verified("b", asTask("b")...)
	s.gives(s.job(JobMerge, "b"))
	s.put(s.dir("f")+"/other", "mine too\n")
	s.gives(s.job(JobVerify, "f"), "DRIFT")
	s.equal(strings.Join(s.card(CardDrift, "f").Paths, " "), "other")
	s.say(VerbLeaveOut, CardDrift, "f")
	s.at("f", "ci ready")
}

func TestAReplayLeavesABumpsRedAlone(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.put(".git/info/exclude", "node_modules/\n")
	s.put("package.json", "old\n")
	s.put("node_modules/a.sh", "echo old\n")
	s.approved("a", `"path":"src/a.sh"`, `"path":"package.json"`)
	call := s.start(RoleExecutor, "a")
	s.put("test/a.sh", strings.Replace(testText("a"), "src", "node_modules", 1))
	s.gives(s.job(JobRed, "a"))
	s.put("package.json", "new\n")
	s.put("node_modules/a.sh", "echo new\n")
	s.report(call, "bumped")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.do(Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true}))
	s.at("a", "merge waiting merge")
	if card := s.card(CardMerge, "a").String(); strings.Contains(card, "may never have run on the old packages") {
		s.Fatal(card)
	}
}

func TestAProofMadeAfterAnInstallSaysSo(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a", `{"path":"src/a.sh"`, `{"path":"package.json","action":"create","change":"Add a package."},{"path":"src/a.sh"`)
	call := s.start(RoleExecutor, "a")
	s.put("package.json", "new\n")
	s.put("test/a.sh", testText("a"))
	s.put("src/a.sh", "echo new\n")
	const caveat = "cannot set aside the packages"
	s.has(strings.Join(s.do(Job{Kind: JobRed, IDs: []ID{"a"}, Replay: true}).Notes, "\n"), caveat)
	s.report(call, "bumped")
	s.gives(s.job(JobVerify, "a"))
	s.has(s.card(CardMerge, "a").String(), caveat)
}
