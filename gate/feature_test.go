package gate

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/spc"
)

func TestAFeatureRunsAllTenStations(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"ci":{"command":"grep -q mended src/a.sh || { echo src/a.sh is wrong; exit 1; }"}`)
	s.feature()
	s.plan("a", asTask("a")...)
	s.refuses(RoleExecutor, "a", "UPSTREAM_BLOCKED", "REVIEW_MISSING", "GO_MISSING")
	s.built()
	s.equal(s.get("src/a.sh"), "echo old\n")
	s.gives(s.job(JobCI, "f"), "NOT_READY")
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"), "CI_NOT_GREEN")

	s.at("a", "execute ready")
	s.at("b", "merge done")
	call, executor := s.spawn(RoleExecutor, "a")
	s.has(executor.Brief, "src/a.sh is wrong")
	s.put(s.dir("a")+"/src/a.sh", "echo new, mended\n")
	s.report(call, "mended")
	for _, step := range []Job{{Kind: JobVerify, IDs: []ID{"a"}}, {Kind: JobMerge, IDs: []ID{"a"}}, {Kind: JobVerify, IDs: []ID{"f"}}, {Kind: JobCI, IDs: []ID{"f"}}} {
		s.gives(s.do(step))
	}
	s.say(VerbGo, CardMerge, "f")
	s.at("f", "oncall done")
	s.equal(s.get("src/a.sh")+s.get("src/b.sh"), "echo new, mended\necho new\n")
	s.equal(s.git("status", "--porcelain", "--", ".", ":!.planning/.gitignore"), "")
	s.equal(s.git("for-each-ref", "--format=%(refname)"), "refs/heads/main")

	snapshot, err := s.Snapshot(t.Context())
	s.ok(err)
	for _, u := range snapshot.Units() {
		s.equal(fmt.Sprint(u.Stations), "map[ci:fail decompose:pass design:pass execute:pass merge:pass plan:pass review:pass spec:pass verify:pass]")
	}
}

func TestBreakingAnUpstreamDocumentRefusesTheExecutor(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.scoped()
	s.approved("a", asTask("a")...)
	for _, harm := range [][3]string{
		{"spec", `"1 line"`, `"short"`},
		{"spec", "Both say new.", "Both say anything."},
		{"spec", `{`, ``},
		{"decompose", `"depends_on":[]`, `"depends_on":["T9"]`},
		{"decompose", "Renew a", "Rewrite a"},
		{"design", "false", "true"},
		{"design", `"domain_terms":[]`, `"domain_terms":["word"]`},
	} {
		file := ".planning/features/f/" + harm[0] + ".json"
		s.put(file, strings.Replace(s.get(file), harm[1], harm[2], 1))
		if _, a := s.spawn(RoleExecutor, "a"); a.Pass || a.Failures[0].Rule != "UPSTREAM_BLOCKED" {
			t.Fatalf("after %v: %+v", harm, a.Failures)
		}
		s.feature()
		s.at("a", "execute ready")
	}
	s.refuses(RoleExecutor, "a")
}

func TestEditingOneTaskLapsesNoOther(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.scoped()
	s.approved("a", asTask("a")...)
	s.approved("b", asTask("b")...)
	s.put(".planning/features/f/decompose.json", strings.Replace(decomposeText, "Renew b", "Rewrite b", 1))
	s.refuses(RoleExecutor, "b", "UPSTREAM_BLOCKED", "GO_MISSING")
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobMerge, "a"))
	s.put(".planning/features/f/spec.json", strings.Replace(specText, "Both say", "All say", 1))
	s.at("a", "merge done")
	if !s.item("f").Tasks[0].Done {
		t.Fatal("a finished task lapsed")
	}
}

func TestTasksAreOfferedByDependencyThenPriority(t *testing.T) {
	t.Parallel()
	offered := func(decompose string) string {
		s := newStory(t, "")
		s.feature()
		s.put(".planning/features/f/decompose.json", decompose)
		s.review("f", approval)
		s.say(VerbGo, CardScope, "f")
		steps, err := s.Next(t.Context())
		s.ok(err)
		return fmt.Sprint(lists.Map(steps, func(step Step) string { return step.Command[len(step.Command)-2:] }))
	}
	if got := offered(decomposeText); got != "[T2 T1]" {
		t.Errorf("by priority: %s", got)
	}
	if got := offered(strings.Replace(decomposeText, `"depends_on":[],"priority":1`, `"depends_on":["T1"],"priority":1`, 1)); got != "[T1]" {
		t.Errorf("by dependency: %s", got)
	}
}

func TestTasksRunTogetherAndAreVerifiedAsABatch(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"checks":{"all":"echo >> ../../../.git/checks; for t in test/*.sh; do sh $t || exit 1; done"}`)
	s.scoped()
	for _, id := range []ID{"a", "b"} {
		s.plan(id, append(asTask(string(id)), `"strong"`, `"weak"`)...)
		s.review(id, approval)
	}
	s.gives(s.answer(s.card(CardSpend, "a", "b"), VerbGo))
	a, err := s.Spawn(t.Context(), Spawn{Role: RoleExecutor, ID: "toolu_x", Dir: s.Root(), Prompt: "GD-PLAN: a"})
	s.ok(err)
	s.gives(Outcome{Failures: a.Failures}, "WRONG_TREE")
	s.execute("a", "a", "echo new\n")
	s.execute("b", "b", "echo new\n")

	steps, err := s.Next(t.Context(), "f")
	s.ok(err)
	s.equal(steps[0].Command, "gd verify b a")
	s.gives(s.do(*steps[0].Job))
	s.equal(s.get(".git/checks"), "\n")
	steps, err = s.Next(t.Context(), "f")
	s.ok(err)
	s.equal(steps[0].Prompt, "GD-PLAN: b a")
	s.report(s.start(RoleVerifier, "b", "a"), passing)
	s.at("a", "merge ready")
	s.at("b", "merge ready")
}

func TestAMovedTargetNeedsARebaseAndAFreshGo(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"land":"commit"`)
	s.built()
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"))
	s.has(s.card(CardMerge, "f").String(), "skipped: gd.json has no ci.command")
	s.gives(s.answer(s.card(CardMerge, "f"), VerbGo))
	s.put("notes.md", "moved\n")
	s.git("commit", "-qm", "meanwhile", "notes.md")
	s.gives(s.job(JobMerge, "f"), "BASE_MOVED")
	s.equal(s.item("f").Steps[0].Command, "gd rebase f")
	for _, kind := range []JobKind{JobRebase, JobVerify, JobCI} {
		s.gives(s.job(kind, "f"))
	}
	s.say(VerbGo, CardMerge, "f")
	s.equal(s.git("log", "--format=%s"), "Renew a and b\nmeanwhile\nstart")
}

func TestALostWorktreeComesBack(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.built()
	s.ok(os.RemoveAll(s.dir("f")))
	s.equal(s.item("f").Steps[0].Command, "gd branch f")
	s.gives(s.job(JobBranch, "f"))
	s.gives(s.job(JobVerify, "f"))
}

func TestAnEscapeIsALeakAndOffersAFix(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.verified("a")
	s.say(VerbGo, CardMerge, "a")
	s.verified("b")
	s.say(VerbGo, CardMerge, "b")
	outcome, err := s.Incident(t.Context(), "HEAD~", "it broke", ChannelTerminal)
	s.ok(err)
	s.equal(string(outcome.ID), "a")
	s.git("revert", "--no-edit", "HEAD")
	for range 2 {
		_, err = s.Settle(t.Context())
		s.ok(err)
	}
	s.at("b", "oncall blocked")
	s.equal(s.item("b").Steps[0].Command, "gd new plan b-fix --fixes b")

	_, err = s.New(t.Context(), Draft{Kind: KindPlan, ID: "c", Fixes: "b"})
	s.ok(err)
	s.has(s.get(".planning/plans/c.json"), "failing_test")
	s.verified("c")
	s.say(VerbGo, CardMerge, "c")
	s.at("b", "oncall done")
	s.say(VerbClose, CardIncident, "a")
	s.at("a", "oncall done")
	snapshot, err := s.Snapshot(t.Context())
	s.ok(err)
	s.equal(fmt.Sprint(lists.Map(snapshot.Units(), func(u spc.Unit) string { return u.ID + ":" + string(u.Stations["oncall"]) })), "[a:fail b:fail c:]")
}
