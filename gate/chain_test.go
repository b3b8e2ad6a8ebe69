package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

func TestOneChangeGoesDownTheLine(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"checks":{"syntax":"sh -n src/a.sh"}`)
	s.put(".planning/plans/a.json", planText("a", "a", "src/a.sh:1", "src/a.sh:9"))
	s.refuses(RoleExecutor, "a", "CITATION_NOT_FOUND")
	s.plan("a")
	s.refuses(RoleExecutor, "a", "REVIEW_MISSING", "GO_MISSING")

	call, reviewer := s.spawn(RoleReviewer, "a")
	s.equal(reviewer.Model, "sonnet")
	s.has(reviewer.Brief, "please renew it")
	s.at("a", "review running")
	if s.report(call, "Looks fine to me.") == "" {
		t.Fatal("a report with no verdict was not sent back")
	}
	s.report(call, approval)
	s.refuses(RoleExecutor, "a", "GO_MISSING")
	s.at("a", "execute waiting spend")
	s.has(s.card("", "a").String(), "sh -n src/a.sh")
	s.say(VerbGo, CardSpend, "a")

	s.put("notes.md", "mine\n")
	s.put("staged.md", "staged\n")
	s.git("add", "staged.md")
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobMerge, "a"), "NOT_READY")
	s.gives(s.job(JobVerify, "a"))
	s.gives(s.job(JobMerge, "a"), "GO_MISSING")
	s.has(s.card("", "a").Diff, "+echo new")
	s.say(VerbGo, CardMerge, "a")

	s.at("a", "oncall done")
	s.equal(s.git("show", "--format=", "--name-only"), ".planning/plans/a.json\n.planning/receipts/a.json\nsrc/a.sh\ntest/a.sh")
	s.has(s.git("log", "-1", "--format=%(trailers)"), "Refs: a\nGD-Plan-SHA256: ")
	s.equal(s.git("status", "--porcelain", "--", ".", ":!.planning"), "M notes.md\nA  staged.md")
	s.equal(s.git("for-each-ref", "refs/gd"), "")
	head := s.git("rev-parse", "HEAD")
	s.gives(s.job(JobMerge, "a"))
	s.equal(s.git("rev-parse", "HEAD"), head)
	s.equal(fmt.Sprint(lists.Map(s.item("a").Route, func(stop Stop) Mark { return stop.Mark })),
		"[skipped skipped skipped passed passed passed passed skipped passed passed]")
}

func TestApprovalBindsToContent(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	s.put(".planning/plans/a.json", "\ufeff"+strings.ReplaceAll(planText("a", "a", `{"plan_id"`, `{"$schema":"x",  "plan_id"`), "\n", "\r\n\r\n"))
	s.at("a", "execute ready")

	s.plan("a", "Say new.", "Say new, loudly.")
	s.refuses(RoleExecutor, "a", "REVIEW_MISSING", "GO_MISSING")
	s.review("a", approval)
	card := s.card(CardSpend, "a")
	s.has(card.String(), "since you last saw it: file_manifest")
	s.has(card.Changes, "loudly")
	s.plan("a")
	s.gives(s.answer(card, VerbGo), "CARD_STALE")
	s.at("a", "execute ready")

	s.settings(`"checks":{"new":"true"}`)
	s.refuses(RoleExecutor, "a", "GO_MISSING")
	card = s.card(CardSpend, "a")
	s.gives(s.answer(card, VerbGo))
	s.gives(s.answer(card, VerbGo), "CARD_STALE")
}

func TestAVerdictIsSealedToWhatWasHandedOut(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	call, second := s.start(RoleReviewer, "a"), s.start(RoleReviewer, "a")
	s.plan("a", "Say new.", "Say anything.")
	s.report(call, revision)
	s.at("a", "review ready")
	s.plan("a")
	s.report(second, approval)
	s.at("a", "review blocked")
	s.refuses(RoleReviewer, "a", "VERDICT_STANDS")
}

func TestOneModelCannotApproveItself(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	_, err := s.Report(t.Context(), Report{Spawn: s.start(RoleReviewer, "a"), Model: "claude-opus-5-5", Text: new(approval)})
	s.ok(err)
	s.refuses(RoleExecutor, "a", "REVIEW_SAME_MODEL", "GO_MISSING")
	s.settings(`"allow_same_model":true`)
	s.has(s.card(CardSpend, "a").String(), "lower confidence")
}

func TestTheThirdReviseEscalates(t *testing.T) {
	t.Parallel()
	for verb, then := range map[Verb]string{VerbOverride: "execute waiting spend", VerbRevise: "review blocked", VerbSimplify: "review blocked", VerbCancel: "review canceled"} {
		s := newStory(t, "")
		for round := range 3 {
			s.plan("a", "Say new.", fmt.Sprint("Say new, take ", round))
			s.review("a", revision)
		}
		s.refuses(RoleReviewer, "a", "REVIEW_ESCALATED")
		s.at("a", "review waiting escalation")
		s.say(verb, CardEscalation, "a")
		s.at("a", then)
	}
}

func TestQuestionsComeBeforeTheGo(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a", `"claim"`, `"open_questions":[{"id":"Q1","question":"Which word?"}],"claim"`)
	s.review("a", approval)
	s.refuses(RoleExecutor, "a", "QUESTION_OPEN", "GO_MISSING")
	if _, err := s.Card(t.Context(), CardSpend, "a"); err == nil {
		t.Fatal("the spend card opens before the question is answered")
	}
	s.say(VerbAnswer, CardQuestion, "a")
	s.say(VerbGo, CardSpend, "a")
	_, a := s.spawn(RoleExecutor, "a")
	s.has(a.Brief, "Which word? the second")
}

func TestAGoBuysThreeAttempts(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	_, err := s.Report(t.Context(), Report{Spawn: s.start(RoleExecutor, "a"), Ending: EndingNeverStarted})
	s.ok(err)
	for range 3 {
		s.execute("a", "a", "echo wrong\n")
		s.gives(s.job(JobVerify, "a"), "CRITERION_FAILED")
	}
	s.refuses(RoleExecutor, "a", "ATTEMPTS_SPENT")
	s.at("a", "execute waiting spend")
	s.say(VerbGo, CardSpend, "a")
	_, a := s.spawn(RoleExecutor, "a")
	s.has(a.Brief, "CRITERION_FAILED")
	s.has(a.Brief, "$ sh test/a.sh\nnot new")
}

func TestASilentExecutorIsShownAndReplaced(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	s.start(RoleExecutor, "a")
	s.at("a", "execute running")
	s.later = time.Hour
	if d := s.item("a"); !d.Stalled || d.Steps[0].Action != ActionSpawn {
		t.Fatalf("not shown as stalled: %+v", d.Item)
	}
	s.execute("a", "a", "echo new\n")
	s.gives(s.job(JobVerify, "a"))
}

func TestASpawnIsBoundToOnePlan(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	try := func(spawn Spawn, rules ...string) {
		t.Helper()
		spawn.Role, spawn.ID, spawn.Dir = RoleExecutor, "toolu_x", s.Root()
		a, err := s.Spawn(t.Context(), spawn)
		s.ok(err)
		s.gives(Outcome{Pass: a.Pass, Failures: a.Failures}, rules...)
		_, err = s.Report(t.Context(), Report{Spawn: "toolu_x", Ending: EndingNeverStarted})
		s.ok(err)
	}
	try(Spawn{Prompt: "do it"}, "PLAN_UNBOUND")
	try(Spawn{Prompt: "GD-PLAN: ../a"}, "PLAN_UNBOUND")
	try(Spawn{Prompt: "GD-PLAN: a b"}, "PLAN_UNBOUND")
	try(Spawn{Prompt: "GD-PLAN: nope"}, "PLAN_UNBOUND", "DOC_UNREADABLE")
	try(Spawn{Prompt: "GD-PLAN: a", PlanID: "b"}, "PLAN_MISMATCH")
	try(Spawn{Prompt: "GD-PLAN: a", PlanPath: ".planning/plans/b.json"}, "PLAN_MISMATCH")
	try(Spawn{PlanPath: `.planning\plans\a.json`})
	s.put(".planning/CURRENT", "\ufeffa\r\n")
	try(Spawn{Prompt: "do it"})
	s.approved("b")
	try(Spawn{Prompt: "do it"}, "PLAN_UNBOUND")
}

func TestOnlyAPersonDecides(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	s.review("a", approval)
	card := s.card(CardSpend, "a")
	for _, channel := range []Channel{ChannelAgent, "", "email"} {
		outcomes, err := s.Decide(t.Context(), Decision{Card: card.Kind, Subjects: card.Subjects, Verb: VerbGo, Channel: channel})
		s.ok(err)
		s.gives(outcomes[0], "HUMAN_ONLY")
	}
}

func TestShadowModeRecordsAndRunsNothingUnapproved(t *testing.T) {
	t.Parallel()
	s := newStory(t, `"mode":"shadow"`)
	s.plan("a")
	if _, a := s.spawn(RoleExecutor, "a"); !a.Pass || len(a.Failures) == 0 {
		t.Fatalf("shadow mode must let it by and say why it would not: %+v", a)
	}
	s.has(fmt.Sprint(s.item("a").History), "executor would be refused: REVIEW_MISSING, GO_MISSING")
	s.gives(s.job(JobVerify, "a"), "REVIEW_MISSING", "GO_MISSING")
}

func TestADamagedLedgerBlocksItsItemAlone(t *testing.T) {
	t.Parallel()
	const ledger = ".planning/ledger/a.jsonl"
	for name, harm := range map[string]func(*story, string) string{
		"edited":    func(_ *story, text string) string { return strings.Replace(text, "dashboard", "terminal", 1) },
		"repeated":  func(_ *story, text string) string { return text + strings.SplitAfter(text, "\n")[1] },
		"cut":       func(_ *story, text string) string { return strings.SplitAfterN(text, "\n", 2)[1] },
		"another's": func(s *story, _ string) string { return s.get(".planning/ledger/b.jsonl") },
		"newer":     func(_ *story, text string) string { return text + `{"v":2,"seq":"x"}` + "\n" },
	} {
		s := newStory(t, "")
		s.approved("a")
		s.approved("b")
		s.put(ledger, harm(s, s.get(ledger)))
		s.refuses(RoleExecutor, "a", "LEDGER_DAMAGED")
		s.equal(fmt.Sprint(s.item("a").Next == "upgrade gd"), fmt.Sprint(name == "newer"))
		s.refuses(RoleExecutor, "b")
	}
}

func TestAHalfWrittenLineIsDropped(t *testing.T) {
	t.Parallel()
	const ledger = ".planning/ledger/a.jsonl"
	s := newStory(t, "")
	s.approved("a")
	s.put(ledger, s.get(ledger)+`{"v":1,"seq":9,"at":"20`)
	s.start(RoleExecutor, "a")
	s.at("a", "execute running")
}

func TestADecisionWakesItsSessionOnce(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	s.review("a", approval)
	s.say(VerbReject, CardSpend, "a")
	for _, c := range [][2]string{{"other", ""}, {"one", "a: sent back at spend (dashboard): my words"}, {"one", ""}} {
		news, err := s.Session(c[0]).Wake(t.Context())
		s.ok(err)
		first, _, _ := strings.Cut(news, "\n")
		s.equal(first, c[1])
	}
}

func TestAWakeCarriesTheFindingsOfItsStep(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.plan("a")
	s.review("a", approval)
	s.say(VerbReject, CardSpend, "a")
	news, err := s.Session("one").Wake(t.Context())
	s.ok(err)
	steps, err := s.Next(t.Context(), "a")
	s.ok(err)
	s.equal(fmt.Sprint(strings.Contains(news, fmt.Sprintf("a: %s\nnext for a: ", steps[0].Findings[0]))), "true")
}

func TestAGrantVouchesOnlyForTheSettingsThatItSaw(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.approved("a")
	edit := Call{Role: RoleExecutor, Spawn: s.start(RoleExecutor, "a"), Edit: s.Root() + "/test/a.sh"}
	for settings, rules := range map[string][]string{"": nil, `"cheks":{}`: {"NO_GRANT", "SCHEMA_INVALID"}} {
		s.settings(settings)
		p, err := s.Permit(t.Context(), edit)
		s.ok(err)
		s.gives(Outcome{Pass: len(p.Failures) == 0, Failures: p.Failures}, rules...)
	}
}
