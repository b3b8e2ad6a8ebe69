//go:build unix

package retro

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gated-downshift/gd/gate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A shop is a real line, with the test in every role.
type shop struct {
	*testing.T
	*gate.Line
	spawns int
}

func newShop(t *testing.T) *shop {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	setup := exec.Command("sh", "-c", "git init -q && git config user.name T && git config user.email t@example.com && echo x > seed && git add -A && git commit -qm Start")
	setup.Dir = dir
	must(setup.Output())
	must(gate.Init(t.Context(), dir))
	return &shop{T: t, Line: must(gate.Open(dir))}
}

func (s *shop) write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Root(), name)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		s.Fatal(err)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }

const sound = `"failure_path": "Delete them.",`

// plan checks a trivial plan that creates some files. Two of them break the shadow rule OVERBUILT_UNJUSTIFIED.
func (s *shop) plan(id gate.ID, files int, more string) gate.Checked {
	var manifest []string
	for i := range files {
		manifest = append(manifest, fmt.Sprintf(`{"path": "%s%d.sh", "action": "create", "change": "Add it."}`, id, i))
	}
	s.write(".planning/plans/"+string(id)+".json", fmt.Sprintf(`{"plan_id": %q, "request": "add it", "complexity": "trivial", "claim": "It is there.", %s
		"grounds": [{"fact": "There is a seed.", "source": "seed:1"}], "warrant": "It is new.", "warrant_strength": "strong", "warrant_evidence": "seed:1",
		"rebuttal": "It may be unwanted.", "file_manifest": [%s],
		"acceptance_criteria": [{"id": "A1", "statement": "It is right.", "verify_command": "cat %[1]s0.sh", "expected": "right"}]}`, id, more, strings.Join(manifest, ",")))
	return must(s.Check(s.Context(), id))
}

func (s *shop) agent(role gate.Role, id gate.ID, work func(), words string) {
	s.spawns++
	spawn := fmt.Sprint("call", s.spawns)
	a := must(s.Spawn(s.Context(), gate.Spawn{Role: role, ID: spawn, PlanID: string(id), Dir: s.Root()}))
	if work(); !a.Pass {
		s.Fatal(a.Failures)
	}
	must(s.Report(s.Context(), gate.Report{Spawn: spawn, Model: a.Model, Text: &words}))
}

func (s *shop) decide(id gate.ID, kind gate.CardKind, verb gate.Verb) {
	card := must(s.Card(s.Context(), kind, id))
	must(s.Decide(s.Context(), gate.Decision{Card: kind, Subjects: card.Subjects, Verb: verb, Channel: gate.ChannelTerminal, Note: "because"}))
}

// land takes a plan down the line, with one executor for each text that it is to write.
func (s *shop) land(id gate.ID, files int, tries ...string) {
	s.plan(id, files, sound)
	s.agent(gate.RoleReviewer, id, func() {}, read("../testdata/verdicts/review-approve.json"))
	s.decide(id, gate.CardSpend, gate.VerbGo)
	for _, text := range tries {
		s.agent(gate.RoleExecutor, id, func() {
			for i := range files {
				s.write(fmt.Sprintf("%s%d.sh", id, i), text)
			}
		}, "Done.")
		must(s.Line.Run(s.Context(), gate.Job{Kind: gate.JobVerify, IDs: []gate.ID{id}}))
	}
	s.decide(id, gate.CardMerge, gate.VerbGo)
	must(s.Line.Run(s.Context(), gate.Job{Kind: gate.JobMerge, IDs: []gate.ID{id}}))
}

func TestBacktests(t *testing.T) {
	s := newShop(t)
	s.land("caught", 2, "wrong", "right")
	s.land("missed", 1, "wrong", "right")
	s.land("hindered", 2, "right")
	s.land("spared", 1, "right")
	s.land("spared-too", 1, "right")
	s.plan("pending", 2, sound)
	summary := func(b Backtest) string {
		words := []string{b.Caught.Counts(), b.Blocked.Counts()}
		for _, h := range b.Hits {
			words = append(words, fmt.Sprintf("%s:%t:%s", h.ID, h.Failed, h.Rules[0]))
		}
		for _, m := range b.Moves {
			words = append(words, fmt.Sprintf("%s>%s:%s", m.From, m.To, m.Failed.Counts()))
		}
		return strings.Join(words, " ")
	}
	equal(t, summary(must(Promote(t.Context(), s.Line, "OVERBUILT_UNJUSTIFIED"))),
		"1/2 1/3 caught:true:OVERBUILT_UNJUSTIFIED hindered:false:OVERBUILT_UNJUSTIFIED")

	// Raised to medium, the plans of two files lack a design pattern.
	routing := filepath.Join(t.TempDir(), "routing.json")
	s.write(routing, "\ufeff"+`{"tiers": {"trivial": {"max_production_files": 1}, "medium": {"executor": "sonnet"}}}`+"\r\n")
	equal(t, summary(must(Reroute(t.Context(), s.Line, routing))),
		"1/2 1/3 caught:true:DESIGN_PATTERN_MISSING hindered:false:DESIGN_PATTERN_MISSING haiku>sonnet:1/2")

	// A rule that said nothing at the time is heard through the replay.
	equal(t, summary(must(Promote(t.Context(), s.Line, "BREAK_PATHS_MISSING"))), "0/2 0/3")
	s.write(".planning/routing.json", read(routing))
	equal(t, summary(must(Promote(t.Context(), s.Line, "BREAK_PATHS_MISSING"))),
		"1/2 1/3 caught:true:BREAK_PATHS_MISSING hindered:false:BREAK_PATHS_MISSING")
}

func TestMiningKeepsWhatPeopleDo(t *testing.T) {
	s := newShop(t)
	disputed := s.plan("blocked", 1, "").Hash
	s.decide("blocked", gate.CardDispute, gate.VerbDispute)
	s.plan("blocked", 2, "") // a later draft of the same run, which nobody has disputed
	s.land("slipped", 1, "wrong", "right")

	found := must(Mine(t.Context(), s.Line))
	bad, good := found[0], found[1]
	equal(t, []any{bad.Corpus, bad.Today, good.Corpus, good.Today, good.SHA256}, []any{Bad, []string{}, Good, []string{"FAILURE_PATH_MISSING"}, disputed})
	if note := read(bad.Note); !strings.Contains(note, "`CRITERION_FAILED`") || !strings.Contains(note, "landed later") {
		t.Error(note)
	}
	equal(t, must(s.HandIn(t.Context(), "blocked", good.Plan)).Hash, disputed)

	// One note is triaged, and the other only gets git's CRLF while its plan moves to the corpus.
	triage := strings.Replace(read(bad.Note), "[ ]", "[x]", 1)
	s.write(bad.Note, triage)
	s.write(good.Note, strings.ReplaceAll(read(good.Note), "\n", "\r\n"))
	must(0, os.Remove(good.Plan))
	s.write(".planning/gd.json", `{"version": 1, "rules": {"FAILURE_PATH_MISSING": "shadow"}}`)
	found = must(Mine(t.Context(), s.Line))
	equal(t, []any{found[0].Triaged, read(bad.Note), found[1].Triaged}, []any{true, triage, false})
	if _, err := os.Stat(good.Plan); err == nil || !strings.Contains(read(good.Note), "It passes the plan.") {
		t.Errorf("the plan is back (%v), or the note is stale:\n%s", err, read(good.Note))
	}

	// Once git has pruned the snapshot, the commit under it stands in, so the landed file is not in the way.
	must(exec.Command("git", "-C", s.Root(), "prune").Output())
	equal(t, must(Mine(t.Context(), s.Line))[0].Today, []string{})
}

func TestADraftThatIsNoJSONIsListedWithoutFiles(t *testing.T) {
	s := newShop(t)
	s.plan("broken", 1, "{{")
	s.decide("broken", gate.CardDispute, gate.VerbDispute)
	c := must(Mine(t.Context(), s.Line))[0]
	equal(t, []string{c.ID, c.Plan, c.Why}, []string{"broken", "", "DOC_UNREADABLE: because"})
}

func TestBuildsOverlapAndRewriteNothing(t *testing.T) {
	s := newShop(t)
	s.plan("blocked", 1, "")
	s.decide("blocked", gate.CardDispute, gate.VerbDispute)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { must(Build(t.Context(), s.Line)) })
	}
	group.Wait()
	files := must(filepath.Glob(filepath.Join(s.Planning(), "[rs]*", "*")))
	files = append(files[:1], must(filepath.Glob(filepath.Join(s.Planning(), "surprise", "*", "*")))...)
	var before []os.FileInfo
	for _, file := range files {
		before = append(before, must(os.Stat(file)))
	}
	s.plan("sound", 1, sound)
	if built := must(Build(t.Context(), s.Line)); built.Changed || len(files) != 3 || !strings.Contains(read(built.Lessons), "FAILURE_PATH_MISSING: 1 block, 1 disputed") {
		t.Errorf("%+v, with the files %v", built, files)
	}
	for i, file := range files {
		if !os.SameFile(before[i], must(os.Stat(file))) {
			t.Errorf("%s was written again", file)
		}
	}
}

func TestNoLinkIsFollowedOut(t *testing.T) {
	s, outside := newShop(t), t.TempDir()
	s.plan("blocked", 1, "")
	must(0, os.Symlink(outside, filepath.Join(s.Planning(), "retro")))
	if _, err := Build(t.Context(), s.Line); err == nil || len(must(os.ReadDir(outside))) > 0 {
		t.Errorf("error %v, and outside %v", err, must(os.ReadDir(outside)))
	}
}
