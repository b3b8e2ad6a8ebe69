package gate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/testdata/mockhub"
	"github.com/gated-downshift/gd/testdata/netns"
)

func stagedStory(t *testing.T, settings string) *story {
	t.Helper()
	s := newStory(t, settings)
	s.staged()
	s.approved("a", asTask("a")...)
	return s
}

func (s *story) finish(id ID) {
	s.Helper()
	s.code(id)
	s.debug(id)
	s.move(claimOf(id, "reviewer", reviewer), "Reviewing")
	s.move(doneOf(id, reviewer), "Done")
}

func TestAMakerCannotPassATaskUnderItsReviewersName(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.code("a")
	s.debug("a")
	s.move(claimOf("a", "reviewer", reviewer), "Reviewing")
	s.move(doneOf("a", Identity{Session: coder.Session, Name: reviewer.Name}), "Reviewing", "REVIEW_SAME_MODEL")
}

func TestAMoveOfNoKnownKindMovesNothing(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.move(claimOf("a", "coder", coder), "Coding")
	s.move(Move{ID: "a", Who: coder}, "Coding", "OUT_OF_TURN")
}

func TestATaskInFlightMakesWayForANewDependency(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.approved("b", asTask("b")...)
	s.code("a")
	head, tasks, _ := strings.Cut(strings.TrimSuffix(decomposeText, "]}"), "\n")
	first, second, _ := strings.Cut(tasks, ",\n")
	s.put(".planning/features/f/decompose.json", head+second+","+strings.Replace(first, "[]", `["T2"]`, 1)+"]}")
	s.review("f", approval)
	s.say(VerbGo, CardScope, "f")
	s.say(VerbGo, CardSpend, "a")
	s.move(claimOf("b", "coder", coder), "Coding")
	s.move(claimOf("a", "debugger", debugger), "Debugger Ready", "OUT_OF_TURN")
	s.finish("b")
	s.debug("a")
}

func TestACommitHidesNoUnrelatedFileFromAGate(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.code("a")
	s.move(claimOf("a", "debugger", debugger), "Debugging")
	s.put(s.dir("a")+"/src/c.sh", "echo unrelated\n")
	s.git("-C", s.dir("a"), "commit", "-qam", "Tidy up")
	s.move(doneOf("a", debugger), "Debugging", "DRIFT")
	s.git("-C", s.dir("a"), "revert", "--no-edit", "HEAD")
	s.move(doneOf("a", debugger), "Review Ready")

	s.move(claimOf("a", "reviewer", reviewer), "Reviewing")
	s.put("notes.md", "more notes\n")
	s.git("commit", "-qam", "Add notes")
	s.gives(s.job(JobRebase, "f"))
	s.move(doneOf("a", reviewer), "Reviewing", "DRIFT")
	s.gives(s.job(JobRebase, "a"))
	s.move(doneOf("a", reviewer), "Done")
}

func TestABatchReachesDoneSideBySide(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.staged()
	for _, id := range []ID{"a", "b"} {
		s.plan(id, asTask(string(id))...)
		s.review(id, approval)
	}
	s.gives(s.answer(s.card(CardSpend, "a", "b"), VerbGo))
	s.code("a")
	s.code("b")
	s.debug("a")
	s.debug("b")
	for _, id := range []ID{"b", "a"} {
		s.move(claimOf(id, "reviewer", reviewer), "Reviewing")
		s.move(doneOf(id, reviewer), "Done")
	}
	s.gives(s.job(JobVerify, "f"))
}

func TestTheOldestStagedTaskGoesFirstUntilAllAreCanceled(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.approved("b", asTask("b")...)
	s.has(s.move(claimOf("b", "coder", coder), "Agent Ready", "OUT_OF_TURN").Failures[0].Message, "a is older")
	s.say(VerbCancel, CardCancel, "f")
	rows, err := s.Stages(t.Context(), "f")
	s.ok(err)
	s.equal(string(rows[0].Stage+rows[1].Stage), "CanceledCanceled")
}

func TestACanceledStagedTaskGivesBackItsCheckpointedFiles(t *testing.T) {
	t.Parallel()
	s := stagedStory(t, "")
	s.code("a")
	dir, card := s.dir("a"), s.card(CardCancel, "a")
	s.has(card.String(), "committed on gd/f")
	outcome := s.answer(card, VerbRestore)
	s.equal(s.git("-C", dir, "diff", "--name-only", "main", "--", "src", "test"), "")
	s.follow(outcome)
	s.equal(s.git("diff", "--name-only", "main", "gd/f", "--", "src", "test"), "")
	s.equal(s.git("-C", dir, "status", "--porcelain"), "")
}

// follow runs the first command that an outcome's notes give.
func (s *story) follow(outcome Outcome) {
	s.Helper()
	_, remedy, _ := strings.Cut(strings.Join(outcome.Notes, "\n"), "`")
	remedy, _, _ = strings.Cut(remedy, "`")
	if out, err := exec.Command("sh", "-c", remedy).CombinedOutput(); err != nil {
		s.Fatalf("%s: %v: %s", remedy, err, out)
	}
}

func TestTheCommitThatTakesOutACanceledTaskHoldsExactlyItsFiles(t *testing.T) {
	t.Parallel()
	const created = `{"path":"docs/*","action":"create","change":"Add notes."}`
	for name, c := range map[string]struct {
		entry         string
		before, after func(s *story, dir string)
	}{
		"a deleted file": {
			entry:  `{"path":"notes.md","action":"delete","change":"Drop it."}`,
			before: func(s *story, dir string) { s.ok(os.Remove(dir + "/notes.md")) },
		},
		"a name that reads as a pattern": {
			entry:  `{"path":"src/?b?.sh","action":"create","change":"Add it."}`,
			before: func(s *story, dir string) { s.put(dir+"/src/[b].sh", "echo new\n") },
		},
		"a file that a later checkpoint dropped": {
			entry:  created,
			before: func(s *story, dir string) { s.put(dir+"/docs/1.md", "1\n"); s.put(dir+"/docs/2.md", "2\n") },
			after: func(s *story, dir string) {
				s.move(claimOf("a", "debugger", debugger), "Debugging")
				s.ok(os.Remove(dir + "/docs/2.md"))
				s.move(doneOf("a", debugger), "Review Ready")
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, "")
			s.staged()
			s.approved("a", append(asTask("a"), `{"path":"src/a.sh"`, c.entry+`,{"path":"src/a.sh"`)...)
			dir := s.dir("a")
			s.move(claimOf("a", "coder", coder), "Coding")
			s.put(dir+"/test/a.sh", testText("a"))
			s.gives(s.job(JobRed, "a"))
			s.put(dir+"/src/a.sh", "echo new\n")
			c.before(s, dir)
			s.move(doneOf("a", coder), "Debugger Ready")
			if c.after != nil {
				c.after(s, dir)
			}
			s.put(dir+"/src/b.sh", "echo mine\n")
			s.follow(s.answer(s.card(CardCancel, "a"), VerbRestore))
			s.equal(s.git("diff", "--name-only", "main", "gd/f", "--", ":!.planning"), "")
			s.equal(s.git("-C", dir, "status", "--porcelain"), "M src/b.sh")
		})
	}
}

func TestWhatACanceledStagedTaskKeepsIsDrift(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.staged()
	s.put(".planning/features/f/decompose.json", strings.Replace(decomposeText, "sh test/a.sh", "sh src/a.sh", 1))
	s.review("f", approval)
	s.say(VerbGo, CardScope, "f")
	s.approved("c", asTask("a")...)
	s.code("c")
	s.say(VerbCancel, CardCancel, "c")
	for _, id := range []ID{"b", "a"} {
		s.approved(id, asTask(string(id))...)
		s.finish(id)
	}
	s.gives(s.job(JobVerify, "f"), "DRIFT")
	s.equal(strings.Join(s.card(CardDrift, "f").Paths, " "), "src/c.sh test/c.sh")
}

func TestARefusedClaimIsNoBlockerOnceItWouldPass(t *testing.T) {
	t.Parallel()
	s := newStory(t, "")
	s.staged()
	s.plan("a", asTask("a")...)
	s.review("a", approval)
	s.move(claimOf("a", "coder", coder), "Planned", "GO_MISSING")
	s.say(VerbGo, CardSpend, "a")
	rows, err := s.Stages(t.Context())
	s.ok(err)
	s.equal(rows[0].Blocker, "")
}

func TestAStoppedMoveDoesNotShowOnTheProject(t *testing.T) {
	if !netns.Enter(t) {
		return
	}
	hub := mockhub.Start(t)
	hub.SetProject(0)
	s := stagedStory(t, `"project":{"owner":"o","number":1}`)
	useHub(t, hub)
	s.code("a")
	hub.Move(hub.Items()[1].ID, "Done")
	s.move(claimOf("a", "debugger", debugger), "Debugger Ready", "MIRROR_FAILED")
	s.equal(hub.Items()[0].Status, "Debugger Ready")
}

func TestASpendCardSaysAllThatItsGoAllows(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	s := newStory(t, "")
	s.plan("c")
	s.review("c", approval)
	s.ok(os.WriteFile(filepath.Join(bin, "codex"), nil, 0o755))
	s.has(s.card(CardSpend, "c").String(), "or Codex")

	s.staged()
	for _, id := range []ID{"a", "b"} {
		s.plan(id, asTask(string(id))...)
		s.review(id, approval)
	}
	s.settings(`"project":{"owner":"o","number":1}`)
	s.has(s.card(CardSpend, "a").String(), "GitHub Project 1 of o")
	s.has(s.card(CardSpend, "a", "b").String(), "a, b may be in flight together")
	if card := s.card(CardSpend, "a", "c").String(); strings.Contains(card, "in flight") || strings.Count(card, "or Codex") != 1 {
		t.Errorf("one staged task is no batch, and no work for the Codex lane:\n%s", card)
	}
}
