package gate

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

var (
	coder    = Identity{Session: "session-of-the-coder"}
	debugger = Identity{Name: "second"}
	reviewer = Identity{Name: "third"}
	sweep    = Sweep{
		FailingTests: "none", StaticErrors: "none", BrokenInvariants: "none", WeakTests: "none",
		OddInput: "fine", FailingDependencies: "fine", RacesAndCrashes: "fine", Permissions: "a maker's own words",
	}
)

func (s *story) staged() {
	s.Helper()
	s.feature()
	s.put(".planning/features/f/spec.json", strings.Replace(specText, `"goal"`, `"profile":"staged","goal"`, 1))
	s.review("f", approval)
	s.say(VerbGo, CardScope, "f")
}

// move asserts the stage after a move, and the rules that refuse it.
func (s *story) move(m Move, then Stage, rules ...string) Moved {
	s.Helper()
	moved, err := s.Move(s.Context(), m)
	s.ok(err)
	s.gives(moved.Outcome, rules...)
	s.equal(string(moved.Stage), string(then))
	return moved
}

func claimOf(id ID, post Post, who Identity) Move {
	return Move{Kind: MoveClaim, ID: id, Post: post, Who: who}
}

func doneOf(id ID, who Identity) Move { return Move{Kind: MoveDone, ID: id, Who: who, Sweep: sweep} }

func bounceOf(id ID, who Identity, class Class) Move {
	return Move{Kind: MoveBounce, ID: id, Who: who, Bounce: Bounce{Class: class, Wrong: "it mumbles", Evidence: "line 1", Change: "speak up", Rerun: "the test"}}
}

func (s *story) code(id ID) {
	s.Helper()
	s.move(claimOf(id, "coder", coder), "Coding")
	s.put(s.dir(id)+"/test/"+string(id)+".sh", testText(string(id)))
	s.gives(s.do(Job{Kind: JobRed, IDs: []ID{id}, Replay: true}))
	s.spawns++
	s.put(s.dir(id)+"/src/"+string(id)+".sh", fmt.Sprintln("echo new", s.spawns))
	s.move(doneOf(id, coder), "Debugger Ready")
}

func (s *story) debug(id ID) {
	s.Helper()
	s.move(claimOf(id, "debugger", debugger), "Debugging")
	s.move(doneOf(id, debugger), "Review Ready")
}

func TestAStagedTaskSkipsNothing(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"checks":{"elsewhere":{"run":"test ! -f ../../../.git/broken","paths":["web/**"]}}`)
	s.staged()
	s.plan("a", asTask("a")...)
	s.move(claimOf("a", "coder", coder), "Planned", "REVIEW_MISSING", "GO_MISSING")
	s.approved("a", asTask("a")...)
	s.approved("b", asTask("b")...)
	s.refuses(RoleExecutor, "a", "OUT_OF_TURN")
	s.move(claimOf("a", "reviewer", reviewer), "Agent Ready", "OUT_OF_TURN")
	s.move(claimOf("b", "coder", coder), "Agent Ready", "OUT_OF_TURN")
	s.move(claimOf("a", "coder", Identity{}), "Agent Ready", "OUT_OF_TURN")
	s.equal(string(s.move(claimOf("f", "coder", coder), "Coding").ID), "a")
	s.move(doneOf("a", coder), "Coding", "CHANGE_MISSING", "CRITERION_FAILED", "RED_MISSING")
	rows, err := s.Stages(t.Context())
	s.ok(err)
	s.has(rows[0].Blocker, "CHANGE_MISSING")
	s.has(rows[1].Blocker, "a is in flight")

	s.put(".git/broken", "")
	s.code("a")
	s.has(s.git("log", "-1", "--format=%B", "gd/f"), "Refs: a")
	s.gives(s.job(JobMerge, "a"), "NOT_READY")
	s.move(claimOf("a", "debugger", debugger), "Debugging")
	s.move(doneOf("a", coder), "Debugging", "OUT_OF_TURN")
	s.move(Move{Kind: MoveDone, ID: "a", Who: debugger}, "Debugging", "HANDOVER_INCOMPLETE")
	s.move(doneOf("a", debugger), "Debugging", "CHECK_FAILED")
	s.say(VerbExcuse, CardExcuse, "a")
	s.move(doneOf("a", debugger), "Review Ready")

	s.move(claimOf("a", "reviewer", debugger), "Review Ready", "REVIEW_SAME_MODEL")
	brief := s.move(claimOf("a", "reviewer", reviewer), "Reviewing").Brief
	if s.has(brief, "+echo new"); strings.Contains(brief, "a maker's own words") || strings.Contains(brief, "warrant") {
		t.Fatalf("the reviewer is told more than task, diff and command:\n%s", brief)
	}
	handed := s.get(s.dir("a") + "/src/a.sh")
	s.put(s.dir("a")+"/src/a.sh", "echo new, by the reviewer\n")
	s.move(doneOf("a", reviewer), "Reviewing", "ROLE_EXCEEDED")
	s.put(s.dir("a")+"/src/a.sh", handed)
	s.move(doneOf("a", reviewer), "Done")

	s.ok(os.Remove(s.Root() + "/.git/broken"))
	s.code("b")
	s.debug("b")
	s.move(Move{Kind: MoveClaim, ID: "b", Post: "reviewer", Who: coder, SelfReview: true}, "Reviewing")
	s.move(doneOf("b", coder), "Done")
	rows, err = s.Stages(t.Context(), "f")
	s.ok(err)
	s.equal(fmt.Sprint(rows[0].Holder, rows[0].SelfReview, rows[1].SelfReview), "third (declared)false true")
	s.at("f", "verify ready")
}

func TestOneGoForSeveralStagedTasksIsABatch(t *testing.T) {
	t.Parallel()
	for dependsOn, refusal := range map[string][]string{`[]`: nil, `["T1"]`: {"OUT_OF_TURN"}} {
		s := newStory(t, "")
		s.feature()
		s.put(".planning/features/f/spec.json", strings.Replace(specText, `"goal"`, `"profile":"staged","goal"`, 1))
		s.put(".planning/features/f/decompose.json", strings.Replace(decomposeText, `[],"priority":1`, dependsOn+`,"priority":1`, 1))
		s.review("f", approval)
		s.say(VerbGo, CardScope, "f")
		for _, id := range []ID{"a", "b"} {
			s.plan(id, asTask(string(id))...)
			s.review(id, approval)
		}
		s.gives(s.answer(s.card(CardSpend, "a", "b"), VerbGo))
		s.move(claimOf("a", "coder", coder), "Coding")
		s.move(claimOf("b", "coder", debugger), map[bool]Stage{true: "Coding", false: "Agent Ready"}[refusal == nil], refusal...)
	}
}

func TestAStagedFeatureIsMirroredThroughEveryKindOfBounce(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	hub := mockhub.Start(t)
	hub.SetProject(130)
	s := newStory(t, `"project":{"owner":"o","number":1}`)
	useHub(t, hub)
	s.staged()
	s.approved("a", asTask("a")...)
	for _, fault := range []mockhub.Faults{{NoProjectScope: true}, {StuckStatus: true}} {
		hub.SetFaults(fault)
		s.move(claimOf("a", "coder", coder), "Agent Ready", "MIRROR_FAILED")
	}
	hub.SetFaults(mockhub.Faults{})

	s.code("a")
	s.move(claimOf("a", "debugger", debugger), "Debugging")
	hub.Move(hub.Items()[130].ID, "Done")
	s.move(bounceOf("a", debugger, ""), "Debugging", "MIRROR_FAILED")
	synced, err := s.Sync(t.Context(), "f")
	s.ok(err)
	s.gives(synced)
	s.move(Move{Kind: MoveBounce, ID: "a", Who: debugger}, "Debugging", "HANDOVER_INCOMPLETE")
	s.move(bounceOf("a", debugger, ""), "Agent Ready")
	s.code("a")
	for _, bounce := range []struct {
		class Class
		to    Stage
	}{{"correctness", "Debugger Ready"}, {"scope", "Agent Ready"}, {"tests", "Agent Ready"}, {"unbuildable", "Planned"}} {
		s.debug("a")
		s.move(claimOf("a", "reviewer", reviewer), "Reviewing")
		s.move(bounceOf("a", reviewer, bounce.class), bounce.to)
		switch bounce.class {
		case "scope": // the third
			s.move(claimOf("a", "coder", coder), bounce.to, "REVIEW_ESCALATED")
			s.has(s.card("", "a").String(), "it mumbles")
			s.say(VerbRevise, CardEscalation, "a")
		case "tests": // after the third coder
			s.say(VerbGo, CardSpend, "a")
		case "unbuildable":
			s.approved("a", append(asTask("a"), "Say new.", "Say new, clearly.")...)
		}
		if bounce.to != "Debugger Ready" {
			s.code("a")
		}
	}
	s.approved("b", asTask("b")...)
	for _, id := range []ID{"a", "b"} {
		if id == "b" {
			s.code(id)
		}
		s.debug(id)
		s.move(claimOf(id, "reviewer", reviewer), "Reviewing")
		s.move(doneOf(id, reviewer), "Done")
	}
	s.gives(s.job(JobVerify, "f"))
	s.gives(s.job(JobCI, "f"))
	s.say(VerbGo, CardMerge, "f")

	items := hub.Items()
	s.equal(fmt.Sprint(len(items), items[130].Status, items[131].Status), "132DoneDone")
	s.equal(strings.Join(items[131].Moves, ","), "Planned,Agent Ready,Coding,Debugger Ready,Debugging,Review Ready,Reviewing,Done")
}
