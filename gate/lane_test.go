package gate

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/draft"
	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/store"
)

func (s *story) asked(id ID) (skeleton string) {
	s.Helper()
	_, err := s.New(s.Context(), Draft{Kind: KindPlan, ID: id, Request: "in the person's words"})
	s.ok(err)
	return s.get(string(store.PlanFile(id)))
}

func fenced(plan string) string {
	return "I read {some} files.\r\n\r\n```json\r\n" + plan + "\r\n```\r\nThat is all."
}

func TestAPlannerMayNotChooseToExplore(t *testing.T) {
	s := newStory(t, "")
	s.asked("a")
	s.has(s.report(s.start(RolePlanner, "a"), fenced(planText("a", "a", `"medium"`, `"explore"`))), "may not choose it")
}

func TestAPlannersPlanIsStoredUnderItsModel(t *testing.T) {
	s := newStory(t, "")
	skeleton := s.asked("a")
	call, admission := s.spawn(RolePlanner, "a")
	s.equal(admission.Model, "haiku")
	s.has(admission.Brief, "in the person's words")
	s.has(admission.Brief, "`open_questions`")
	s.equal(s.item("a").Summary, "haiku · drafting")

	for report, why := range map[string]string{
		"I have a plan.":          "holds no plan",
		fenced(`{"plan_id":"a"}`): "claim",
		fenced(skeleton):          "still holds the hint",
	} {
		s.has(s.report(call, report), why)
		s.equal(s.get(".planning/plans/a.json"), skeleton)
	}

	plan := planText("wrong", "a", `"claim":"It says new."`, `"claim":"It says `+"```new```"+`.","open_questions":[{"id":"Q1","question":"How new?"}]`)
	s.equal(s.report(call, fenced(plan)), "")
	stored := s.get(".planning/plans/a.json")
	s.has(stored, `"plan_id": "a"`)
	s.has(stored, `"request": "in the person's words"`)
	s.equal(s.report(call, fenced(planText("a", "b"))), "") // a second report changes nothing
	_, err := s.Report(s.Context(), Report{Spawn: call, Ending: EndingFinished})
	s.ok(err)
	s.equal(s.get(".planning/plans/a.json"), stored)

	log, err := s.Line.Log(s.Context(), "a")
	s.ok(err)
	s.equal(strings.Join(lists.Map(log, func(e Entry) string { return e.Type }), " "), "spawned drafted checked")
	s.equal(string(s.load.Read(s.Context()).Item("a").Author()), "haiku")
	s.review("a", approval)
	s.refuses(RoleExecutor, "a", "QUESTION_OPEN", "GO_MISSING")
}

func TestAPlannerLosesNobodysWork(t *testing.T) {
	s := newStory(t, "")
	s.plan("a")
	s.review("a", revision)
	old := s.load.Read(s.Context()).Item("a").Plan
	call, admission := s.spawn(RolePlanner, "a")
	s.has(admission.Brief, "cover the empty case")
	s.report(call, planText("a", "b"))
	s.has(s.get(".planning/plans/a.json"), "src/b.sh")
	s.equal(s.get(string(store.KeptFile(old.Hash))), string(old.Canonical))

	call = s.start(RolePlanner, "a")
	s.put(".planning/plans/a.json", "{ half an edit")
	s.report(call, planText("a", "c"))
	s.equal(s.get(".planning/plans/a.json"), "{ half an edit")
	s.equal(s.get(string(store.KeptFile(store.Sum([]byte(planText("a", "c")))))), planText("a", "c"))
	s.refuses(RolePlanner, "a", "DOC_UNREADABLE")
}

func TestAPlannerNeedsARequestAndAPlanAtRest(t *testing.T) {
	s := newStory(t, "")
	_, err := s.New(s.Context(), Draft{Kind: KindPlan, ID: "b"})
	s.ok(err)
	s.refuses(RolePlanner, "b", "NOT_READY")
	s.approved("a")
	s.start(RoleExecutor, "a")
	s.refuses(RolePlanner, "a", "NOT_READY")
}

func TestATaskNamesItsPlan(t *testing.T) {
	s := newStory(t, "")
	s.put(".planning/plans/renew-a.json", planText("renew-a", "a"))
	for task, want := range map[string]string{"Fix the (very) slow cart": "fix-the-very-slow", "直す": "task", "renew a": "renew-a-2", strings.Repeat("x", 99): strings.Repeat("x", 40)} {
		s.equal(string(draft.NameFor(s.load.Read(s.Context()).World, task)), want)
	}
}
